package downloads

import (
	"slices"

	"divergent/internal/domain"
)

// labelsOf lists what a line says of its trace, span or session.
func labelsOf(row *domain.ExportRow) (labels []domain.ArchivedLabel) {
	if row.Sample {
		labels = append(labels, domain.ArchivedLabel{Kind: domain.SampleLabel, TraceID: row.TraceID})
	}
	for _, score := range row.Scores {
		labels = append(labels, scoreLabel(domain.ScoreLabel, score, row.GoldAnswers))
	}
	for _, correction := range row.Corrections {
		label := newLabel(domain.CorrectionLabel, correction.TraceID, correction.SpanID, correction.Author)
		label.Text = correction.Text
		label.UpdatedAt = correction.UpdatedAt
		labels = append(labels, label)
	}
	for _, note := range row.Notes {
		labels = append(labels, noteLabel(note))
	}
	return slices.Concat(labels, rulingLabels(row.Rulings), cantJudgeLabels(row.CantJudge))
}

func labelsOfPair(pair domain.ExportedPair, goldAnswers []string) (labels []domain.ArchivedLabel) {
	for _, preference := range pair.Preferences {
		labels = append(labels, scoreLabel(domain.PreferenceLabel, preference, goldAnswers))
	}
	return slices.Concat(labels, rulingLabels(pair.Rulings), cantJudgeLabels(pair.CantJudge))
}

func newLabel(kind domain.LabelKind, trace string, span *string, author domain.Author) domain.ArchivedLabel {
	return domain.ArchivedLabel{
		Kind:     kind,
		TraceID:  trace,
		SpanID:   domain.OrZero(span),
		Author:   domain.ImportedAuthor{Name: author.Name, Kind: author.Kind},
		AuthorID: author.ID,
	}
}

func scoreLabel(kind domain.LabelKind, score domain.Score, goldAnswers []string) domain.ArchivedLabel {
	label := newLabel(kind, score.TraceID, score.SpanID, score.Author)
	label.ID = score.ID
	label.SessionID = domain.OrZero(score.SessionID)
	label.OtherTraceID = domain.OrZero(score.OtherTraceID)
	label.Name = score.Name
	label.Value = score.Value
	label.Text = domain.OrZero(score.Comment)
	label.OnGold = slices.Contains(goldAnswers, score.ID)
	label.CreatedAt = score.CreatedAt
	label.UpdatedAt = score.UpdatedAt
	return label
}

func noteLabel(note domain.Note) domain.ArchivedLabel {
	label := newLabel(domain.NoteLabel, note.TraceID, note.SpanID, note.Author)
	label.ID = note.ID
	label.Name = domain.OrZero(note.Question)
	label.Text = note.Text
	label.Quote = note.Quote
	label.Modes = note.Modes
	label.ReplyTo = domain.OrZero(note.ReplyTo)
	label.Key = note.Key
	label.CreatedAt = note.CreatedAt
	label.UpdatedAt = note.UpdatedAt
	return label
}

func rulingLabels(rulings []domain.Ruling) (labels []domain.ArchivedLabel) {
	for _, ruling := range rulings {
		label := newLabel(domain.RulingLabel, ruling.TraceID, ruling.SpanID, ruling.Author)
		label.SessionID = domain.OrZero(ruling.SessionID)
		label.OtherTraceID = domain.OrZero(ruling.OtherTraceID)
		label.Name = ruling.Name
		label.Value = ruling.Value
		label.Text = domain.OrZero(ruling.Comment)
		label.UpdatedAt = ruling.UpdatedAt
		labels = append(labels, label)
	}
	return labels
}

func cantJudgeLabels(answers []domain.Abstention) (labels []domain.ArchivedLabel) {
	for _, said := range answers {
		label := newLabel(domain.CantJudgeLabel, said.TraceID, said.SpanID, said.Author)
		label.SessionID = domain.OrZero(said.SessionID)
		label.OtherTraceID = domain.OrZero(said.OtherTraceID)
		label.Name = said.Name
		label.Text = domain.OrZero(said.Comment)
		label.QueueID = said.QueueID
		label.UpdatedAt = said.UpdatedAt
		labels = append(labels, label)
	}
	return labels
}
