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

	"divergent/e2e/bench/workload"
	"divergent/internal/testkit"
)

//go:embed jaeger.yaml
var jaegerConfig []byte

var jaegerStored = regexp.MustCompile(`(?m)^otelcol_exporter_sent_spans\S* (\S+)$`)

func (b *bench) jaegerAt(spans int) peerResult {
	return once(b, func() peerResult {
		dir := b.newDir()
		queryAddr := freeAddr()
		otlpAddr := freeAddr()
		metricsPort := must(testkit.FreePort())
		check(os.WriteFile(filepath.Join(dir, "jaeger.yaml"), jaegerConfig, 0o600))
		command := b.command(dir, b.jaeger, "--config", "jaeger.yaml")
		command.Env = append(command.Env, "OTEL_TRACES_SAMPLER=always_off", "QUERY_ADDR="+queryAddr,
			"QUERY_GRPC_ADDR="+freeAddr(), "OTLP_ADDR="+otlpAddr, fmt.Sprint("METRICS_PORT=", metricsPort))
		p := b.start(command, queryAddr, "/api/services")
		defer p.stop()
		otlp := testkit.NewSite("http://" + otlpAddr)
		metrics := testkit.NewSite(fmt.Sprint("http://127.0.0.1:", metricsPort))
		b.waitUntil("Jaeger takes spans", func() bool {
			_, err := otlp.Export("", nil)
			return err == nil
		})
		load := b.loadPeer("Jaeger", p, spans, func(from *spool) {
			from.sendAll(b.senders, func(body []byte) { from.send(otlp, "", body) })
			// It answers before it has stored anything.
			b.waitUntil("Jaeger has stored every span", func() bool {
				stored := jaegerStored.FindSubmatch(call(metrics, http.MethodGet, "/metrics", "", nil))
				return stored != nil && must(strconv.ParseFloat(string(stored[1]), 64)) >= float64(from.spans)
			})
		})
		return peerResult{load, b.doWork(b.catalogue(spans), throughJaeger(p.Site))}
	}, "jaeger", spans)
}

func throughJaeger(site testkit.Site) way {
	list := func(tags string) func() []byte {
		query := url.Values{
			"service": {workload.Services.Common},
			"limit":   {strconv.Itoa(pageSize)},
			"tags":    {tags},
			"start": {
				fmt.Sprint(workload.Epoch.UnixMicro()),
			},
			"end": {fmt.Sprint(workload.Epoch.AddDate(0, 1, 0).UnixMicro())},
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
