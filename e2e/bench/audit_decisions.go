package main

import (
	"database/sql"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	_ "modernc.org/sqlite" // the driver

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const stars = "stars"

// measureDecisions times Home, Compare and the audit on as many scores of one name as the largest size has spans.
func measureDecisions(b *bench) {
	traces := b.largest() / 2
	s := b.twoReleases(traces)
	defer s.stop()
	scope := domain.AuditScope{Name: stars}
	compare := func(judge string) func() {
		return func() {
			query := domain.CompareQuery{A: "v0", B: "v1", Judge: judge}
			query.AuditScope = scope
			got := must(s.api.Compare(b.ctx, query))
			expect(got.Paired && got.Inputs == traces/2, "Compare paired %d of %d inputs", got.Inputs, traces/2)
		}
	}
	choices := func() {
		got := must(s.api.CompareChoices(b.ctx, scope)).By["version"]
		expect(len(got) == 2, "Compare offers the versions %v", got)
	}
	home := func() {
		got := must(s.api.Home(b.ctx, domain.HomeQuery{}))
		expect(len(got.Quality) > 0 && len(got.Trust) > 0, "Home lacks the judge's lines")
	}
	audit := func() {
		got := must(s.api.Figures(b.ctx, domain.AuditQuery{AuditScope: scope})).Overview
		expect(got.People.N+got.Machines.N == 2*traces, "the audit counted %d and %d", got.People.N, got.Machines.N)
	}

	var rows [][]any
	measure := func(what string, goal time.Duration, request func()) {
		var took timings
		before := s.processorTime()
		for range max(b.repeats/4, 1) {
			took = append(took, timed(request))
		}
		rows = append(rows, []any{what, 2 * traces, took, (s.processorTime() - before) / time.Duration(len(took))})
		b.target(what+" with "+show(2*traces)+" scores", "median under "+goal.String(), took.median(), took.median() < goal)
	}
	measure("Home", 200*time.Millisecond, home)
	measure("Compare by people", time.Second, compare(""))
	measure("Compare by a judge", time.Second, compare("judge"))
	measure("Compare's choices", 200*time.Millisecond, choices)
	measure("The audit", 2*time.Second, audit)
	b.heading("Home, Compare and the audit")
	b.table([]string{"Request", "Scores of the name", "Time", "The server's processor time"}, rows)
}

func (s *server) processorTime() time.Duration {
	return time.Duration(must(must(procfs.NewProc(s.pid)).Stat()).CPUTime() * float64(time.Second))
}

// twoReleases has two versions answer the same questions, in the last two weeks. A person and a judge score each answer.
func (b *bench) twoReleases(traces int) *server {
	const tracesPerRequest = 250
	log.Printf("loading %s scored traces of two releases", show(traces))
	s := b.serve(testkit.SQLite)
	share(b.senders, (traces+tracesPerRequest-1)/tracesPerRequest, func(_, request int) {
		var spans []testkit.Span
		for n := request * tracesPerRequest; n < min((request+1)*tracesPerRequest, traces); n++ {
			span := testkit.Chat(uint64(n+1), fmt.Sprint("Question ", n%(traces/2)), "An answer")
			span.Resource = testkit.Attributes{"service.version": fmt.Sprint("v", n/(traces/2))}
			span.Start = time.Since(testkit.Epoch) - time.Duration(n%13)*24*time.Hour - time.Hour
			span.End = span.Start + time.Second
			spans = append(spans, span)
		}
		call(s.Site, "POST", "/v1/traces", s.key, testkit.Request(spans...), "Content-Type", "application/x-protobuf")
	})
	for name, role := range map[string]string{"person": "Reviewer", "judge": "Evaluator"} {
		judgement := domain.Judgement{Name: stars, Value: domain.Number(1)}
		must(s.Client(s.addKey(name, role)).SetScore(b.ctx, testkit.TraceID(1), judgement))
	}
	copyScoresToEveryTrace(s.database)
	return s
}

// copyScoresToEveryTrace works in SQL, since the API would take minutes. The two agree on about three traces in four.
func copyScoresToEveryTrace(database string) {
	pool := must(sql.Open("sqlite", database+"?_pragma=busy_timeout(60000)"))
	defer pool.Close()
	var names string
	check(pool.QueryRow(`SELECT group_concat('s.' || name) FROM pragma_table_info('scores')`).Scan(&names))
	values := strings.Split(names, ",")
	for column, value := range map[string]string{
		"s.trace":    `t.trace`,
		"s.trace_id": `lower(hex(t.trace_id))`,
		"s.id":       `s.id || t.trace`,
		"s.number":   `1 + (t.trace % 1009 + (t.trace % 4 = 3 AND s.author = (SELECT min(author) FROM scores))) % 5`,
	} {
		values[slices.Index(values, column)] = value
	}
	must(pool.Exec(`PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;
		INSERT INTO scores SELECT ` + strings.Join(values, ", ") + ` FROM traces t, scores s WHERE t.trace <> s.trace;
		INSERT OR IGNORE INTO holds SELECT project, trace, 'judged', session_id, start_ns FROM traces;
		PRAGMA wal_checkpoint(TRUNCATE)`))
}
