package store

import (
	"context"
	"errors"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest"
	"divergent/internal/sample"
)

// SampleStatus counts the org's sample traces.
func (s *Store) SampleStatus(ctx context.Context, caller domain.Caller) (domain.SampleStatus, error) {
	return read(ctx, s, caller, func(tx *tx) (domain.SampleStatus, error) { return tx.sampleStatus(), nil })
}

func (tx *tx) sampleStatus() domain.SampleStatus {
	return domain.SampleStatus{Traces: int(tx.Int(`SELECT count(*) FROM traces `+tx.UsingIndex("traces_in_sample")+` WHERE org = ? AND sample`, tx.org))}
}

// LoadSample stores generated data by the same paths as real data, all or none. Loading it twice changes nothing.
func (s *Store) LoadSample(ctx context.Context, caller domain.Caller, set sample.Set) (domain.SampleStatus, error) {
	var sent []ingest.Sent
	arrivals := map[string]int64{}
	for _, trace := range set.Traces {
		read, err := ingest.ReadTraces(trace.Request, ingest.Refusals{})
		if err != nil {
			return domain.SampleStatus{}, err
		}
		sent, arrivals[string(read[0].ID[:])] = append(sent, read[0]), trace.ReceivedAt.UnixMicro()
	}
	prepared := ingest.PrepareAll(caller.Org.ID, sent)
	return write(ctx, s, caller, toReshape, func(tx *tx) (domain.SampleStatus, error) {
		if status := tx.sampleStatus(); status.Traces > 0 {
			return status, nil
		}
		tx.addSpans(prepared, ingest.Refusals{}, arrivals)
		for _, criterion := range set.Criteria {
			tx.setCriterion(criterion)
		}
		authors := make([]*domain.Caller, len(set.Authors))
		for i, request := range set.Authors {
			authors[i] = &domain.Caller{Author: tx.sampleAuthor(request), Org: caller.Org, Scopes: domain.ToAdminister}
		}
		queue := tx.insertQueue(set.Queue, true)
		for _, trace := range set.Traces {
			if err := tx.annotateSample(trace, authors, queue.ID); err != nil {
				return domain.SampleStatus{}, err
			}
		}
		return tx.sampleStatus(), nil
	})
}

func (tx *tx) sampleAuthor(request domain.NewKey) domain.Author {
	for _, author := range db.All(tx.Tx, scanAuthor, `UPDATE api_keys SET revoked = FALSE WHERE org = ? AND sample AND name = ? RETURNING id, name, kind`, tx.org, request.Name) {
		return author
	}
	request.Scopes = domain.Permissions{domain.ScopeReview}
	return tx.insertKey(request, nil)
}

func (tx *tx) annotateSample(generated sample.Trace, authors []*domain.Caller, queueID string) error {
	trace, err := tx.trace(generated.ID)
	if err != nil {
		return err
	}
	for _, score := range generated.Scores {
		_, scoreErr := tx.as(*authors[score.Author]).setScore(trace.arrival, generated.ID, score.Judgement, nil)
		err = errors.Join(err, scoreErr)
	}
	if generated.Queued {
		err = errors.Join(err, tx.reviewSample(trace, generated.Reviews, authors, queueID))
	}
	for _, ruling := range generated.Rulings {
		tx.as(*authors[ruling.Author]).setRuling(trace, ruling.Judgement)
	}
	for _, correction := range generated.Corrections {
		tx.as(*authors[correction.Author]).insertCorrection(trace, correction.NewCorrection)
	}
	return err
}

func (tx *tx) reviewSample(trace *traceRow, reviews []sample.Review, authors []*domain.Caller, queueID string) error {
	queue, err := tx.queue(queueID)
	if err != nil {
		return err
	}
	tx.insertItems(queue, []candidate{{trace: trace.arrival, traceID: trace.hexID()}}, domain.Choice{By: &tx.caller.Author})
	for _, review := range reviews {
		item := tx.itemAt(queue, queue.lastPosition)
		r, err := tx.as(*authors[review.Author]).reviewerOf(queueID)
		if err != nil {
			return err
		}
		w := &work{state: domain.Leased, claimedAt: tx.now - review.Took.Microseconds()}
		if review.Skip || review.Flag != "" {
			r.skip(item, w, review.Flag, review.Flag != "")
		} else if _, err := r.submit(item, w, domain.Review{Scores: review.Answers}); err != nil {
			return err
		}
	}
	return nil
}

// RemoveSample deletes the sample's traces, with whatever was said of them, and
// its authors. Its queue and criteria go too, unless real work has come to use them.
func (s *Store) RemoveSample(ctx context.Context, caller domain.Caller) (domain.SampleStatus, error) {
	defer s.noteDeletion()
	return write(ctx, s, caller, toReshape, func(tx *tx) (domain.SampleStatus, error) {
		traces := db.All(tx.Tx, scanTrace, selectTraces+tx.UsingIndex("traces_in_sample")+` WHERE org = ? AND sample`, tx.org)
		tx.publishForScored(domain.TraceDeleted, traces)
		tx.removeTraces(traces)
		tx.Exec(`UPDATE api_keys SET revoked = TRUE WHERE org = ? AND sample`, tx.org)
		tx.Exec(`DELETE FROM queue_reviewers WHERE org = ? AND queue IN (SELECT id FROM queues WHERE org = ? AND sample AND items = 0)`, tx.org, tx.org)
		tx.Exec(`DELETE FROM queues WHERE org = ? AND sample AND items = 0`, tx.org)
		queues := tx.queues()
		for _, criterion := range tx.criteria() {
			asksForIt := func(queue *queueRow) bool { return slices.Contains(queue.Criteria, criterion.Name) }
			if strings.HasPrefix(criterion.Name, domain.SampleNames) && !slices.ContainsFunc(queues, asksForIt) &&
				!tx.Exists(`SELECT 1 FROM scores WHERE org = ? AND name = ?`, tx.org, criterion.Name) {
				tx.deleteCriterion(criterion.Name)
			}
		}
		return domain.SampleStatus{}, nil
	})
}
