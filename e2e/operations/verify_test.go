package operations_test

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"divergent/internal/client"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// replica is a copy of a project's scores, kept from the feed alone.
type replica struct {
	changes []domain.Change
	seq     int64
}

func (r *replica) catchUp(api *client.Client) error {
	for {
		page, err := api.Changes(context.Background(), domain.ChangeQuery{After: r.seq, Limit: 1000})
		if err != nil || len(page.Changes) == 0 {
			return err
		}
		for _, change := range page.Changes {
			if change.Seq != r.seq+1 {
				return fmt.Errorf("the feed went from seq %d to %d", r.seq, change.Seq)
			}
			r.changes = append(r.changes, change)
			r.seq = change.Seq
		}
	}
}

func (r *replica) scores() map[string]domain.Score {
	scores := testkit.ScoreCopy{}
	for _, change := range r.changes {
		scores.Apply(change)
	}
	return scores
}

// mustAgree reads the rest of the feed, and compares the copy with the stored scores.
func (r *replica) mustAgree(t *testing.T, api *client.Client) {
	t.Helper()
	testkit.Check(t, r.catchUp(api))
	if copied, stored := r.scores(), allScores(t, api); !reflect.DeepEqual(copied, stored) {
		t.Errorf("the feed gives %d scores that are not the %d stored", len(copied), len(stored))
	}
}

func allScores(t *testing.T, api *client.Client) map[string]domain.Score {
	scores := map[string]domain.Score{}
	for query := (domain.ScoreQuery{Limit: 200}); ; {
		page := testkit.Must(api.Scores(t.Context(), query))(t)
		for _, score := range page.Scores {
			scores[score.ID] = score
		}
		query.After = domain.OrZero(page.Next)
		if query.After == "" {
			return scores
		}
	}
}

func allTraces(t *testing.T, api *client.Client, filter domain.Filter) map[string]domain.ListedTrace {
	traces := map[string]domain.ListedTrace{}
	for query := (domain.TraceQuery{Filter: filter, Limit: 200, Scores: true}); ; {
		page := testkit.Must(api.Traces(t.Context(), query))(t)
		for _, trace := range page.Traces {
			traces[trace.ID] = trace
		}
		query.Before = domain.OrZero(page.Older)
		if query.Before == "" {
			return traces
		}
	}
}

// mustBeWhole checks a trace that spansOf made: its totals, its rows and its content.
func mustBeWhole(t *testing.T, api *client.Client, id string) {
	t.Helper()
	detail := testkit.Must(api.WholeTrace(t.Context(), id))(t)
	if trace := detail.Trace; trace.Name != "agent" || trace.SpanCount != spansPerTrace ||
		len(detail.Spans) != spansPerTrace ||
		trace.ErrorCount != 1 ||
		trace.InputTokens != (spansPerTrace-1)*tokensPerCall {
		t.Fatalf("a trace is half-written: %+v", detail)
	}
	if span := testkit.Must(api.Span(t.Context(), id, testkit.SpanID(2)))(t); span.Input == nil || span.Output == nil {
		t.Fatalf("trace %s has a span without its content", id)
	}
}

// mustHold checks that each trace is at least at its stage in floor. It may be one
// past its stage in ceiling, since a call can take effect without being answered.
func mustHold(t *testing.T, api *client.Client, floor, ceiling ledger) {
	t.Helper()
	stored := allTraces(t, api, domain.Filter{})
	if found := allTraces(t, api, domain.Filter{Q: confidential, Errors: true}); len(found) != len(stored) {
		t.Errorf("a search finds %d of %d traces", len(found), len(stored))
	}
	for number, last := range ceiling {
		trace, exists := stored[testkit.TraceID(number)]
		scores := map[string]float64{}
		for _, score := range trace.Scores {
			scores[score.Name] = score.Value.Number
		}
		explained := false
		for stage := floor[number]; stage <= min(last+1, deleted); stage++ {
			want, shouldExist := scoresAt[stage]
			explained = explained || (exists == shouldExist && maps.Equal(scores, want))
		}
		if !explained {
			t.Fatalf("trace %d was acknowledged at stage %d; it exists: %t, with scores %v", number, floor[number],
				exists, scores)
		}
		if exists {
			mustBeWhole(t, api, trace.ID)
		}
	}
	new(replica).mustAgree(t, api)
}

// finishAndVerify stops the load, and checks all that it was told.
func (l *load) finishAndVerify() {
	l.t.Helper()
	l.awaitProgress()
	l.stop()
	mustHold(l.t, l.api, l.stages, l.stages)
	l.follower.mustAgree(l.t, l.api)
	l.t.Logf("checked %d traces and %d changes; %d calls failed", len(l.stages), l.follower.seq, l.refused.Load())
}

// mustBeSound looks for damage that the API wouldn't show, in a database that no server has open.
func mustBeSound(t *testing.T, database string) {
	t.Helper()
	if !db.IsPostgres(database) {
		if verdict := column[string](t, database, `PRAGMA integrity_check`); verdict[0] != "ok" {
			t.Errorf("the file is damaged: %v", verdict)
		}
	}
	for _, table := range []string{"spans", "span_blocks", "piece_uses", "scores"} {
		strays := column[int](t, database, `SELECT count(*) FROM `+table+` s WHERE NOT EXISTS (SELECT 1 FROM traces WHERE project = s.project AND trace = s.trace)
			AND NOT EXISTS (SELECT 1 FROM purges WHERE project = s.project AND trace = s.trace)`)[0]
		if strays > 0 {
			t.Errorf("%d rows of %s belong to no trace", strays, table)
		}
	}
	const unusedPieces = `SELECT count(*) FROM pieces p
		WHERE NOT EXISTS (SELECT 1 FROM piece_uses WHERE project = p.project AND piece = p.piece)`
	testkit.Equal(t, "pieces that nothing uses", column[int](t, database, unusedPieces)[0], 0)
}

var anyKey = regexp.MustCompile(domain.KeyPrefix + `[a-z2-7]{26}`)

// mustKeepSecrets checks what a server wrote, apart from the one time that it shows its first key.
func mustKeepSecrets(t *testing.T, server *testkit.Process) {
	t.Helper()
	if logged := strings.Replace(
		server.Output.String(),
		server.LeadKey,
		"",
		1,
	); anyKey.MatchString(logged) ||
		strings.Contains(logged, confidential) {
		t.Error("the log holds a key or a trace's content")
	}
}
