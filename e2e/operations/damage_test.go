package operations_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// The second of three turns is the one that gets damaged.
var damagedID = testkit.TraceID(2)

const damagedBlock = `FROM span_blocks WHERE trace = (SELECT trace FROM traces ORDER BY trace LIMIT 1 OFFSET 1)`

// withThreeTurns leaves a stopped server's database, with a session of three turns that are all in a queue.
func withThreeTurns(t *testing.T, engine testkit.Engine) (database, key, queue string) {
	database = testkit.NewDatabase(t, engine)
	server := testkit.Serve(t, database)
	for trace := uint64(1); trace <= 3; trace++ {
		turn := testkit.Chat(trace, fmt.Sprint("question ", trace), fmt.Sprint("answer ", trace))
		turn.Attributes["session.id"] = "chat"
		turn.Attributes["noise"] = noise(trace, 20_000) // so that its block has pages of its own
		server.Send(t, server.LeadKey, turn)
	}
	change := domain.QueueChange{Name: new("Review"), Criteria: &[]string{"verdict"}}
	queue = testkit.Must(server.Lead().CreateQueue(t.Context(), change))(t).ID
	for _, id := range []string{damagedID, testkit.TraceID(3)} {
		testkit.Must(server.Lead().AddItems(t.Context(), queue, domain.NewItems{Traces: []string{id}}))(t)
	}
	server.Stop()
	return database, server.LeadKey, queue
}

func flipABit(t *testing.T, database string) {
	block := column[[]byte](t, database, `SELECT data `+damagedBlock)[0]
	damaged := bytes.Clone(block)
	damaged[len(block)/2] ^= 1
	withSQL(t, database, func(pool *sql.DB) {
		testkit.Must(pool.Exec(`UPDATE span_blocks SET data = $1 WHERE data = $2`, damaged, block))(t)
	})
}

// zeroAPage zeroes one of the pages in the middle of the block.
func zeroAPage(t *testing.T, database string) {
	block := column[[]byte](t, database, `SELECT data `+damagedBlock)[0]
	file := testkit.Must(os.ReadFile(database))(t)
	at := bytes.Index(file, block[len(block)/2:][:16])
	if at < 0 {
		t.Fatal("the block is not in the file")
	}
	zeroPageAt(t, database, at)
}

const pageBytes = 4096

func zeroPageAt(t *testing.T, database string, at int) {
	file := testkit.Must(os.ReadFile(database))(t)
	clear(file[at-at%pageBytes:][:pageBytes])
	testkit.Check(t, os.WriteFile(database, file, 0o600))
}

func withEachDamage(t *testing.T, test func(t *testing.T, database, key, queue string)) {
	t.Parallel()
	for name, kind := range map[string]struct {
		engine testkit.Engine
		damage func(*testing.T, string)
	}{
		"a bit in sqlite":   {testkit.SQLite, flipABit},
		"a bit in postgres": {testkit.PostgreSQL, flipABit},
		"a page in sqlite":  {testkit.SQLite, zeroAPage},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database, key, queue := withThreeTurns(t, kind.engine)
			testkit.Contains(t, div(t, "admin", "check", "--db", database).mustSucceed(t).stdout, "No damage")
			kind.damage(t, database)
			test(t, database, key, queue)
		})
	}
}

func TestCheckAndBackupNameADamagedTrace(t *testing.T) {
	withEachDamage(t, func(t *testing.T, database, _, _ string) {
		checked := div(t, "admin", "check", "--db", database)
		testkit.Equal(t, "check failed", checked.failed, true)
		testkit.Contains(t, checked.stdout, damagedID)
		testkit.Lacks(t, checked.stdout, testkit.TraceID(1), testkit.TraceID(3))
		if strings.HasPrefix(database, "postgres") {
			return
		}
		backup := filepath.Join(t.TempDir(), "backup.db")
		div(t, "admin", "backup", "--db", database, backup).mustFailWith(t, damagedID)
		testkit.Equal(t, "the files left", testkit.Must(filepath.Glob(backup+"*"))(t), []string{backup + ".damaged"})
	})
}

func TestADamagedTraceStopsNothingElse(t *testing.T) {
	withEachDamage(t, func(t *testing.T, database, key, queue string) {
		server := testkit.Serve(t, database)
		var exported []string
		for line := range bytes.Lines(get(t, server.Site, "/api/export", key).Body) {
			var row domain.ExportRow
			testkit.Check(t, json.Unmarshal(line, &row))
			exported = append(exported, fmt.Sprint("damaged ", row.Damaged, ", with output ", row.Output != nil))
		}
		const whole, damaged = "damaged false, with output true", "damaged true, with output false"
		testkit.Equal(t, "the export", exported, []string{whole, damaged, whole})
		csv := string(get(t, server.Site, "/api/export?format=csv", key).Body)
		testkit.Contains(t, csv, "answer 1", "damaged", "answer 3")
		testkit.Contains(t, server.Output.String(), "trace="+damagedID)

		cookie := server.SignIn(t, key)
		for path, texts := range map[string][]string{
			"/sessions?id=chat":            {"answer 1", "is damaged", "answer 3"},
			"/queues/" + queue + "/review": {"is damaged", "Skip"},
			"/traces/" + damagedID:         {"is damaged", "Delete"},
		} {
			page := get(t, server.Site, path, "", "Cookie", cookie)
			testkit.Equal(t, "the status of "+path, page.Status, http.StatusOK)
			testkit.Contains(t, string(page.Body), texts...)
		}

		lead := server.Client(key)
		server.Send(t, key, testkit.Span{Trace: 2, ID: 2, Parent: 1, Name: "late", Error: "timed out"})
		found := testkit.Must(lead.FindInTrace(t.Context(), damagedID, "answer"))(t)
		testkit.Equal(t, "whether Find says that it missed some", found.Damaged, true)
		testkit.Must(lead.DeleteTrace(t.Context(), damagedID))(t)
		testkit.Equal(t, "traces left", len(allTraces(t, lead, domain.Filter{})), 2)
	})
}

