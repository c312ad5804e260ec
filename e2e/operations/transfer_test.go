package operations_test

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// withSample starts a server on SQLite, with something in every table.
func withSample(t *testing.T, flags ...string) (server *testkit.Process, database string) {
	database = testkit.NewDatabase(t, testkit.SQLite)
	server = testkit.Serve(t, database, flags...)
	lead := server.Lead()
	ctx := t.Context()
	testkit.Must(lead.LoadSample(ctx))(t)
	server.Send(t, server.LeadKey, spansOf(1)...)
	server.Send(t, server.LeadKey, spansOf(2)[:2]...) // its root is yet to come
	server.Send(t, server.LeadKey, spansOf(3)...)
	testkit.Must(lead.SetCorrection(ctx, testkit.TraceID(1), domain.NewCorrection{Text: "答えは42です"}))(t)
	testkit.Must(lead.SetRuling(ctx, testkit.TraceID(1), domain.Judgement{Name: "whole", Value: domain.Number(3)}))(t)
	mode := domain.ModeDescription{Name: "Invented fact", Description: "No source has it"}
	testkit.Must(lead.DescribeMode(ctx, mode))(t)
	testkit.Must(lead.CreateView(ctx, domain.ViewSettings{Name: "Failures", Filter: domain.Filter{Errors: true}}))(t)
	sendEveryLayout(t, server)
	testkit.Must(lead.CreateSnapshot(ctx, domain.NewSnapshot{Name: "Golden"}))(t)
	testkit.Must(lead.DeleteTrace(ctx, testkit.TraceID(3)))(t)
	cantJudgeThenRemove(t, lead, testkit.TraceID(1))
	testkit.Must(lead.CreateInvite(ctx, domain.NewInvite{}))(t)
	testkit.Must(server.Client("").StartLogin(ctx, domain.LoginRequest{Computer: "laptop"}))(t)
	logged := fmt.Appendf(
		nil,
		`{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"traceId":%q,"spanId":%q,"eventName":"gen_ai.user.message",
		"body":{"kvlistValue":{"values":[{"key":"content","value":{"stringValue":"Sent as a log record"}}]}}}]}]}]}`,
		testkit.TraceID(1),
		testkit.SpanID(1),
	)
	testkit.Must(server.Try(http.MethodPost, "/v1/logs", server.LeadKey, logged, "Content-Type", "application/json"))(t)
	testkit.Eventually(t, "the words are in the index", func() bool {
		return column[int](t, database, `SELECT count(*) FROM word_debts`)[0] == 0
	})
	return server, database
}

// sendEveryLayout sends a trace whose parts build on each other and share pieces, and a large one that awaits its root.
func sendEveryLayout(t *testing.T, server *testkit.Process) {
	for span := uint64(3); span > 0; span-- {
		server.Send(t, server.LeadKey, streamedPart{trace: 4, span: span}.describe())
	}
	var steps []testkit.Span
	for span := range uint64(70) {
		usage := testkit.Attributes{"gen_ai.usage.input_tokens": tokensPerCall}
		steps = append(steps, testkit.Span{Trace: 5, ID: span + 2, Parent: 1, Name: "step", Attributes: usage})
	}
	server.Send(t, server.LeadKey, steps...)
	evaluation := fmt.Appendf(nil, `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"traceId":%q,"spanId":%q,
		"eventName":"gen_ai.evaluation.result","attributes":[
		{"key":"gen_ai.evaluation.name","value":{"stringValue":"early"}},
		{"key":"gen_ai.evaluation.score.value","value":{"doubleValue":1}}]}]}]}]}`, testkit.TraceID(5), testkit.SpanID(1))
	testkit.Must(
		server.Try(http.MethodPost, "/v1/logs", server.LeadKey, evaluation, "Content-Type", "application/json"),
	)(
		t,
	)
}

