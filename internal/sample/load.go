package sample

import (
	"context"
	"errors"
	"slices"
	"strings"

	"divergent/internal/access"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest"
	"divergent/internal/ingest/writer"
	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/scores/notes"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/expiry"
)

// SampleStatus counts the project's sample traces.
func (s Service) SampleStatus(ctx context.Context, caller domain.Caller) (domain.SampleStatus, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.SampleStatus, error) { return status(tx), nil })
}

func status(tx *store.Tx) domain.SampleStatus {
	return domain.SampleStatus{Traces: int(tx.Int(`SELECT count(*)
		FROM traces `+tx.UsingIndex("traces_in_sample")+` WHERE project = ? AND sample`, tx.Project))}
}

// LoadSample stores generated data by the same paths as real data, all or none. Loading it twice changes nothing.
func (s Service) LoadSample(ctx context.Context, caller domain.Caller, set Set) (domain.SampleStatus, error) {
	var sent []ingest.Sent
	arrivals := map[string]int64{}
	for _, trace := range set.Traces {
		read, err := ingest.ReadTraces(trace.Request, ingest.Refusals{})
		if err != nil {
			return domain.SampleStatus{}, err
		}
		sent = append(sent, read[0])
		arrivals[string(read[0].ID[:])] = trace.ReceivedAt.UnixMicro()
	}
	var memory ingest.Memory
	batch := writer.Batch{
		Traces:         memory.PrepareAll(caller.Project.ID, sent),
		Refused:        ingest.Refusals{},
		SampleArrivals: arrivals,
	}
	return store.Write(ctx, s.Store, caller, store.LockTracesAndReviews, func(tx *store.Tx) (domain.SampleStatus, error) {
		if status := status(tx); status.Traces > 0 {
			return status, nil
		}
		writer.AddSpans(tx, &memory, batch)
		for _, criterion := range set.Criteria {
			scores.SetCriterion(tx, criterion)
		}
		authors := make([]*domain.Caller, len(set.Authors))
		for i, request := range set.Authors {
			authors[i] = &domain.Caller{
				Author:  sampleAuthor(tx, request),
				Org:     caller.Org,
				Project: caller.Project,
				Scopes:  domain.ToAdminister,
			}
		}
		queue := queues.Insert(tx, set.Queue, true)
		for _, trace := range set.Traces {
			if err := annotateSample(tx, trace, authors, queue.ID); err != nil {
				return domain.SampleStatus{}, err
			}
		}
		for _, preference := range set.Preferences {
			if _, _, err := scores.Prefer(tx.As(*authors[preference.Author]), preference.NewPreference); err != nil {
				return domain.SampleStatus{}, err
			}
		}
		return status(tx), nil
	})
}

// sampleAuthor brings back an author from an earlier load, or makes one. Nobody can sign in as it.
func sampleAuthor(tx *store.Tx, request domain.NewKey) domain.Author {
	author, found := db.One(tx, store.ScanAuthor, `SELECT id, name, kind FROM authors WHERE `+ofSample+` AND name = ?`,
		tx.Project, request.Name)
	if !found {
		request.Scopes = domain.Permissions{domain.ScopeReview}
		author = access.AddAuthor(tx, request)
	}
	tx.Exec(`UPDATE authors SET sample = TRUE, revoked = FALSE WHERE id = ?`, author.ID)
	return author
}

// ofSample is the condition on authors for those of a project's sample data.
const ofSample = `sample AND id IN (SELECT author FROM roles WHERE project = ?)`

func annotateSample(tx *store.Tx, generated Trace, authors []*domain.Caller, queueID string) error {
	trace, err := traces.Find(tx, generated.ID)
	if err != nil {
		return err
	}
	for _, score := range generated.Scores {
		_, scoreErr := scores.Set(tx.As(*authors[score.Author]), trace.Target(score.Part()), score.Judgement, nil)
		err = errors.Join(err, scoreErr)
	}
	if generated.Queued {
		err = errors.Join(err, addToQueue(tx, trace, generated.Reviews, authors, queueID))
	}
	for _, ruling := range generated.Rulings {
		scores.SetRuling(tx.As(*authors[ruling.Author]), trace.Target(ruling.Part()), ruling.Judgement)
	}
	for _, correction := range generated.Corrections {
		scores.InsertCorrection(tx.As(*authors[correction.Author]), trace, correction.NewCorrection)
	}
	return errors.Join(err, addNotes(tx, trace, generated.Notes, "", authors))
}

func addNotes(tx *store.Tx, trace *traces.Row, generated []Note, replyTo string, authors []*domain.Caller) error {
	for _, note := range generated {
		note.ReplyTo = replyTo
		added, err := notes.Add(tx.As(*authors[note.Author]), trace, note.NewNote, "")
		if err != nil {
			return err
		}
		if err := addNotes(tx, trace, note.Replies, added.ID, authors); err != nil {
			return err
		}
	}
	return nil
}

// RemoveSample deletes the sample's traces, with whatever was said of them, and
// its authors. Its queue and criteria go too, unless real work has come to use them.
func (s Service) RemoveSample(ctx context.Context, caller domain.Caller) (domain.SampleStatus, error) {
	defer s.Store.NoteDeletion()
	return store.Write(ctx, s.Store, caller, store.LockTracesAndReviews, func(tx *store.Tx) (domain.SampleStatus, error) {
		generated := db.All(tx, traces.Scan, traces.SelectRows+tx.UsingIndex("traces_in_sample")+` WHERE project = ?
			AND sample`, tx.Project)
		expiry.PublishForScored(tx, domain.TraceDeleted, generated)
		expiry.Remove(tx, generated)
		tx.Exec(`UPDATE authors SET revoked = TRUE WHERE `+ofSample, tx.Project)
		tx.Exec(`DELETE FROM queue_reviewers WHERE project = ? AND queue IN (SELECT id FROM queues
			WHERE project = ? AND sample AND items = 0)`, tx.Project, tx.Project)
		tx.Exec(`DELETE FROM queues WHERE project = ? AND sample AND items = 0`, tx.Project)
		remaining := queues.All(tx)
		for _, criterion := range scores.Criteria(tx) {
			asksForIt := func(queue *queues.Row) bool { return slices.Contains(queue.Criteria, criterion.Name) }
			if strings.HasPrefix(criterion.Name, domain.SampleNames) && !slices.ContainsFunc(remaining, asksForIt) &&
				!tx.Exists(`SELECT 1 FROM scores WHERE project = ? AND name = ?`, tx.Project, criterion.Name) {
				scores.DeleteCriterion(tx, criterion.Name)
			}
		}
		return domain.SampleStatus{}, nil
	})
}

func addToQueue(tx *store.Tx, trace *traces.Row, reviews []Review, authors []*domain.Caller, queueID string) error {
	past := make([]queues.PastReview, len(reviews))
	for i, review := range reviews {
		past[i] = queues.PastReview{By: *authors[review.Author], Took: review.Took, Skip: review.Skip, Flag: review.Flag,
			Answers: review.Answers}
	}
	return queues.AddReviewed(tx, trace, past, queueID)
}
