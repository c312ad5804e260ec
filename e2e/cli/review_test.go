package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestKeysAreMadeRotatedAndRevoked(t *testing.T) {
	s := newSite(t)
	first := s.lead.withKey(s.lead.run("keys", "create", "Reviewer A", "--role", "reviewer"))
	me := decode[domain.Caller](t, first.run("whoami", "--json"))
	testkit.Equal(t, "the result", []any{me.Author.Name, me.Author.Kind, me.Scopes},
		[]any{"Reviewer A", domain.Person, domain.Permissions{domain.ScopeReview}})
	report := decode[domain.Key](
		t,
		s.lead.run("keys", "create", "--name", "report", "--kind", "machine", "--scopes", "traces:read,traces:ingest",
			"--json"),
	)
	testkit.Equal(t, "the result", []any{report.Kind, report.Scopes},
		[]any{domain.Machine, domain.Permissions{domain.ScopeRead, domain.ScopeIngest}})
	testkit.Contains(t, s.lead.fail("keys", "create", "Reviewer B"), "reviewer, annotator, lead, evaluator, app")
	testkit.Contains(t, first.fail("keys"), "forbidden")

	second := s.lead.withKey(s.lead.run("keys", "rotate", "reviewer a"))
	testkit.Contains(t, first.fail("whoami"), "unauthorized")
	testkit.Contains(t, second.run("whoami"), me.Author.ID)
	s.lead.piping("n\n").onTerminal(80, "keys", "revoke", me.Author.ID)
	testkit.Contains(t, s.lead.run("keys"), "Reviewer A")
	s.lead.run("keys", "revoke", me.Author.ID)
	testkit.Contains(t, second.fail("whoami"), "unauthorized")
	testkit.Contains(t, s.lead.fail("keys", "revoke", "Reviewer A"), "not_found")
}

func TestQueuesAreMadeAndFilled(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	s.send(testkit.Chat(2, "Hello", "Hi"), testkit.Chat(3, "Hello", "Hi"))
	reviewer := testkit.AddKey(t, s.api, "Reviewer A", "reviewer")
	queue := decode[domain.Queue](
		t,
		s.lead.piping("\ufeff# Be kind").run("queues", "create", "Failures", "--criteria", "correct, tone",
			"--reviews-per-item", "2", "--blind=false", "--lease", "5m", "--reviewers", "Reviewer A",
			"--instructions-file", "-", "--json"),
	)
	testkit.Equal(t, "the result", queue.QueueSettings, domain.QueueSettings{
		Name:           "Failures",
		Kind:           "traces",
		NoteQuestions:  []domain.NoteQuestion{},
		Overlap:        1,
		QuietSeconds:   300,
		PassMark:       0.8,
		Instructions:   new("# Be kind"),
		Criteria:       []string{"correct", "tone"},
		ReviewsPerItem: 2,
		LeaseSeconds:   300,
		Reviewers:      []string{reviewer.ID},
	})
	add := func(as user, args ...string) domain.Added {
		return decode[domain.Added](t, as.run(append([]string{"queues", "add", "failures", "--json"}, args...)...))
	}
	testkit.Equal(t, "the result", add(s.lead, "--all", "--dry-run"), domain.Added{Added: 3})
	testkit.Equal(t, "the result", add(s.lead, "--sample", "0"), domain.Added{})
	testkit.Equal(t, "the result", add(s.lead, "--errors"), domain.Added{Added: 1})
	testkit.Equal(t, "the result", add(s.lead.piping(testkit.TraceID(1)+"\r\n"+testkit.TraceID(2)+"\r\n"), "-"),
		domain.Added{Added: 1, Already: 1})
	testkit.Equal(t, "the result", add(s.lead, testkit.TraceID(1), "--span", testkit.SpanID(3)), domain.Added{Added: 1})
	testkit.Equal(t, "the result", add(s.lead, testkit.TraceID(1)+"/"+testkit.SpanID(3)), domain.Added{Already: 1})
	testkit.Equal(t, "the result", add(s.lead, "-"), domain.Added{})
	s.lead.run("score", testkit.TraceID(1), "relevant", "true", "--span", testkit.SpanID(2))
	testkit.Equal(t, "the scored spans", add(s.lead, "--spans-with", "relevant", "--dry-run"), domain.Added{Added: 1})
	testkit.Contains(t, s.lead.fail("queues", "add", queue.ID), "--all")
	testkit.Contains(t, s.lead.fail("queues", "add", queue.ID, testkit.TraceID(3), "--errors"), "in one way")
	testkit.Contains(t, s.lead.run("queues"), queue.ID, "0/3", "correct, tone")
	testkit.Equal(t, "the result", len(s.lead.traceIDs("--queue", "Failures")), 2)

	testkit.Contains(t, s.lead.fail("queues", "create", "Live", "--criteria", "correct", "--errors"), "--rule")
	live := decode[domain.Queue](
		t,
		s.lead.run("queues", "create", "Live", "--criteria", "correct", "--rule", "--errors", "--trace-name", "chat",
			"--sample", "0.5", "--max-items", "9", "--json"),
	)
	since := live.Rule.Filter.Since
	testkit.Equal(t, "the result",
		testkit.Must(time.Parse(time.RFC3339, since))(t).Before(queue.CreatedAt.Truncate(time.Second)), false)
	testkit.Equal(
		t, "the result",
		live.Rule,
		&domain.QueueRule{
			Filter:   domain.Filter{Since: since, Errors: true, Name: "chat"},
			Sample:   new(0.5),
			MaxItems: new(9),
		},
	)
	testkit.Contains(t,
		s.lead.fail("queues", "create", "None", "--criteria", "correct", "--rule", "--max-items", "0"), "1 or more")
}