// cantJudgeThenRemove passes a trace through the sample's queue.
func cantJudgeThenRemove(t *testing.T, lead *client.Client, trace string) {
	ctx := t.Context()
	queue := testkit.Must(lead.Queues(ctx))(t).Queues[0]
	testkit.Must(lead.AddItems(ctx, queue.ID, domain.NewItems{Traces: []string{trace}}))(t)
	items := testkit.Must(lead.Items(ctx, queue.ID, domain.ItemQuery{Limit: 200}))(t).Items
	item := items[len(items)-1]
	var review domain.Review
	for _, name := range queue.Criteria {
		review.Scores = append(review.Scores, domain.Answer{Name: name, Comment: "It is cut off."})
	}
	testkit.Must(lead.Submit(ctx, queue.ID, item.ID, review))(t)
	testkit.Must(lead.RemoveItem(ctx, queue.ID, item.ID))(t)
}

// readingPaths asks for all that an org holds, with cursors that its server gave out.
func readingPaths(t *testing.T, server *testkit.Process) []string {
	lead := server.Lead()
	ctx := t.Context()
	traces := testkit.Must(lead.Traces(ctx, domain.TraceQuery{Limit: 5}))(t)
	scores := testkit.Must(lead.Scores(ctx, domain.ScoreQuery{Limit: 5}))(t)
	paths := []string{
		"me",
		"keys",
		"authors",
		"invites",
		"criteria",
		"queues",
		"sample",
		"suggestions",
		"scores/names",
		"notes?limit=200",
		"modes?trend=true",
		"audit/names",
		"traces?limit=200&scores=true",
		"traces?errors=true",
		"traces?q=the",
		"traces?q=%22of+the%22",
		"traces?q=part4*&sort=tokens",
		"views",
		"traces?disputed=true",
		"traces?model=small-model",
		"traces?before=" + *traces.Older,
		"scores?limit=200&after=" + *scores.Next,
		"audit/history?limit=200",
		"scores/changes?limit=1000",
		fmt.Sprint("scores/changes?after=", scores.SnapshotSeq-5),
		"export?format=jsonl",
		"export?format=csv",
	}
	for id := range allTraces(t, lead, domain.Filter{}) {
		paths = append(paths, "traces/"+id, "traces/"+id+"/annotations", "traces/"+id+"/conversation")
		for _, span := range testkit.Must(lead.WholeTrace(ctx, id))(t).Spans {
			paths = append(paths, "traces/"+id+"/spans/"+span.ID)
		}
	}
	for _, queue := range testkit.Must(lead.Queues(ctx))(t).Queues {
		paths = append(paths, "queues/"+queue.ID+"/items?limit=200", "queues/"+queue.ID+"/progress",
			"audit/agreement?name="+queue.Criteria[0]+"&queue="+queue.ID)
	}
	for _, usage := range testkit.Must(lead.NameUsages(ctx))(t).Names {
		for _, figure := range []string{"overview", "agreement", "disputes", "reviewers"} {
			paths = append(paths, "audit/"+figure+"?name="+url.QueryEscape(usage.Name))
		}
	}
	return paths
}

// A queue's pace is worked out from the time of asking.
var pace = regexp.MustCompile(`"pace":\{[^}]*\}`)

func mustAnswerAlike(t *testing.T, source, copied *testkit.Process) {
	t.Helper()
	paths := readingPaths(t, source)
	for _, path := range paths {
		want := get(t, source.Site, "/api/"+path, source.LeadKey)
		got := get(t, copied.Site, "/api/"+path, source.LeadKey)
		want.Body = pace.ReplaceAll(want.Body, nil)
		got.Body = pace.ReplaceAll(got.Body, nil)
		if want.Status != http.StatusOK || !bytes.Equal(got.Body, want.Body) {
			same := 0
			for same < min(len(got.Body), len(want.Body)) && got.Body[same] == want.Body[same] {
				same++
			}
			from := max(same-200, 0)
			t.Errorf("%s answered %d, and from byte %d %.400s\nand the copy %d %.400s", path, want.Status, from,
				want.Body[from:], got.Status, got.Body[from:])
		}
	}
	t.Logf("compared %d answers", len(paths))
}

