package apitest_test

import (
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestSampleLoadsAndLeavesRealWorkAlone(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		w.chats(1, 1)
		real := w.score(w.lead, 1, "helpful", true)
		for range 2 {
			loaded := Must(w.lead.LoadSample(ctx))(t)
			equal(t, "loading again", Must(w.lead.LoadSample(ctx))(t), loaded)
			equal(t, "traces", len(w.list(w.lead, domain.Filter{})), loaded.Traces+1)
			equal(t, "keys", len(Must(w.lead.Keys(ctx))(t).Keys), 1)
			queue := Must(w.lead.Queues(ctx))(t).Queues[0]
			if !queue.Sample || Must(w.lead.Claim(ctx, queue.ID))(t).Item == nil {
				t.Fatalf("the sample queue has no work: %+v", queue)
			}
			for _, name := range queue.Criteria {
				query := domain.AuditQuery{AuditScope: domain.AuditScope{Name: name, Queue: queue.ID}}
				if Must(w.lead.Agreement(ctx, query))(t).Alpha == nil ||
					len(Must(w.lead.Reviewers(ctx, query))(t).Reviewers) < 2 {
					t.Fatalf("no figures for %s", name)
				}
			}

			Must(w.lead.RemoveSample(ctx))(t)
			equal(t, "status", Must(w.lead.SampleStatus(ctx))(t).Traces, 0)
			equal(t, "traces", w.list(w.lead, domain.Filter{}), traceIDs(1))
			equal(t, "scores", w.allScores(domain.ScoreQuery{}), []domain.Score{real})
			equal(t, "queues", len(Must(w.lead.Queues(ctx))(t).Queues), 0)
			equal(t, "criteria", len(Must(w.lead.Criteria(ctx))(t).Criteria), 0)
			equal(t, "authors", Must(w.lead.Authors(ctx))(t).Authors, []domain.Author{w.lead.Author})
		}
	})
}
