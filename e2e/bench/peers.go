package main

import (
	"log"

	"divergent/e2e/bench/workload"
)

// peerResult is all that is measured of a peer. It is stopped straight
// afterwards, so that its background work takes nothing from the others.
type peerResult struct {
	load load
	work work
}

func (b *bench) peers() (results []peerResult) {
	if b.jaeger != "" {
		for _, spans := range b.sizes {
			results = append(results, b.jaegerAt(spans))
		}
	}
	if b.mlflow != "" {
		results = append(results, b.mlflowResult())
	}
	return results
}

func (b *bench) describePeers() {
	if b.jaeger != "" {
		b.text(
			"Jaeger uses Badger, with its default of no sync. It has no scores, lists one service at a time (here %s), and its lists hold whole traces.",
			workload.Services.Common,
		)
	}
	if b.mlflow != "" {
		b.text(
			"MLflow uses SQLite and one worker. It is slow to take spans, so it gets only %s, one request at a time, and only the %s scores.",
			show(b.mlflowResult().load.spans),
			workload.Verdict,
		)
	}
	if b.jaeger != "" || b.mlflow != "" {
		b.text(
			"A peer's one trace comes with its spans' content; div's has their rows, and gives content a span at a time.",
		)
	}
}

// loadPeer times ingest, which returns once all spans can be read.
func (b *bench) loadPeer(product string, p *process, spans int, ingest func(*spool)) load {
	log.Printf("loading %s spans into %s", show(spans), product)
	spool := b.agentSpool(spans)
	l := load{product: product, spans: spool.spans, received: spool.bytes}
	l.idle, _ = p.memory()
	l.took = timed(func() { ingest(spool) })
	_, l.peak = p.memory()
	l.diskUsed = p.disk()
	return l
}
