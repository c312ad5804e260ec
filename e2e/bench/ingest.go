package main

import (
	"fmt"

	"divergent/internal/testkit"
)

func measureIngest(b *bench) {
	b.heading("Ingest until readable")
	b.text("Each figure is the median of %d, with the products in turn. CPU, memory and disk are taken once the "+
		"server has been idle for %s and has written out its log. Memory is resident size. "+
		"On PostgreSQL, CPU and memory are div's alone, and disk leaves out PostgreSQL's log.", b.rounds, b.settleFor)
	b.describePeers()
	for _, s := range b.shapes {
		sizes := []int{b.largest()}
		if s == whole {
			sizes = b.sizes
		}
		var loads map[string]load
		for _, spans := range sizes {
			loads = b.compareIngest(s, spans)
		}
		b.judgeIngest(s, loads)
	}
}

// compareIngest reports one shape at one size, and returns the medians by engine or peer.
func (b *bench) compareIngest(s *shape, spans int) map[string]load {
	t := b.traffic(s, spans)
	var products []string
	rounds := map[string][]load{}
	for round := range b.rounds {
		add := func(product string, l load) {
			if round == 0 {
				products = append(products, product)
			}
			rounds[product] = append(rounds[product], l)
		}
		// The other sections work on what the first round of whole traces stored.
		isShared := s == whole && round == 0
		for _, engine := range b.engines {
			if isShared {
				add(string(engine), b.loaded(engine, spans).load)
			} else {
				add(string(engine), b.loadOurs(engine, t))
			}
		}
		for _, peer := range b.peers() {
			if isShared {
				add(peer.name, b.peerAt(peer, spans).load)
			} else if !peer.isSlow {
				add(peer.name, b.loadPeer(peer, t, func(peerServer) {}))
			}
		}
	}

	medians := map[string]load{}
	var rows [][]any
	for _, product := range products {
		l := medianLoad(rounds[product])
		medians[product] = l
		rows = append(rows, []any{
			l.product, l.spans, l.rate(), seconds(l.settling), seconds(l.cpu), seconds(l.sendersCPU),
			l.idle, l.peak, l.diskUsed, l.diskShare(), l.reserve,
		})
	}
	b.text("### %s", s.title)
	b.text("%s in requests of %d spans, %d at a time.", show(t.bytes), s.spansPerRequest, t.senders)
	b.table([]string{
		"Product", "Spans", "Spans/s", "Busy afterwards", "Server's CPU", "Senders' CPU",
		"Idle memory", "Peak memory", "Disk", "Disk ÷ received", "Reserve, apart",
	}, rows)
	return medians
}

func (b *bench) loadOurs(engine testkit.Engine, t *traffic) load {
	s := b.serve(engine)
	defer s.stop()
	l, _ := s.take(t)
	return l
}

func (b *bench) judgeIngest(s *shape, loads map[string]load) {
	ours, measured := loads[string(testkit.SQLite)]
	if !measured {
		return
	}
	of := func(what string) string { return s.title + ": " + what }
	b.target(of("disk over bytes received"), fmt.Sprintf("at most %gx", s.mostDisk), ours.diskShare(),
		ours.diskShare() <= s.mostDisk)
	if s != whole && s != streamed {
		return
	}
	for _, peer := range []peer{victoriaTraces, jaeger} {
		if theirs, measured := loads[peer.name]; measured {
			lead := ratio(ours.rate(), theirs.rate())
			b.target(of("ingest against "+peer.name), "at least 2x", lead, lead >= 2)
		}
	}
	if postgres, measured := loads[string(testkit.PostgreSQL)]; measured {
		share := ratio(postgres.rate(), ours.rate())
		b.target(of("PostgreSQL's ingest against SQLite's"), "at least 0.5x", share, share >= 0.5)
	}
	b.target(of("peak memory"), "under 150 MB", ours.peak, ours.peak < 150*megabyte)
}
