package audit_test

import (
	"fmt"
	"testing"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func homeOf(w *World) domain.Home { return Must(w.Lead.Home(ctx, domain.HomeQuery{}))(w.T) }

func TestHomeCallsAMoveAChangeOnlyBeyondChance(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		judge := w.Judge("Judge")
		Must(
			w.Lead.SetCriterion(ctx, "toxic", domain.CriterionRule{DataType: domain.Boolean, HigherIsBetter: new(false)}),
		)(
			t,
		)
		for trace := uint64(1); trace <= 60; trace++ {
			isRecent, ago := trace > 30, 10*day
			if isRecent {
				ago = day
			}
			w.SendSpans(happened(trace, fmt.Sprint("Question ", trace), ago))
			w.Score(judge, trace, "steady", trace%3 == 0 || trace == 59)
			w.Score(judge, trace, "toxic", (trace%5 == 0) != isRecent)
		}
		quality := homeOf(w).Quality
		steady, toxic := quality[0], quality[1]
		Equal(t, "the changes", []domain.Shift{steady.Change, toxic.Change},
			[]domain.Shift{domain.ChangeChance, domain.ChangeWorse})
		Equal(t, "the figures", []any{sixPlaces(toxic.Previous.Value), sixPlaces(toxic.Now.Value), toxic.Now.Items},
			[]any{"0.200000", "0.800000", 30})
		t.Logf("the difference is from %v to %v", *toxic.Difference.Low, *toxic.Difference.High)
	})
}

func TestHomeGivesPeopleARateOnlyOnARandomSample(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace := uint64(1); trace <= 6; trace++ {
			span := happened(trace, fmt.Sprint("Question ", trace), day)
			if trace <= 2 {
				span.Error = "timeout"
			}
			w.SendSpans(span)
		}
		review := func(by Actor, items domain.NewItems, count int) {
			queue := w.Queue(domain.QueueChange{})
			Must(w.Lead.AddItems(ctx, queue, items))(t)
			for range count {
				item := w.Claim(by, queue)
				w.Submit(by, queue, item, item.TraceID != TraceID(1) && item.TraceID != TraceID(2))
			}
		}
		review(w.Reviewer("A"), domain.NewItems{Filter: &domain.Filter{Errors: true}, Sample: new(1.0)}, 2)
		review(w.Reviewer("B"), domain.NewItems{Traces: TraceIDs(1, 3)}, 2)
		home := homeOf(w)
		Equal(t, "errors and picks", []any{len(home.Quality), home.NoSample}, []any{0, []string{"correct"}})

		review(w.Reviewer("C"), domain.NewItems{Filter: &domain.Filter{Since: "7d"}, Sample: new(1.0)}, 6)
		w.Score(w.Lead, 3, "correct", false)
		home = homeOf(w)
		now := home.Quality[0].Now
		Equal(t, "a draw from all", []any{now.Items, sixPlaces(now.Value), len(home.NoSample)}, []any{6, "0.666667", 0})
		Equal(t, "disputes", *home.Disputes[0].Open, 1)
	})
}

// addJudgedTraces copies the first trace, and its scores, to the keys that follow it. They happened over two weeks.
func addJudgedTraces(w *World, copies int) {
	const numbers = `WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < %d) `
	with := fmt.Sprintf(numbers, copies)
	Check(w.T, w.Store.DB.Write(ctx, db.Bulk, func(tx *db.Tx) error {
		id := `CAST(printf('%016d', n) AS BLOB)`
		if tx.Postgres() {
			id = `convert_to(lpad(CAST(n AS TEXT), 16, '0'), 'UTF8')`
		}
		tx.Script(with + fmt.Sprintf(`INSERT INTO traces (trace, project, trace_id, sample, start_ns, end_ns, span_count,
				error_count, input_tokens, output_tokens, name, session_id, user_id, environment, input_preview,
				output_preview, rollup, reader, input_hash)
			SELECT trace + n, project, %s, sample, start_ns - n %% 13 * %d, end_ns, 1, 0, 0, 0, name, '', '', '',
				input_preview, output_preview, rollup, reader, n FROM numbers, traces;`, id, day.Nanoseconds()))
		tx.Script(with + `INSERT INTO scores (project, trace, name, part, author, id, trace_id, data_type, number, category,
				created_at, updated_at, comment)
			SELECT project, trace + n, name, part, author, id || n, trace_id, data_type,
				CASE WHEN n * 7919 % 1000 < 700 THEN 1 ELSE 0 END, category, created_at, updated_at, comment
			FROM numbers, scores;`)
		tx.Script(with + `INSERT INTO holds SELECT project, trace + n, reason, session_id, start_ns FROM numbers, holds;`)
		return nil
	}))
}

func TestHomeSamplesManyScoresAndItsCountsStillOpen(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(happened(1, "A question", time.Hour))
		judge := w.Judge("Judge")
		w.Score(judge, 1, "correct", true)
		addJudgedTraces(w, 9000)
		home := homeOf(w)
		line := home.Quality[0]
		Equal(t, "it reads a part", line.Lots < domain.Lots && line.Now.Items+line.Previous.Items <= 6000, true)
		Equal(t, "the truth is in the interval", *line.Now.Low < 0.7 && 0.7 < *line.Now.High, true)
		counted := domain.Counted{By: judge.ID, Lots: line.Lots, From: home.Since.Format(time.RFC3339)}
		page := Must(w.Lead.CountedItems(ctx, domain.CountedQuery{AuditQuery: named("correct"), Counted: counted}))(t)
		Equal(t, "the items behind it", page.Total, line.Now.Items)
	})
}

func TestHomeCountsASampleOfWhatAJudgeScoredAndDisputesOverPairs(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(happened(1, "One", day), happened(2, "Two", day))
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		judge := w.Judge("Judge")
		w.Score(judge, 1, "correct", true)
		queue := w.Queue(domain.QueueChange{})
		judged := &domain.Filter{Score: []string{"correct:boolean"}, ScoreBy: judge.ID}
		Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: judged, Sample: new(1.0)}))(t)
		w.Submit(a, queue, w.Claim(a, queue), false)
		w.Prefer(a, 1, 2, "a")
		w.Prefer(b, 1, 2, "b")

		home := homeOf(w)
		Equal(t, "people's line", []any{home.Quality[0].DrawnFrom, home.Quality[0].Now.Items}, []any{judged, 1})
		Equal(t, "the dispute", []any{home.Disputes[0].DataType, *home.Disputes[0].Open}, []any{domain.PreferenceType, 1})
	})
}

func TestOneClickOnHomeDrawsASampleThatHomeThenCounts(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	w.Chats(1, 300)
	w.Score(w.Lead, 1, "correct", true)
	Equal(t, "names with no sample", homeOf(w).NoSample, []string{"correct"})
	cookie := w.SignIn(t, w.Lead.Secret)
	for range 2 {
		form := []byte("name=correct&started_since=14d")
		Must(w.Try("POST", inProject+"/home/sample", "", form, "Cookie", cookie, "Content-Type", FormType))(t)
	}
	queues := Must(w.Lead.Queues(ctx))(t).Queues
	Equal(t, "one queue of about 100",
		len(queues) == 1 && queues[0].Counts.Items > 50 && queues[0].Counts.Items < 150, true)
	reviewer := w.Reviewer("A")
	w.Submit(reviewer, queues[0].ID, w.Claim(reviewer, queues[0].ID), true)
	Equal(t, "items on Home", homeOf(w).Quality[0].Now.Items, 1)
}
