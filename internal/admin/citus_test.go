//go:build citus

package admin_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"divergent/internal/access"
	"divergent/internal/client"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/writer"
	"divergent/internal/integrity"
	"divergent/internal/server"
	"divergent/internal/store"
	. "divergent/internal/testkit"
	"divergent/internal/testkit/apitest"
	"divergent/internal/traces"
	"divergent/internal/traces/wordindex"
)

func serve(t *testing.T, location string) (*store.Store, Site) {
	data := Must(store.Open(ctx, location, store.Options{}))(t)
	site := httptest.NewServer(server.Handler(data, server.Options{SessionSecret: apitest.SessionSecret}))
	t.Cleanup(func() {
		site.Close()
		Check(t, data.Close())
	})
	return data, NewSite(site.URL)
}

func connect(t *testing.T, location string) *pgx.Conn {
	conn := Must(pgx.Connect(ctx, location))(t)
	t.Cleanup(func() { _ = conn.Close(ctx) })
	return conn
}

func number(t *testing.T, conn *pgx.Conn, query string, args ...any) (value int) {
	t.Helper()
	Check(t, conn.QueryRow(ctx, query, args...).Scan(&value))
	return value
}

func mustBeSound(t *testing.T, location string) {
	Check(t, integrity.Check(ctx, location, func(fault string) { t.Error(fault) }))
}

// spansOf makes a trace that has a word of its own. Every third is too large to be packed, and has a piece.
func spansOf(trace uint64) []Span {
	spans := []Span{Chat(trace, fmt.Sprintf("word%dx", trace), "answer")}
	if trace%3 != 0 {
		return spans
	}
	random := rand.New(rand.NewPCG(trace%15, 1))
	var large []byte
	for len(large) < 100_000 {
		large = fmt.Appendf(large, "%x", random.Uint64())
	}
	for id := range uint64(70) {
		spans = append(spans, Span{Trace: trace, ID: id + 2, Parent: 1})
	}
	spans[1].Attributes = Attributes{"input.value": string(large)}
	spans[2].Attributes = spans[1].Attributes
	return spans
}

// checkTrace searches for a trace and reads it. It may have been deleted, if that is allowed, but never in part.
func checkTrace(lead *client.Client, trace uint64, mayBeGone bool) error {
	found, err := lead.Traces(ctx, domain.TraceQuery{Filter: domain.Filter{Q: fmt.Sprintf("word%dx", trace)}})
	if err != nil {
		return err
	}
	detail, err := lead.WholeTrace(ctx, TraceID(trace))
	var span domain.Span
	if err == nil && len(detail.Spans) > 1 {
		span, err = lead.Span(ctx, TraceID(trace), SpanID(3))
	}
	if mayBeGone && domain.HasCode(err, domain.NotFound) {
		return nil
	}
	if err == nil &&
		(len(found.Traces) != 1 || len(detail.Spans) != len(spansOf(trace)) || detail.Damaged || span.Damaged) {
		return fmt.Errorf("trace %d was found %d times, with %d spans", trace, len(found.Traces), len(detail.Spans))
	}
	return err
}

