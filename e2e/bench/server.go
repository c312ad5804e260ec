package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	_ "modernc.org/sqlite" // for checkpoints

	"divergent/e2e/bench/workload"
	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// server is a `div serve` on a database of its own.
type server struct {
	*process
	*bench
	engine   testkit.Engine
	database string
	key      string // a lead's
	api      *client.Client
}

func (b *bench) serve(engine testkit.Engine, flags ...string) *server {
	dir := b.newDir()
	database := filepath.Join(dir, "divergent.db")
	if engine == testkit.PostgreSQL {
		database = b.newPostgresDatabase()
	}
	return b.serveOn(engine, database, dir, b.newLead(database), flags...)
}

// newLead makes the database if it is new, and returns a key.
func (b *bench) newLead(database string) string {
	command := b.command(b.dir, b.div, "admin", "create-key", "--db", database, "--name", "Lead", "--scopes", "admin")
	return strings.TrimSpace(string(outputOf(command)))
}

func (b *bench) newPostgresDatabase() string {
	return must(once(b, b.startPostgres, "postgres").NewDatabase(b.ctx))
}

func (b *bench) serveOn(engine testkit.Engine, database, dir, key string, flags ...string) *server {
	addr := freeAddr()
	s := &server{bench: b, engine: engine, database: database, key: key}
	s.process = b.start(b.command(dir, b.div, append([]string{"serve", "--db", s.database, "--addr", addr}, flags...)...),
		addr, "/healthz")
	s.api = s.Client(s.key)
	return s
}

// startPostgres leaves the settings at their defaults, synced commits among them.
func (b *bench) startPostgres() *testkit.Postgres {
	postgres := must(testkit.StartPostgres())
	b.atEnd(postgres.Close)
	return postgres
}

// stored is the database's size: with its log on SQLite, without it on PostgreSQL.
func (s *server) stored() (total byteSize) {
	if s.engine == testkit.SQLite {
		return diskUsage(s.process.dir) - s.reserve()
	}
	conn := must(pgx.Connect(s.ctx, s.database))
	defer conn.Close(s.ctx)
	check(conn.QueryRow(s.ctx, `SELECT pg_database_size(current_database())`).Scan((*int64)(&total)))
	return total
}

// reserve is the size of the file that the server keeps for a full disk, whatever is stored.
func (s *server) reserve() byteSize { return diskUsage(s.database + "-reserve") }

// checkpoint moves SQLite's log into the database, as stopping the server would.
func (s *server) checkpoint() {
	database := must(sql.Open("sqlite", s.database))
	defer database.Close()
	s.waitUntil("the log is empty", func() bool {
		var busy, logged, moved int
		err := database.QueryRowContext(s.ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &logged, &moved)
		check(err)
		return busy == 0
	})
}

// take measures the server as it takes some traffic, and lists what it then holds.
func (s *server) take(t *traffic) (load, []listing) {
	l := s.measureLoad("div, "+string(s.engine), s.process, t, func() {
		t.post(s.URL+"/v1/traces", s.key, t.senders)
		// An answer means that the spans can be read and searched, so there is nothing to wait for.
		found := s.get("/api/traces?" + url.Values{"q": {t.last.Topic}, "user": {t.last.User}}.Encode())
		expect(bytes.Contains(found, []byte(t.last.ID.String())), "a search didn't find the last trace sent")
	})
	if s.engine == testkit.SQLite {
		s.checkpoint()
		l.reserve = s.reserve()
	}
	l.diskUsed = s.stored()
	return l, s.listAll(t.spans)
}

func (s *server) get(path string) []byte { return call(s.Site, http.MethodGet, path, s.key, nil) }

func (s *server) addKey(name, role string) string {
	preset, _ := domain.RoleNamed(role)
	return must(s.api.CreateKey(s.ctx, domain.NewKey{Name: name, Kind: preset.Kind, Scopes: preset.Scopes})).Secret
}

// ingest times a spool. An export is readable once it is answered, which listAll confirms at once.
func (s *server) ingest(from *spool) time.Duration {
	took := timed(func() { from.sendAll(s.senders, func(body []byte) { from.send(s.Site, s.key, body) }) })
	s.listAll(from.spans)
	return took
}

type listing struct {
	id         string
	receivedAt time.Time
}

// listAll lists every trace, newest first, and fails unless they hold this many spans.
func (s *server) listAll(spans int) (listed []listing) {
	found := 0
	for query := (domain.TraceQuery{Limit: 200}); ; {
		page := must(s.api.Traces(s.ctx, query))
		for _, trace := range page.Traces {
			listed = append(listed, listing{trace.ID, trace.ReceivedAt})
			found += trace.SpanCount
		}
		query.Before = domain.OrZero(page.Older)
		if query.Before == "" {
			expect(found == spans, "%d spans were sent, and %d can be read", spans, found)
			return listed
		}
	}
}

// dataset is a server that holds the main workload.
type dataset struct {
	*server
	sent        *catalogue
	load        load
	newestFirst []listing
}

func (b *bench) loaded(engine testkit.Engine, spans int) *dataset {
	return once(b, func() *dataset {
		d := &dataset{server: b.serve(engine), sent: b.catalogue(spans)}
		d.load, d.newestFirst = d.take(b.traffic(whole, spans))
		return d
	}, "loaded", engine, spans)
}

func authorName(author int) string {
	if author == workload.Machine {
		return "judge"
	}
	return fmt.Sprint("person-", author)
}

// scored is loaded, with the workload's scores set through the API.
func (b *bench) scored(engine testkit.Engine, spans int) *dataset {
	return once(b, func() *dataset {
		d := b.loaded(engine, spans)
		log.Printf("scoring %s traces on %s", show(len(d.sent.all)), engine)
		authors := make([]*client.Client, workload.People+1)
		for author := range workload.People {
			authors[author] = d.Client(d.addKey(authorName(author), "Reviewer"))
		}
		authors[workload.Machine] = d.Client(d.addKey(authorName(workload.Machine), "Evaluator"))
		given := make([][]domain.NewScore, len(authors))
		for _, t := range d.sent.all {
			for _, score := range t.scores {
				given[score.Author] = append(given[score.Author], domain.NewScore{TraceID: t.id, Judgement: score.Judgement})
			}
		}
		share(b.senders, len(authors), func(_, author int) {
			for scores := range slices.Chunk(given[author], domain.MaxScoresPerCall) {
				must(authors[author].SetScores(b.ctx, scores))
			}
		})
		b.settle(d.process) // it indexes the comments in the background
		return d
	}, "scored", engine, spans)
}