func TestAgreementShowsTheAPIsFigures(t *testing.T) {
	s := newSite(t)
	a := s.addUser("Reviewer A", "reviewer")
	b := s.addUser("Reviewer B", "reviewer")
	judge := s.addUser("Lenient", "evaluator")
	for trace := uint64(1); trace <= 6; trace++ {
		s.send(testkit.Chat(trace, "Hello", "Hi"))
		s.score(a, trace, "correct", domain.Bool(trace <= 3))
		s.score(b, trace, "correct", domain.Bool(trace <= 4))
		s.score(judge, trace, "correct", domain.Bool(true))
	}
	figures := testkit.Must(
		s.api.Agreement(t.Context(), domain.AuditQuery{AuditScope: domain.AuditScope{Name: "correct"}}),
	)(t)
	shown := strings.Join(strings.Fields(s.lead.run("agreement", "correct")), " ")
	testkit.Contains(t, shown, fmt.Sprintf("Alpha %.3f", *figures.Alpha), "12 ratings on 6 items",
		"Reviewer A Reviewer B 6 83.3% 0.667", "Lenient", "kappa 0.000", "false 2 0 0.0% (0.0% to 79.3%) n/a")
	testkit.Contains(t, s.lead.run("agreement", "correct", "--errors"), "Alpha n/a")
	testkit.Equal(t, "the result",
		decode[any](t, overHTTP(t, s.lead).call("get_agreement", arguments{"name": "correct"})),
		s.data("/api/audit/agreement?name=correct"))
}

func TestExportWritesWhatTheAPIStreams(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	s.send(testkit.Chat(2, "Hello", "Hi"))
	s.score(s.lead, 1, "sentiment", domain.Number(-1))
	streamed := func(query string) string {
		return string(testkit.Must(s.Try(http.MethodGet, "/api/export?"+query, s.LeadKey, nil))(t).Body)
	}
	testkit.Equal(t, "the result", s.lead.run("export"), streamed(""))
	testkit.Equal(t, "the result", s.lead.run("export", "--format", "csv", "--errors"),
		streamed("format=csv&errors=true"))
	s.lead.run("export", "-o", "scores.CSV", "--name", "sentiment")
	testkit.Equal(t, "the result", s.lead.read("scores.CSV"), streamed("format=csv&name=sentiment"))
	testkit.Contains(t, s.lead.read("scores.CSV"), ",-1,")
	testkit.Contains(t, s.lead.fail("export", "--format", "xml"), "jsonl, csv")
}

func TestACutOffExportLeavesNoFile(t *testing.T) {
	s := newSite(t)
	started := make(chan struct{})
	failing := s.behind(func(w http.ResponseWriter, r *http.Request) bool {
		_, _ = io.WriteString(w, "{\"trace_id\":\"first\"}\n{\"trace")
		_ = http.NewResponseController(w).Flush()
		if r.URL.Query().Has("errors") {
			close(started)
			<-r.Context().Done()
		}
		if !r.URL.Query().Has("disputed") { // which ends properly, but in the middle of a row
			panic(http.ErrAbortHandler)
		}
		return true
	})
	failing.write("old.jsonl", []byte("last week's"))
	testkit.Contains(t, failing.fail("export"), "cut off")
	testkit.Contains(t, failing.fail("export", "-o", "new.jsonl"), "cut off", "new.jsonl was not written")
	failing.fail("export", "-o", "old.jsonl")
	testkit.Contains(t, failing.fail("export", "--disputed", "-o", "old.jsonl"), "cut off")

	interrupted := failing.start("export", "--errors", "-o", "new.jsonl")
	<-started
	testkit.Check(t, interrupted.Process.Signal(syscall.SIGINT))
	testkit.Equal(t, "the result", interrupted.Status(), 130)
	testkit.Equal(t, "the result", testkit.Must(filepath.Glob(filepath.Join(failing.home, "*")))(t),
		[]string{filepath.Join(failing.home, "old.jsonl")})
	testkit.Equal(t, "the result", failing.read("old.jsonl"), "last week's")
}

func TestExportWritesThroughALinkAndIntoAPipe(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	testkit.Check(t, os.Symlink(s.lead.write("target.jsonl", nil), filepath.Join(s.lead.home, "link.jsonl")))
	s.lead.run("export", "-o", "link.jsonl")
	testkit.Contains(t, s.lead.read("target.jsonl"), testkit.TraceID(1))

	testkit.Check(t, syscall.Mkfifo(filepath.Join(s.lead.home, "pipe"), 0o600))
	export := s.lead.start("export", "-o", "pipe")
	testkit.Contains(t, s.lead.read("pipe"), testkit.TraceID(1))
	export.Succeed()
}
