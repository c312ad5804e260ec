package apitest_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/block"
	. "divergent/internal/testkit"
)

// tables is the text of every table that has rows, with blocks unpacked.
func (w *world) tables() map[string]string {
	tables := map[string]string{}
	w.inDatabase(func(tx *db.Tx) {
		catalogue := `SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'`
		if tx.Postgres() {
			catalogue = `SELECT table_name::text, column_name::text FROM information_schema.columns WHERE table_schema = 'public'`
		}
		for _, column := range db.All(tx, func(row db.Row) (names [2]string, err error) {
			err = row.Scan(&names[0], &names[1])
			return names, err
		}, catalogue) {
			var text []byte
			for _, value := range db.Column[any](tx, `SELECT `+column[1]+` FROM `+column[0]) {
				if column[1] != "data" {
					text = fmt.Appendf(text, "%s\n", value)
					continue
				}
				for _, record := range Must(block.Decode(value.([]byte)))(w.t) {
					text = fmt.Appendf(text, "%s%s%s\n", record.Data, record.Origin.Resource, record.Origin.Scope)
				}
			}
			if len(text) > 0 {
				tables[column[0]] += string(text)
			}
		}
	})
	return tables
}

// files is all that SQLite has on disk. Closing a descriptor of the main file would
// drop this process's locks on it, which matters only to other processes.
func (w *world) files() (all []byte) {
	if w.engine == SQLite {
		for _, path := range Must(filepath.Glob(w.location + "*"))(w.t) {
			all = append(all, Must(os.ReadFile(path))(w.t)...)
		}
	}
	return all
}

// placesHolding names the tables that hold any of some texts, and "files" if SQLite's do.
func (w *world) placesHolding(texts ...string) (places []string) {
	stored := w.tables()
	stored["files"] = string(w.files())
	for _, place := range slices.Sorted(maps.Keys(stored)) {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(stored[place], text) }) {
			places = append(places, place)
		}
	}
	return places
}

// spreadWord makes a trace with the word in everything that a trace, or what is said of it, can hold.
func (w *world) spreadWord(trace uint64, children int) (queue string) {
	root := Chat(trace, word, word)
	root.Name = word
	root.Error = word
	root.Resource = Attributes{"service.name": word, "deployment.environment": word}
	maps.Copy(root.Attributes, Attributes{"session.id": word, "user.id": word, "gen_ai.request.model": word})
	spans := []Span{root}
	for id := range uint64(children) {
		spans = append(
			spans,
			Span{
				Trace:      trace,
				ID:         id + 2,
				Parent:     1 << 40,
				Name:       word,
				Attributes: Attributes{"gen_ai.usage.input_tokens": 1},
			},
		)
	}
	w.send(spans...)
	w.sendLogs(logRecord{trace, 1, "gen_ai.user.message", word}, logRecord{trace, 1 << 41, "gen_ai.user.message", word})
	id := TraceID(trace)
	judgement := domain.Judgement{Name: "correct", Value: domain.Bool(false), Comment: word}
	Must(w.lead.DeleteScore(ctx, id, Must(w.lead.SetScore(ctx, id, judgement))(w.t).ID))(w.t)
	Must(w.lead.SetRuling(ctx, id, judgement))(w.t)
	Must(w.lead.SetCorrection(ctx, id, domain.NewCorrection{Text: word}))(w.t)
	queue = w.queue(domain.QueueChange{}, id)
	item := w.claim(w.lead, queue)
	Must(w.lead.Flag(ctx, queue, item.ID, word))(w.t)
	Must(w.lead.Reopen(ctx, queue, item.ID, domain.Reason{Reason: word}))(w.t)
	Must(
		w.lead.Submit(
			ctx,
			queue,
			item.ID,
			domain.Review{Scores: []domain.Answer{{Name: "correct", Value: judgement.Value, Comment: word}}},
		),
	)(
		w.t,
	)
	return queue
}