func TestExpiryGoesOnPastADamagedPage(t *testing.T) {
	t.Parallel()
	database, key, queue := withThreeTurns(t, testkit.SQLite)
	zeroAPage(t, database)
	server := testkit.Serve(t, database, "--retention", "1s")
	lead := server.Client(key)
	testkit.Must(lead.DeleteQueue(t.Context(), queue))(t)
	server.Send(t, key, spansOf(4)...)
	testkit.Eventually(t, "only the damaged block is left, and the log names it", func() bool {
		blocks := column[int](t, database, `SELECT count(*) FROM span_blocks`)[0]
		named := strings.Contains(server.Output.String(), "trace="+damagedID)
		return blocks == 1 && named && len(allTraces(t, lead, domain.Filter{})) == 0
	})
	mustSay(t, lead.Health(t.Context()), "damaged")
	testkit.Check(t, lead.Ready(t.Context()))
}

// Some of the oldest traces can't even be read, and they are at the front of the line.
func TestExpiryGoesOnPastADamagedPageOfTraces(t *testing.T) {
	t.Parallel()
	database := testkit.NewDatabase(t, testkit.SQLite)
	server := testkit.Serve(t, database)
	const traces = 300
	var spans []testkit.Span
	for trace := range uint64(traces) {
		spans = append(spans, testkit.Chat(trace+1, "question", "answer"))
	}
	server.Send(t, server.LeadKey, spans...)
	server.Stop()
	const firstLeaf = ` FROM dbstat WHERE name = 'traces' AND pagetype = 'leaf' ORDER BY path LIMIT 1`
	page := column[int](t, database, `SELECT pageno`+firstLeaf)[0]
	lost := column[int](t, database, `SELECT ncell`+firstLeaf)[0]
	zeroPageAt(t, database, (page-1)*pageBytes)

	server = testkit.Serve(t, database, "--retention", "1s")
	// SQLite also reads a page's neighbours to rebalance it, so a few more stay.
	testkit.Eventually(t, "most traces have expired", func() bool {
		return column[int](t, database, `SELECT count(*) FROM span_blocks`)[0] < 4*lost
	})
	mustSay(t, server.Client("").Health(t.Context()), "damaged")
}

func TestCompactShrinksTheFileAndLeavesNothingDeleted(t *testing.T) {
	t.Parallel()
	database := testkit.NewDatabase(t, testkit.SQLite)
	server := testkit.Serve(t, database)
	lead := server.Lead()
	// Rows of many sizes in mixed order make SQLite repack pages, which leaves stray copies.
	for step := range uint64(300) {
		trace := step + 1
		word := []string{"zebrafish", "kept"}[trace%2]
		turn := testkit.Chat(trace, word, noise(trace, int(trace*37%400)))
		turn.Attributes["noise"] = noise(trace, 5000)
		server.Send(t, server.LeadKey, turn)
	}
	for step := range uint64(300) {
		trace := step*7%300 + 1
		comment := strings.Repeat([]string{"zebrafish ", "kept "}[trace%2], int(1+trace%40))
		judgement := domain.Judgement{Name: "tone", Value: domain.Number(1), Comment: comment}
		testkit.Must(lead.SetScore(t.Context(), testkit.TraceID(trace), judgement))(t)
	}
	for trace := uint64(2); trace <= 300; trace += 2 {
		testkit.Must(lead.DeleteTrace(t.Context(), testkit.TraceID(trace)))(t)
	}
	before := testkit.Must(os.Stat(database))(t).Size()

	div(t, "admin", "compact", "--db", database).mustSucceed(t)
	file := testkit.Must(os.ReadFile(database))(t)
	log := testkit.Must(os.ReadFile(database + "-wal"))(t)
	testkit.Equal(t, "copies of deleted text", bytes.Count(append(log, file...), []byte("zebrafish")), 0)
	testkit.Equal(t, "the file shrank", int64(len(file)) < before*3/4, true)
	testkit.Equal(t, "traces found", len(allTraces(t, lead, domain.Filter{Q: "kept"})), 150)
	testkit.Check(t, setScore(t, server))
	div(t, "admin", "check", "--db", database).mustSucceed(t)

	missing := filepath.Join(t.TempDir(), "mistyped.db")
	div(t, "admin", "compact", "--db", missing).mustFailWith(t, "no such file")
	div(t, "admin", "check", "--db", missing).mustFailWith(t, "no such file")
}
