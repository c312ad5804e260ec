package main

import (
	_ "embed"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"divergent/e2e/bench/workload"
	"divergent/internal/testkit"
)

//go:embed jaeger.yaml
var jaegerConfig []byte

var jaegerStored = regexp.MustCompile(`(?m)^otelcol_exporter_sent_spans\S* (\S+)$`)

var jaeger = peer{
	name: "Jaeger",
	flag: "jaeger",
	note: "Jaeger uses Badger, with its default of no sync. It has no scores, lists one service at a time, " +
		"and its lists hold whole traces.",
	start: startJaeger,
}

func startJaeger(b *bench, program string) peerServer {
	dir := b.newDir()
	queryAddr := freeAddr()
	otlpAddr := freeAddr()
	metricsPort := must(testkit.FreePort())
	check(os.WriteFile(filepath.Join(dir, "jaeger.yaml"), jaegerConfig, 0o600))
	command := b.command(dir, program, "--config", "jaeger.yaml")
	command.Env = append(command.Env, "OTEL_TRACES_SAMPLER=always_off", "QUERY_ADDR="+queryAddr,
		"QUERY_GRPC_ADDR="+freeAddr(), "OTLP_ADDR="+otlpAddr, fmt.Sprint("METRICS_PORT=", metricsPort))
	p := b.start(command, queryAddr, "/api/services")
	otlp := testkit.NewSite("http://" + otlpAddr)
	metrics := testkit.NewSite(fmt.Sprint("http://127.0.0.1:", metricsPort))
	b.waitUntil("Jaeger takes spans", func() bool {
		_, err := otlp.Export("", nil)
		return err == nil
	})
	return peerServer{
		process: p,
		ingest: func(t *traffic) {
			t.post(otlp.URL+"/v1/traces", "", t.senders)
			// It answers before it has stored anything.
			b.waitUntil("Jaeger has stored every span", func() bool {
				stored := jaegerStored.FindSubmatch(call(metrics, http.MethodGet, "/metrics", "", nil))
				return stored != nil && must(strconv.ParseFloat(string(stored[1]), 64)) >= float64(t.spans)
			})
		},
		way: func(sent *catalogue) way { return throughJaeger(p.Site, sent.end()) },
	}
}

// throughJaeger lists from the end of the newest trace, since a store may search back from there a little at a time.
func throughJaeger(site testkit.Site, lastEnd time.Time) way {
	list := func(tags string) func() []byte {
		query := url.Values{
			"service": {workload.Services.Common},
			"limit":   {strconv.Itoa(pageSize)},
			"tags":    {tags},
			"start":   {fmt.Sprint(workload.Epoch.UnixMicro())},
			"end":     {fmt.Sprint(lastEnd.UnixMicro())},
		}
		return func() []byte {
			return call(site, http.MethodGet, "/api/traces?"+query.Encode(), "", nil, "Accept-Encoding", "identity")
		}
	}
	return way{
		list:   [oneTrace]func() []byte{newest: list(`{}`), withErrors: list(`{"error":"true"}`)},
		within: func(t *trace) bool { return t.Service == workload.Services.Common },
		trace: func(t *trace) []byte {
			return call(site, http.MethodGet, "/api/traces/"+t.id, "", nil, "Accept-Encoding", "identity")
		},
	}
}
