package operations_test

import (
	"context"
	"database/sql"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// withAMillionScores has two people score each of 500,000 traces from 1 to 5. They agree on three in four.
// The rows are copies of a real score, made in SQL, since the API would take minutes.
func withAMillionScores(t *testing.T) (database, key string) {
	database = testkit.NewDatabase(t, testkit.SQLite)
	server := testkit.Serve(t, database)
	server.Send(t, server.LeadKey, spansOf(1)...)
	for _, key := range []string{server.LeadKey, testkit.AddKey(t, server.Lead(), "Reviewer", "Reviewer").Secret} {
		judgement := domain.Judgement{Name: "tone", Value: domain.Number(1)}
		testkit.Must(server.Client(key).SetScore(t.Context(), testkit.TraceID(1), judgement))(t)
	}
	server.Stop()

	columns := column[string](t, database, `SELECT name FROM pragma_table_info('scores')`)
	values := slices.Clone(columns)
	values[slices.Index(columns, "trace")] = `trace - n * 1000000`
	values[slices.Index(columns, "number")] = `1 + (n + (n % 4 = 3 AND author = (SELECT min(author) FROM scores))) % 5`
	// The audit doesn't use these indexes, and filling them takes most of the time.
	unused := column[string](t, database, `SELECT 'DROP INDEX ' || name || ';' FROM pragma_index_list('scores')
		WHERE origin = 'c' AND NOT partial AND name NOT IN ('scores_by_name', 'scores_by_value')`)
	withSQL(t, database, func(pool *sql.DB) {
		testkit.Must(pool.Exec(`PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;` + strings.Join(unused, "") + `
			WITH RECURSIVE counter (n) AS (SELECT 499999 UNION ALL SELECT n - 1 FROM counter WHERE n > 1)
			INSERT INTO scores SELECT ` + strings.Join(values, ", ") + ` FROM counter, scores`))(t)
	})
	return database, server.LeadKey
}

func TestAuditOfAMillionScoresStaysSmall(t *testing.T) {
	t.Parallel()
	database, key := withAMillionScores(t)
	server := testkit.Serve(t, database)
	server.CapMemory(512 << 20)
	cookie := server.SignIn(t, key)
	openAudit := func(int) {
		page := get(t, server.Site, "/audit", "", "Cookie", cookie)
		testkit.Equal(t, "the status", page.Status, http.StatusOK)
		testkit.Contains(t, string(page.Body), "500,000")
	}
	mustStayUnder := func(what string, megabytes uint64) {
		peak := server.PeakMemory() / 1e6
		t.Logf("%s: a peak of %d MB, and %.1f CPU-seconds so far", what, peak, server.CPUSeconds())
		if peak > megabytes {
			t.Errorf("%s took %d MB, want at most %d", what, peak, megabytes)
		}
	}
	openAudit(0)
	mustStayUnder("one audit", 200)
	together(t, 4, openAudit)
	mustStayUnder("four at once", 400)

	query := domain.AuditQuery{}
	query.Name = "tone"
	before := server.CPUSeconds()
	agreement := testkit.Must(server.Client(key).Agreement(t.Context(), query))(t)
	wholeCost := server.CPUSeconds() - before
	testkit.Equal(t, "ratings", agreement.Ratings, 1_000_000)
	testkit.Equal(t, "the pair's agreement", *agreement.Pairs[0].Agreement, 0.75)

	// Eight clients leave as soon as the work is under way. The next waits for whatever work of theirs goes on.
	before = server.CPUSeconds()
	ctx, leave := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() { _, _ = server.Client(key).Agreement(ctx, query) })
	}
	testkit.Eventually(t, "the work is under way", func() bool { return server.CPUSeconds() > before+wholeCost/10 })
	leave()
	clients.Wait()
	query.Name = "unused"
	testkit.Must(server.Client(key).Agreement(t.Context(), query))(t)
	if wasted := server.CPUSeconds() - before; wasted > wholeCost {
		t.Errorf("clients that left cost %.1f CPU-seconds, where one that stays costs %.1f", wasted, wholeCost)
	}
}

func TestFindsInALargeTraceLeaveRoomForShortReads(t *testing.T) {
	t.Parallel()
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite))
	lead := server.Lead()
	server.Send(t, server.LeadKey, testkit.Chat(2, "a small trace", "yes"))
	text := strings.Repeat("Größe und Maße. ", 1<<14)
	for batch := range uint64(4) { // 60 MB in all
		var spans []testkit.Span
		for id := range uint64(50) {
			spans = append(spans, testkit.Span{Trace: 1, ID: batch*50 + id + 1, Attributes: testkit.Attributes{"text": text}})
		}
		server.Send(t, server.LeadKey, spans...)
	}

	const finds = 16
	ctx, leave := context.WithCancel(t.Context())
	var finders sync.WaitGroup
	var finished atomic.Int32
	before := server.CPUSeconds()
	for range finds {
		finders.Go(func() {
			_, _ = lead.FindInTrace(ctx, testkit.TraceID(1), "nowhere")
			finished.Add(1)
		})
	}
	testkit.Eventually(t, "the finds are under way", func() bool { return server.CPUSeconds() > before+0.1 })
	// With every connection taken, each of these would wait its turn behind most of the finds.
	testkit.Check(t, lead.Health(t.Context()))
	server.SignIn(t, server.LeadKey)
	server.Send(t, server.LeadKey, spansOf(3)...)
	found := testkit.Must(lead.FindInTrace(t.Context(), testkit.TraceID(2), "small"))(t)
	testkit.Equal(t, "spans found in the small trace", len(found.Spans), 1)
	if count := finished.Load(); count > finds/2 {
		t.Errorf("short requests waited for %d of %d finds", count, finds)
	}
	leave()
	finders.Wait()
}
