package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"divergent/e2e/bench/workload"
	"divergent/internal/testkit"
)

var victoriaTraces = peer{
	name: "VictoriaTraces",
	flag: "victoriatraces",
	note: "VictoriaTraces has its defaults: it answers before it syncs, and spans can be read up to a second later. " +
		"It has no scores. Its lists, through Jaeger's API, take one service at a time and hold whole traces.",
	start: startVictoriaTraces,
}

func startVictoriaTraces(b *bench, program string) peerServer {
	addr := freeAddr()
	// The workload's dates are fixed. These keep it from being dropped, or looked for a day at a time.
	age := (time.Since(workload.Epoch) + time.Hour).Round(time.Hour)
	command := b.command(b.newDir(), program, "-httpListenAddr="+addr, "-storageDataPath=data",
		"-retentionPeriod=100y", "-search.traceSearchStep="+age.String())
	p := b.start(command, addr, "/health")
	return peerServer{
		process: p,
		ingest: func(t *traffic) {
			t.post(p.URL+"/insert/opentelemetry/v1/traces", "", t.senders)
			b.waitUntil("VictoriaTraces can read every span", func() bool { return countSpans(p.Site) >= t.spans })
		},
		way: func(sent *catalogue) way {
			return throughJaeger(testkit.NewSite(p.URL+"/select/jaeger"), sent.end())
		},
		search:        func(search wordSearch) []byte { return searchVictoriaTraces(p.Site, search) },
		buffersWrites: true,
	}
}

func logsQL(site testkit.Site, query url.Values) []byte {
	return call(site, http.MethodGet, "/select/logsql/query?"+query.Encode(), "", nil, "Accept-Encoding", "identity")
}

func countSpans(site testkit.Site) int {
	var row struct {
		Spans int `json:"spans,string"`
	}
	check(json.Unmarshal(logsQL(site, url.Values{"query": {"span_id:* | count() spans"}}), &row))
	return row.Spans
}

// contentFields hold the workload's inputs and outputs. LogsQL searches only the fields that it is given.
var contentFields = []string{
	"gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.tool.call.result", "input.value", "output.value",
}

// searchVictoriaTraces asks only for the trace ids of the newest matching spans, enough of them to fill a page.
func searchVictoriaTraces(site testkit.Site, search wordSearch) []byte {
	var tests []string
	for _, field := range contentFields {
		tests = append(tests, fmt.Sprintf("%q:%s", "span_attr:"+field, search.text))
	}
	return logsQL(site, url.Values{
		"query": {"(" + strings.Join(tests, " OR ") + ") | fields _time, trace_id"},
		"limit": {strconv.Itoa(pageSize * workload.SpansPerTrace)},
	})
}
