package main

import (
	"cmp"
	"log"
	"os"
	"slices"
	"time"
)

// load is what taking some traffic cost a product.
type load struct {
	product                     string
	spans                       int
	took, settling              time.Duration
	cpu, sendersCPU             time.Duration
	idle, peak                  byteSize
	received, diskUsed, reserve byteSize
}

func (l load) rate() int { return perSecond(l.spans, l.took) }

func (l load) diskShare() times { return ratio(l.diskUsed, l.received) }

// measureLoad times ingest, which returns once all spans can be read. Processor time and memory are
// taken when the server has gone idle, so that they include what it put off. Disk is left to the caller.
func (b *bench) measureLoad(product string, p *process, t *traffic, ingest func()) load {
	l := load{product: product, spans: t.spans, received: t.bytes}
	l.idle, _ = p.memory()
	cpuBefore, sendersBefore := p.cpu(), cpuOf(os.Getpid())
	l.took = timed(ingest)
	l.sendersCPU = cpuOf(os.Getpid()) - sendersBefore
	l.settling = b.settle(p)
	l.cpu = p.cpu() - cpuBefore
	_, l.peak = p.memory()
	log.Printf("%s took %s %s spans at %s a second", product, show(l.spans), t.shape.name, show(l.rate()))
	return l
}

// settle waits until a server has been idle for a while, and returns how long it went on working.
func (b *bench) settle(p *process) (worked time.Duration) {
	const interval, idleUse = 250 * time.Millisecond, 20 * time.Millisecond
	started := time.Now()
	b.waitUntil("the server is idle", func() bool {
		if time.Since(started) >= worked+b.settleFor {
			return true
		}
		before := p.cpu()
		pause(b.ctx, interval)
		if p.cpu()-before > idleUse {
			worked = time.Since(started)
		}
		return false
	})
	return worked
}

// medianLoad takes the median of each figure by itself.
func medianLoad(rounds []load) load {
	l := rounds[0]
	l.took = medianOf(rounds, func(l load) time.Duration { return l.took })
	l.settling = medianOf(rounds, func(l load) time.Duration { return l.settling })
	l.cpu = medianOf(rounds, func(l load) time.Duration { return l.cpu })
	l.sendersCPU = medianOf(rounds, func(l load) time.Duration { return l.sendersCPU })
	l.idle = medianOf(rounds, func(l load) byteSize { return l.idle })
	l.peak = medianOf(rounds, func(l load) byteSize { return l.peak })
	l.diskUsed = medianOf(rounds, func(l load) byteSize { return l.diskUsed })
	return l
}

func medianOf[T cmp.Ordered](rounds []load, figure func(load) T) T {
	var figures []T
	for _, round := range rounds {
		figures = append(figures, figure(round))
	}
	slices.Sort(figures)
	return figures[(len(figures)-1)/2]
}
