package main

import (
	"fmt"
	"log"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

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
	addr := freeAddr()
	s := &server{bench: b, engine: engine, database: filepath.Join(dir, "divergent.db")}
	if engine == testkit.PostgreSQL {
		s.database = must(once(b, b.startPostgres, "postgres").NewDatabase(b.ctx))
	}
	key := outputOf(
		b.command(dir, b.div, "admin", "create-key", "--db", s.database, "--name", "Lead", "--scopes", "admin"),
	)
	s.process = b.start(b.command(dir, b.div, append([]string{"serve", "--db", s.database, "--addr", addr}, flags...)...),
		addr, "/healthz")
	s.key = strings.TrimSpace(string(key))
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
		return s.disk()
	}
	conn := must(pgx.Connect(s.ctx, s.database))
	defer conn.Close(s.ctx)
	check(conn.QueryRow(s.ctx, `SELECT pg_database_size(current_database())`).Scan((*int64)(&total)))
	return total
}

func (s *server) get(path string) []byte { return call(s.Site, http.MethodGet, path, s.key, nil) }

func (s *server) addKey(name, role string) string {
	preset, _ := domain.RoleNamed(role)
	return must(s.api.CreateKey(s.ctx, domain.NewKey{Name: name, Kind: preset.Kind, Scopes: preset.Scopes})).Secret
}

// ingest times a spool. An export is readable once it is answered, which listAll confirms at once.
func (s *server) ingest(from *spool) (took time.Duration, listed []listing) {
	took = timed(func() { from.sendAll(s.senders, func(body []byte) { from.send(s.Site, s.key, body) }) })
	return took, s.listAll(from.spans)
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

// load is what taking the main workload cost a product.
type load struct {
	product            string
	spans              int
	took               time.Duration
	idle, peak         byteSize
	received, diskUsed byteSize
}

func (l load) rate() int { return perSecond(l.spans, l.took) }

// dataset is a server that holds the main workload.
type dataset struct {
	*server
	sent        *catalogue
	load        load
	newestFirst []listing
}

func (b *bench) loaded(engine testkit.Engine, spans int) *dataset {
	return once(b, func() *dataset {
		log.Printf("loading %s spans into %s", show(spans), engine)
		spool := b.agentSpool(spans)
		d := &dataset{
			server: b.serve(engine),
			sent:   b.catalogue(spans),
			load:   load{product: "div, " + string(engine), spans: spool.spans, received: spool.bytes},
		}
		d.load.idle, _ = d.memory()
		d.load.took, d.newestFirst = d.ingest(spool)
		_, d.load.peak = d.memory()
		d.load.diskUsed = d.stored()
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
		share(b.senders, len(d.sent.all), func(_, number int) {
			for _, score := range d.sent.all[number].scores {
				must(authors[score.Author].SetScore(b.ctx, d.sent.all[number].id, score.Judgement))
			}
		})
		return d
	}, "scored", engine, spans)
}
