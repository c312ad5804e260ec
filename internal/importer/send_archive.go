package importer

import (
	"context"
	"fmt"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// labelNouns is what the result counts each kind of label as, beside scores.
var labelNouns = map[domain.LabelKind]string{
	domain.PreferenceLabel: "preference",
	domain.RulingLabel:     "ruling",
	domain.CorrectionLabel: "correction",
	domain.NoteLabel:       "note",
	domain.CantJudgeLabel:  `"can't judge" answer`,
}

func (s *sender) sendLabels(ctx context.Context, labels []format.PlacedLabel) error {
	for chunk := range slices.Chunk(labels, domain.MaxLabelsPerCall) {
		if err := s.restore(ctx, chunk); err != nil {
			return err
		}
	}
	return nil
}

// restore stores labels in one call. If the server won't have them all, each half is tried.
func (s *sender) restore(ctx context.Context, labels []format.PlacedLabel) error {
	request := make([]domain.ArchivedLabel, len(labels))
	for i, label := range labels {
		request[i] = label.ArchivedLabel
	}
	var restored domain.Restored
	err := s.write(ctx, func() (err error) {
		restored, err = s.api.RestoreLabels(ctx, request)
		return err
	})
	switch {
	case isAboutContent(err) && len(labels) == 1:
		s.fault(labels[0].Place, fmt.Errorf("a label (%s) was left out: %w", labels[0].Kind, err))
	case isAboutContent(err):
		if err := s.restore(ctx, labels[:len(labels)/2]); err != nil {
			return err
		}
		return s.restore(ctx, labels[len(labels)/2:])
	case err != nil:
		return err
	default:
		s.countLabels(request, restored)
	}
	return nil
}

func (s *sender) countLabels(labels []domain.ArchivedLabel, restored domain.Restored) {
	counts := Counts{Others: map[string]int{}}
	for _, label := range labels {
		if noun, isCounted := labelNouns[label.Kind]; isCounted {
			counts.Others[noun]++
		} else if label.Kind == domain.ScoreLabel {
			counts.Scores++
		}
	}
	if !s.options.DryRun {
		counts.KnownScores = counts.Scores - restored.Stored[domain.ScoreLabel]
	}
	s.result.Add(counts)
}

// withoutNeedless drops the spans that stand in for a trace that the project has as it was sent.
func (s *sender) withoutNeedless(ctx context.Context, pieces []piece) (needed []piece, err error) {
	isOriginal := map[string]bool{} // by trace id
	for _, each := range pieces {
		trace := each.standsInFor
		if _, isKnown := isOriginal[trace]; !isKnown && trace != "" {
			isOriginal[trace], err = s.hasOriginal(ctx, trace)
			if err != nil {
				return nil, err
			}
		}
		if isOriginal[trace] {
			s.result.Add(Counts{Traces: each.traces, Spans: each.records})
		} else {
			needed = append(needed, each)
		}
	}
	return needed, nil
}

func (s *sender) hasOriginal(ctx context.Context, traceID string) (has bool, _ error) {
	err := s.write(ctx, func() error {
		_, err := s.api.Trace(ctx, traceID, domain.SpanQuery{Limit: 1})
		if err != nil {
			return err
		}
		_, err = s.api.Span(ctx, traceID, format.StandInRoot)
		has = domain.HasCode(err, domain.NotFound)
		return err
	})
	if isAboutContent(err) {
		return has, nil
	}
	return has, err
}
