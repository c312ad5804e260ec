package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"divergent/e2e/bench/workload"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// The everyday tasks, in the order of a table's columns.
const (
	newest = iota
	withErrors
	byScore
	oneTrace
	setScore
	taskCount
)

var taskNames = []string{"Newest 50", "With errors", "By score", "One trace", "Set a score"}

// The name that timed scores are set under, which no filter looks at.
const timedScore = "timed"

// way is how one interface of one product does the everyday tasks. Each returns the whole reply.
type way struct {
	list     [oneTrace]func() []byte // nil for what it can't do
	within   func(*trace) bool       // for a product that can list only some of its traces
	trace    func(*trace) []byte
	spanID   func(t *trace, index int) string // as its replies write one; hex if nil
	setScore func(t *trace, value float64) []byte
	scoreOf  func(*trace) []byte // reads back what setScore did
}

func isBad(score workload.Score) bool { return score.Value == domain.Category("bad") }

var everydayFilters = [oneTrace]struct {
	filter domain.Filter
	keeps  func(*trace) bool
}{
	newest:     {domain.Filter{}, func(*trace) bool { return true }},
	withErrors: {domain.Filter{Errors: true}, func(t *trace) bool { return t.Failed }},
	byScore: {
		domain.Filter{Score: []string{workload.Verdict + "==bad"}},
		func(t *trace) bool { return t.hasScore(isBad) },
	},
}

// work is how long each everyday task took.
type work [taskCount]timings

func (w work) row(labels ...any) []any {
	for _, task := range w {
		labels = append(labels, task)
	}
	return labels
}

func (b *bench) doWork(sent *catalogue, w way) (took work) {
	for task, list := range w.list {
		if list == nil {
			continue
		}
		b.checkPage(sent, taskNames[task], list(), func(t *trace) bool {
			return everydayFilters[task].keeps(t) && (w.within == nil || w.within(t))
		})
		for range b.turns() {
			record(&took[task], list)
		}
	}
	for i := range b.turns() {
		t := sent.spread(i)
		reply := record(&took[oneTrace], func() []byte { return w.trace(t) })
		for index := range t.Spans {
			id := t.SpanID(index).String()
			if w.spanID != nil {
				id = w.spanID(t, index)
			}
			expect(bytes.Contains(reply, []byte(id)), "trace %s came without its span %s: %.300s", t.id, id, reply)
		}
	}
	for i := 0; i < b.samples() && w.setScore != nil; i++ {
		// A trace and a value that no other interface has used, so that each score is new.
		b.scoresSet++
		t := sent.spread(b.scoresSet)
		value := 1000.25 + float64(b.scoresSet)
		record(&took[setScore], func() []byte { return w.setScore(t, value) })
		expect(bytes.Contains(w.scoreOf(t), fmt.Append(nil, value)), "the score %v is not on trace %s", value, t.id)
	}
	return took
}

// way fills in what all of div's interfaces have in common.
func (d *dataset) way(list func(url.Values) []byte, get func(id string) []byte, set func(id, value string) []byte) way {
	w := way{
		trace:    func(t *trace) []byte { return get(t.id) },
		setScore: func(t *trace, value float64) []byte { return set(t.id, fmt.Sprint(value)) },
		scoreOf:  func(t *trace) []byte { return d.get("/api/scores?trace=" + t.id) },
	}
	for task, everyday := range everydayFilters {
		query := domain.EncodeQuery(everyday.filter)
		w.list[task] = func() []byte { return list(query) }
	}
	return w
}

func (d *dataset) throughREST() way {
	return d.way(
		func(query url.Values) []byte { return d.get("/api/traces?" + query.Encode()) },
		func(id string) []byte { return d.get("/api/traces/" + id) },
		func(id, value string) []byte {
			body := fmt.Appendf(nil, `{"name":%q,"value":%s}`, timedScore, value)
			return call(d.Site, http.MethodPut, "/api/traces/"+id+"/scores", d.key, body, "Content-Type", "application/json")
		})
}

// measureWay reports one of div's interfaces at every size, and any rows from peers. It returns SQLite's largest.
func (b *bench) measureWay(title string, through func(*dataset) way, peerRows ...[]any) (judged work) {
	var rows [][]any
	for _, engine := range b.engines {
		for _, spans := range b.sizes {
			d := b.scored(engine, spans)
			took := b.doWork(d.sent, through(d))
			rows = append(rows, took.row(d.load.product, spans))
			if engine == testkit.SQLite {
				judged = took
			}
		}
	}
	b.heading(title)
	b.table(append([]string{"Product", "Spans"}, taskNames...), append(rows, peerRows...))
	return judged
}

func measureEveryday(b *bench) {
	var peerRows [][]any
	for _, peer := range b.peerResults() {
		peerRows = append(peerRows, peer.work.row(peer.load.product, peer.load.spans))
	}
	ours := b.measureWay("Everyday work, through each product's API", (*dataset).throughREST, peerRows...)
	b.describePeers()
	if !b.has(testkit.SQLite) {
		return
	}
	d := b.scored(testkit.SQLite, b.largest())
	b.text(
		"With its scores, their history and their feed, the SQLite database of %s spans takes %s: %s the bytes of the spans received.",
		show(d.load.spans),
		show(d.stored()),
		show(ratio(d.stored(), d.load.received)),
	)
	judge := func(task int, against string, goal times, peers ...peer) {
		var medians []time.Duration
		for _, peer := range peers {
			if !b.hasPeer(peer) {
				continue
			}
			if took := b.peerAt(peer, b.largest()).work[task]; len(took) > 0 {
				medians = append(medians, took.median())
			}
		}
		if len(medians) > 0 {
			lead := ratio(slices.Min(medians), ours[task].median())
			b.target(taskNames[task]+": speed against "+against+", by medians", fmt.Sprintf("at least %gx", goal), lead,
				lead >= goal)
		}
	}
	for task := range everydayFilters {
		judge(task, "the faster peer measured", 10, allPeers...)
	}
	judge(oneTrace, "VictoriaTraces", 1, victoriaTraces)
	judge(oneTrace, "Jaeger", 1, jaeger)
	judge(oneTrace, "MLflow", 2, mlflow)
	judge(setScore, "MLflow", 2, mlflow)
}
