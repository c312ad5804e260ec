package main

import "slices"

// peer is another product, measured if a flag gives its program.
type peer struct {
	name, flag string
	note       string // how it is set up, and what it can't do
	isSlow     bool   // it gets only a few whole traces, once
	start      func(b *bench, program string) peerServer
}

var allPeers = []peer{victoriaTraces, jaeger, mlflow}

// peerServer is a peer that is running.
type peerServer struct {
	*process
	ingest func(*traffic) // returns once all spans can be read
	way    func(sent *catalogue) way
	search func(wordSearch) []byte // nil if it can't search for words
	// buffersWrites is true if its files are whole only once it has stopped.
	buffersWrites bool
}

// peerResult is all that is measured of a peer that holds whole traces. It is stopped
// straight afterwards, so that its background work takes nothing from the others.
type peerResult struct {
	load  load
	work  work
	words []timings
}

func (b *bench) hasPeer(p peer) bool { return *b.peerPrograms[p.flag] != "" }

func (b *bench) peers() []peer {
	return slices.DeleteFunc(slices.Clone(allPeers), func(p peer) bool { return !b.hasPeer(p) })
}

// peerResults has each peer at each size.
func (b *bench) peerResults() (results []peerResult) {
	for _, peer := range b.peers() {
		sizes := b.sizes
		if peer.isSlow {
			sizes = []int{b.largest()}
		}
		for _, spans := range sizes {
			results = append(results, b.peerAt(peer, spans))
		}
	}
	return results
}

func (b *bench) peerAt(p peer, spans int) peerResult {
	if p.isSlow {
		spans = min(spans, b.mlflowSpans)
	}
	return once(b, func() (result peerResult) {
		sent := b.catalogue(spans)
		result.load = b.loadPeer(p, b.traffic(whole, spans), func(running peerServer) {
			if b.runs("everyday") {
				result.work = b.doWork(sent, running.way(sent))
			}
			if b.runs("words") && running.search != nil {
				result.words = b.searchWords(sent, running.search)
			}
		})
		return result
	}, "peer", p.name, spans)
}

// loadPeer starts a peer, sends it traffic, lets the caller use it, and stops it.
func (b *bench) loadPeer(p peer, t *traffic, use func(peerServer)) load {
	running := p.start(b, *b.peerPrograms[p.flag])
	defer running.stop()
	l := b.measureLoad(p.name, running.process, t, func() { running.ingest(t) })
	l.diskUsed = diskUsage(running.dir)
	use(running)
	if running.buffersWrites {
		running.shutDown()
		l.diskUsed = diskUsage(running.dir)
	}
	return l
}

func (b *bench) describePeers() {
	for _, peer := range b.peers() {
		b.text("%s", peer.note)
	}
}
