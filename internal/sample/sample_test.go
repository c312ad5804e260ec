package sample_test

import (
	"testing"

	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestSampleLoadsAndLeavesRealWorkAlone(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		real := w.Score(w.Lead, 1, "helpful", true)
		for range 2 {
			loaded := Must(w.Lead.LoadSample(ctx))(t)
			Equal(t, "loading again", Must(w.Lead.LoadSample(ctx))(t), loaded)
			Equal(t, "traces", len(w.List(w.Lead, domain.Filter{})), loaded.Traces+1)
			Equal(t, "keys", len(Must(w.Lead.Keys(ctx))(t).Keys), 1)
			queue := Must(w.Lead.Queues(ctx))(t).Queues[0]
			if !queue.Sample || Must(w.Lead.Claim(ctx, queue.ID))(t).Item == nil {
				t.Fatalf("the sample queue has no work: %+v", queue)
			}
			for _, name := range queue.Criteria {
				query := domain.AuditQuery{AuditScope: domain.Filter{Queue: queue.ID}.Scope(name)}
				if Must(w.Lead.Agreement(ctx, query))(t).Alpha == nil ||
					len(Must(w.Lead.Reviewers(ctx, query))(t).Reviewers) < 2 {
					t.Fatalf("no figures for %s", name)
				}
			}

			Must(w.Lead.RemoveSample(ctx))(t)
			Equal(t, "status", Must(w.Lead.SampleStatus(ctx))(t).Traces, 0)
			Equal(t, "traces", w.List(w.Lead, domain.Filter{}), TraceIDs(1))
			Equal(t, "scores", w.AllScores(domain.ScoreQuery{}), []domain.Score{real})
			Equal(t, "queues", len(Must(w.Lead.Queues(ctx))(t).Queues), 0)
			Equal(t, "criteria", len(Must(w.Lead.Criteria(ctx))(t).Criteria), 0)
			Equal(t, "authors", Must(w.Lead.Authors(ctx))(t).Authors, []domain.Author{w.Lead.Author})
		}
	})
}
