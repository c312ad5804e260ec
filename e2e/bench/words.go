package main

import (
	"log"
	"net/url"
	"time"

	"divergent/e2e/bench/workload"
	"divergent/internal/testkit"
)

// wordSearch is a search that reads the same in div and in LogsQL.
type wordSearch struct {
	name, text string
	keeps      func(*trace) bool
	limit      time.Duration
}

func isAbout(topic string) func(*trace) bool {
	return func(t *trace) bool { return t.Topic == topic }
}

// Every question ends with "What about my TOPIC?", and no other text has "my" or a topic.
// Every trace has a span named "search documents".
var wordSearches = []wordSearch{
	{"A common word", workload.Topics.Common, isAbout(workload.Topics.Common), 20 * time.Millisecond},
	{"A rare word", workload.Topics.Rare, isAbout(workload.Topics.Rare), 20 * time.Millisecond},
	{"An absent word", "nonexistent", func(*trace) bool { return false }, 20 * time.Millisecond},
	{"A prefix", workload.Topics.Rare[:5] + "*", isAbout(workload.Topics.Rare), 20 * time.Millisecond},
	{"A rare phrase", `"my ` + workload.Topics.Rare + `"`, isAbout(workload.Topics.Rare), 20 * time.Millisecond},
	{"A common phrase", `"about my"`, func(*trace) bool { return true }, 100 * time.Millisecond},
	{"Common words, never so", `"my about"`, func(*trace) bool { return false }, 100 * time.Millisecond},
	{"Long words, never so", `"documents search"`, func(*trace) bool { return false }, 100 * time.Millisecond},
}

// searchWords times each search. One that gives a wrong answer gets no times, and so misses its target.
func (b *bench) searchWords(sent *catalogue, find func(wordSearch) []byte) []timings {
	took := make([]timings, len(wordSearches))
	for i, search := range wordSearches {
		err := attempt(func() {
			for turn := range b.turns() {
				reply := record(&took[i], func() []byte { return find(search) })
				if turn == 0 {
					search.checkReply(sent, reply)
				}
			}
		})
		if err != nil {
			log.Print(err)
			took[i] = nil
		}
	}
	return took
}

// checkReply fails unless a reply fills a page with traces that match.
func (s wordSearch) checkReply(sent *catalogue, reply []byte) {
	matching := 0
	for _, t := range sent.all {
		if s.keeps(t) {
			matching++
		}
	}
	found := sent.named(reply)
	expect(len(found) >= min(matching, pageSize), "%s found %d traces of %d", s.text, len(found), matching)
	for _, t := range found {
		expect(s.keeps(t), "%s found trace %s, which doesn't have it", s.text, t.id)
	}
}

func measureWords(b *bench) {
	var rows [][]any
	add := func(l load, took []timings) {
		row := []any{l.product, l.spans}
		for _, search := range took {
			row = append(row, search)
		}
		rows = append(rows, row)
	}
	for _, engine := range b.engines {
		for _, spans := range b.sizes {
			d := b.loaded(engine, spans)
			took := b.searchWords(d.sent, func(search wordSearch) []byte {
				return d.get("/api/traces?q=" + url.QueryEscape(search.text))
			})
			add(d.load, took)
			if engine == testkit.SQLite && spans == b.largest() {
				b.judgeWords(took)
			}
		}
	}
	for _, peer := range b.peerResults() {
		if peer.words != nil {
			add(peer.load, peer.words)
		}
	}
	header := []string{"Product", "Spans"}
	for _, search := range wordSearches {
		header = append(header, search.name+": `"+search.text+"`")
	}
	b.heading("Searching for words")
	b.table(header, rows)
}

func (b *bench) judgeWords(took []timings) {
	for i, search := range wordSearches {
		what, goal := "Search for `"+search.text+"`", "p95 under "+search.limit.String()
		if took[i] == nil {
			b.target(what, goal, "a wrong answer", false)
		} else {
			b.target(what, goal, took[i].p95(), took[i].p95() < search.limit)
		}
	}
}