func TestDeletionAndExpiryLeaveNothingBehind(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		for trace, children := range []int{3, 2500, 3, 2500} { // a large trace goes in batches
			queue := w.spreadWord(uint64(trace+1), children)
			contains(
				t,
				strings.Join(w.placesHolding(word), " "),
				"corrections",
				"history",
				"queue_work",
				"score_changes",
				"span_blocks",
				"span_logs",
				"spans",
				"traces",
			)
			var blocks [][]byte
			w.inDatabase(func(tx *db.Tx) { blocks = db.Column[[]byte](tx, `SELECT data FROM span_blocks`) })
			if trace < 2 {
				Must(w.lead.DeleteTrace(ctx, TraceID(uint64(trace+1))))(t)
			} else {
				Must(w.lead.DeleteQueue(ctx, queue))(t)
				w.pass(retention)
			}
			w.pass(0)
			equal(t, "places with its text", w.placesHolding(word), nil)
			equal(t, "its block in the files", bytes.Contains(w.files(), blocks[0][:100]), false)
			equal(t, "search", w.list(w.lead, domain.Filter{Q: word}), nil)
		}
		w.sendLogs(logRecord{9, 1, "gen_ai.user.message", word}) // of a trace that never comes
		w.pass(feedRetention)
		equal(t, "tables with rows", slices.Sorted(maps.Keys(w.tables())),
			[]string{"api_keys", "arrival_clocks", "history", "orgs", "queue_reviewers", "queues", "schema_version"})
	})
}

// As pages split and merge, SQLite moves rows about, and could leave copies in the gaps.
func TestDeletedTextIsNotLeftAmongOtherRows(t *testing.T) {
	t.Parallel()
	w := newWorld(t, SQLite)
	random := rand.New(rand.NewPCG(1, 2))
	const traces = 300
	text := func(trace int) string { return strings.Repeat(fmt.Sprintf("text%dend ", trace), 1+random.IntN(40)) }
	w.chats(1, traces)
	for _, trace := range random.Perm(traces) {
		span := Chat(uint64(trace+1), text(trace), text(trace))
		span.ID = 2
		span.Start = -time.Second
		span.Name = text(trace)
		w.send(span)
		Must(
			w.lead.SetScore(
				ctx,
				TraceID(uint64(trace+1)),
				domain.Judgement{Name: "a", Value: domain.Number(1), Comment: text(trace)},
			),
		)(
			t,
		)
	}
	for _, trace := range random.Perm(traces)[:traces/2] {
		Must(w.lead.DeleteTrace(ctx, TraceID(uint64(trace+1))))(t)
		w.pass(0)
		if bytes.Contains(w.files(), fmt.Appendf(nil, "text%dend", trace)) {
			t.Errorf("trace %d's text is still in the files", trace)
		}
	}
	w.inDatabase(func(tx *db.Tx) {
		equal(t, "integrity", db.Column[string](tx, `PRAGMA integrity_check`), []string{"ok"})
	})
}

func TestExpiryGoesByWhenATraceWasReceived(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		w.chats(1, 1)
		equal(t, "expires_at", w.trace(1).Trace.ExpiresAt, new(Epoch.Add(retention)))
		w.pass(retention - time.Second)
		w.send(Span{Trace: 1, ID: 2, Parent: 1}, Chat(2, "a", "b"))
		equal(t, "just before", w.list(w.lead, domain.Filter{}), traceIDs(2, 1))
		w.pass(time.Second)
		equal(t, "on time", w.list(w.lead, domain.Filter{}), traceIDs(2))
		w.chats(1, 1)
		equal(t, "sent again", w.trace(1).Trace.SpanCount, 1)
	})
}

func TestExpiryLetsTheFileStopGrowing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, SQLite)
	random := rand.New(rand.NewPCG(3, 4))
	var sizes []int
	for round := range uint64(8) {
		var spans []Span
		for trace := range uint64(300) {
			var prose []byte
			for range 200 {
				prose = fmt.Appendf(prose, "%x ", random.Uint32())
			}
			spans = append(spans, Chat(round*300+trace+1, string(prose), "b"))
		}
		w.send(spans...)
		w.pass(retention/2 + time.Second)
		sizes = append(sizes, len(w.files()))
	}
	if sizes[7] > sizes[3]*5/4 {
		t.Fatalf("the files keep growing: %v", sizes)
	}
}