// One org stands still, so its answers can be compared byte for byte, while another is written to throughout.
func TestATransferUnderLoadAnswersAsItsSourceDoes(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		source, from := withSample(t)
		to := testkit.NewDatabase(t, engine)
		cookie := source.SignIn(t, source.LeadKey)
		busyKey := leadOf(t, from, "busy")
		load := startLoad(t, source.Site, busyKey, neverFails)
		var reader replica
		testkit.Check(t, reader.catchUp(load.api))
		before := load.acknowledged()
		args := map[testkit.Engine][]string{testkit.SQLite: {"admin", "backup", to}, testkit.PostgreSQL: {"admin", "copy", "--to", to}}[engine]
		if progress := div(t, append(args, "--db", from)...).mustSucceed(t).stderr; !strings.Contains(progress, "100%") {
			t.Errorf("it showed no progress: %s", progress)
		}
		load.finishAndVerify()
		mustBeSound(t, to)

		copied := testkit.Serve(t, to)
		if copied.LeadKey != "" {
			t.Error("the copy made a first key of its own")
		}
		mustAnswerAlike(t, source, copied)
		mustHold(t, copied.Client(busyKey), before, load.acknowledged())

		// Work carries on from where the source was: a feed cursor, a half-sent trace, a refusal and a sign-in.
		copied.Send(t, busyKey, spansOf(1)...)
		testkit.Must(
			copied.Client(busyKey).SetScore(t.Context(), testkit.TraceID(1),
				domain.Judgement{Name: "after", Value: domain.Bool(true)}),
		)(t)
		reader.mustAgree(t, copied.Client(busyKey))
		copied.Send(t, source.LeadKey, spansOf(2)...)
		mustBeWhole(t, copied.Client(source.LeadKey), testkit.TraceID(2))
		if export(copied.Site, source.LeadKey, testkit.Request(spansOf(3)...)) == nil {
			t.Error("the copy took the spans of a deleted trace")
		}
		if status := get(t, copied.Site, "/traces", "", "Cookie", cookie).Status; status != http.StatusOK {
			t.Errorf("the copy answered %d to the source's cookie", status)
		}
	})
}

func TestACopyHasEveryRowOfEveryTable(t *testing.T) {
	t.Parallel()
	source, from := withSample(t)
	source.Stop()
	to := testkit.NewDatabase(t, testkit.PostgreSQL)
	div(t, "admin", "copy", "--db", from, "--to", to).mustSucceed(t)
	div(t, "admin", "copy", "--db", from, "--to", to).mustFailWith(t, "already holds")
	if got, want := rowCounts(t, to), rowCounts(t, from); !maps.Equal(got, want) {
		t.Errorf("the copy has %v\nwant %v", got, want)
	}
}

func TestATransferThatCannotBeRightIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	postgres := testkit.NewDatabase(t, testkit.PostgreSQL)
	in := func(name string) string { return filepath.Join(dir, name) }
	leadOf(t, in("live.db"), "default")
	testkit.Check(t, os.WriteFile(in("notes.txt"), []byte(strings.Repeat("not a database\n", 100)), 0o600))
	testkit.Check(t, os.WriteFile(in("empty.db"), nil, 0o600))
	testkit.Check(t, os.WriteFile(in("cut.db.partial"), []byte("left by a backup that was killed"), 0o600))
	contents := func() map[string]string {
		files := map[string]string{}
		for _, entry := range testkit.Must(os.ReadDir(dir))(t) {
			files[entry.Name()] = string(testkit.Must(os.ReadFile(in(entry.Name())))(t))
		}
		return files
	}
	before := contents()
	for _, refused := range []struct {
		says string
		args []string
	}{
		{"already exists", []string{"backup", "--db", in("live.db"), in("notes.txt")}},
		{"already exists", []string{"backup", "--db", in("live.db"), in("live.db")}},
		{"another backup", []string{"backup", "--db", in("live.db"), in("cut.db")}},
		{"no such file", []string{"backup", "--db", in("missing.db"), in("new.db")}},
		{"not a Divergent database", []string{"backup", "--db", in("notes.txt"), in("new.db")}},
		{"pg_dump", []string{"backup", "--db", postgres, in("new.db")}},
		{"div admin copy", []string{"backup", "--db", in("live.db"), postgres}},
		{"no such file", []string{"copy", "--db", in("missing.db"), "--to", postgres}},
		{"not a Divergent database", []string{"copy", "--db", in("empty.db"), "--to", postgres}},
		{"postgres:// URL", []string{"copy", "--db", in("live.db"), "--to", in("new.db")}},
	} {
		div(t, append([]string{"admin"}, refused.args...)...).mustFailWith(t, refused.says)
	}
	if !maps.Equal(contents(), before) {
		t.Error("a refused command changed a file")
	}
}