func TestShardingAFullDatabaseWhileItServes(t *testing.T) {
	location := NewCitusSchema(t)
	data, site := serve(t, location)
	key := Must(access.Service{Store: data}.CreateKeyInOrg(ctx, "default",
		domain.NewKey{Name: "Lead", Kind: domain.Person, Scopes: domain.ToAdminister}))(t).Secret
	// As a table changes over, a call may be told to try again.
	retrying := func(call func() error) {
		Eventually(t, "a call succeeds", func() bool {
			err := call()
			if !domain.HasCode(err, domain.Unavailable) {
				Check(t, err)
			}
			return err == nil
		})
	}
	send := func(trace uint64) {
		Eventually(t, "spans are stored", func() bool {
			status := Must(site.Export(key, Request(spansOf(trace)...)))(t).Status
			Equal(t, "stored, or to be sent again", status == 200 || status == 503, true)
			return status == 200
		})
	}
	var sent uint64
	sendNext := func() {
		sent++
		send(sent)
		Eventually(t, "words are sealed", func() bool { return wordindex.Keeper{Store: data}.SealAll(ctx) == nil })
		retrying(func() error { return checkTrace(site.Client(key), sent, false) })
	}
	for range 30 {
		sendNext()
	}
	ended := make(chan error, 1)
	go func() {
		_, err := shard(location)
		ended <- err
	}()
	for len(ended) == 0 {
		sendNext()
		send(3_000_000 * sent)
		retrying(func() error {
			_, err := site.Client(key).DeleteTrace(ctx, TraceID(3_000_000*sent))
			return err
		})
	}
	Check(t, <-ended)

	for _, line := range Must(shard(location))(t) {
		Contains(t, line, "is already sharded")
	}
	for trace := range sent {
		Check(t, checkTrace(site.Client(key), trace+1, false))
	}
	mustBeSound(t, location)
	conn := connect(t, location)
	for _, table := range []string{"span_blocks", "span_outlines", "spans", "word_pages", "pieces", "piece_uses"} {
		Equal(t, table+": bytes left on the coordinator", number(t, conn, `SELECT pg_relation_size($1::text)`, table), 0)
		workers := number(t, conn, `SELECT count(DISTINCT (nodename, nodeport)) FROM citus_shards
			WHERE table_name = $1::text::regclass`, table)
		Equal(t, table+" is on several workers", workers > 1, true)
	}
}

func TestOpeningATraceAsksOneWorker(t *testing.T) {
	w := apitest.NewWorld(t, PostgreSQL)
	w.SendSpans(slices.Concat(spansOf(1), spansOf(3))...)

	// The coordinator's notices of what it asks of whom pass through a proxy, which can't read them under TLS.
	for _, trace := range []uint64{1, 3} {
		proxy := Must(AtDistance(w.Location+"&citus.log_remote_commands=on&sslmode=disable", 0))(t)
		defer proxy.Close()
		data := Must(store.Open(ctx, proxy.URL, store.Options{}))(t)
		defer data.Close()
		answers := proxy.Record()
		lead := store.Server(Must(data.Projects(ctx))(t)[0])
		service := traces.Service{Store: data}
		Must(service.Trace(ctx, lead, TraceID(trace), domain.SpanQuery{Limit: 200}))(t)
		Must(service.Span(ctx, lead, TraceID(trace), SpanID(1), domain.ContentQuery{}))(t)
		asked := regexp.MustCompile(`on server \S+`).FindAllString(answers.String(), -1)
		Equal(t, "workers asked", len(slices.Compact(asked)), 1)
	}
}

func TestReadsAreWholeWhileTracesAreDeletedAndSegmentsMerged(t *testing.T) {
	w := apitest.NewWorld(t, PostgreSQL)
	var newest atomic.Uint64
	var isOver atomic.Bool
	var readers errgroup.Group
	w.SendSpans(spansOf(newest.Add(1))...)
	for range 3 {
		readers.Go(func() (err error) {
			for err == nil && !isOver.Load() {
				err = checkTrace(w.Lead.Client, newest.Load(), true)
			}
			return err
		})
	}
	for trace := uint64(2); trace < 25; trace++ {
		w.SendSpans(spansOf(trace)...)
		newest.Store(trace)
		w.Pass(0)
		if trace%4 != 0 {
			Must(w.Lead.DeleteTrace(ctx, TraceID(trace)))(t)
		}
	}
	isOver.Store(true)
	Check(t, readers.Wait())
	Check(t, w.Store.DB.Health(ctx))
}

func TestAReadThatADeletionOvertakesStartsAgain(t *testing.T) {
	w := apitest.NewWorld(t, PostgreSQL)
	for _, trace := range []uint64{1, 3} {
		w.SendSpans(spansOf(trace)...)
		runs := 0
		_, err := store.Read(ctx, w.Store, store.Server(1), func(tx *store.Tx) ([]traces.SpanRow, error) {
			runs++
			row, err := traces.Find(tx, TraceID(trace))
			if err != nil {
				return nil, err
			}
			Must(w.Lead.DeleteTrace(ctx, TraceID(trace)))(t)
			return traces.SpansOf(tx, row).Rows(), nil
		})
		Equal(t, "runs, and whether it is gone", []any{runs, domain.HasCode(err, domain.NotFound)}, []any{2, true})
	}
}

func TestAReadLeavesOutSpansThatAreNewerThanItsRow(t *testing.T) {
	w := apitest.NewWorld(t, PostgreSQL)
	for _, trace := range []uint64{1, 3} {
		w.SendSpans(spansOf(trace)...)
		rows := Must(store.Read(ctx, w.Store, store.Server(1), func(tx *store.Tx) ([]traces.SpanRow, error) {
			row := Must(traces.Find(tx, TraceID(trace)))(t)
			var more []Span
			for id := range uint64(70) {
				more = append(more, Span{Trace: trace, ID: 1000 + id, Parent: 1})
			}
			w.SendSpans(more...)
			return traces.SpansOf(tx, row).Rows(), nil
		}))(t)
		Equal(t, "spans", len(rows), len(spansOf(trace)))
	}
}

func TestABlockThatIsReallyLostIsDamage(t *testing.T) {
	w := apitest.NewWorld(t, PostgreSQL)
	w.SendSpans(spansOf(3)...)
	Check(t, w.Store.DB.Write(ctx, db.Bulk, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM span_blocks`)
		return nil
	}))
	Equal(t, "damaged", w.Span(3, 1).Damaged, true)
}

func TestAFormat1DatabaseIsUpgradedAndSharded(t *testing.T) {
	archive := Must(zip.OpenReader("../../e2e/operations/testdata/format-1.zip"))(t)
	defer archive.Close()
	var recorded struct{ Key string }
	Check(t, json.Unmarshal(Must(fs.ReadFile(archive, "recording.json"))(t), &recorded))
	location := NewCitusSchema(t)
	schema := Must(url.Parse(location))(t).Query().Get("search_path")
	dump := bytes.ReplaceAll(Must(fs.ReadFile(archive, "postgres"))(t), []byte(" public."), []byte(" "+schema+"."))
	psql := exec.Command("psql", "--quiet", "--set", "ON_ERROR_STOP=1", CitusURL())
	psql.Stdin = bytes.NewReader(dump)
	if output, err := psql.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	spans := number(t, connect(t, location), `SELECT sum(span_count)::bigint FROM traces WHERE org = 1`)

	Must(shard(location))(t)
	data, site := serve(t, location)
	Check(t, (&writer.Service{Store: data}).Reread(ctx))
	lead := site.Client(recorded.Key)
	read := 0
	for _, trace := range Must(lead.Traces(ctx, domain.TraceQuery{Limit: 200}))(t).Traces {
		read += len(Must(lead.WholeTrace(ctx, trace.ID))(t).Spans)
	}
	Equal(t, "spans read", read, spans)
	mustBeSound(t, location)
}

func TestShardNeedsWorkers(t *testing.T) {
	conn := connect(t, CitusURL())
	name := fmt.Sprint("test_alone_", rand.Uint32())
	Must(conn.Exec(ctx, `CREATE DATABASE `+name))(t)
	defer func() { Must(conn.Exec(ctx, `DROP DATABASE `+name+` WITH (FORCE)`))(t) }()
	location := Must(url.Parse(CitusURL()))(t)
	location.Path = name
	Must(connect(t, location.String()).Exec(ctx, `CREATE EXTENSION citus`))(t)
	_, err := shard(location.String())
	Equal(t, fmt.Sprint(err), strings.Contains(fmt.Sprint(err), "has no workers"), true)
}
