package main

import (
	"cmp"
	"iter"
	"log"
	"slices"

	"divergent/e2e/bench/workload"
)

// shape is one kind of traffic.
type shape struct {
	name, title     string
	spansPerRequest int
	senders         int   // 0 leaves it to the flag
	mostDisk        times // the target, over the bytes received
	// write scales the traffic to the size of the run. It also gives the last trace.
	write func(b *bench, spans int) (iter.Seq[workload.Span], workload.Facts)
}

// The shapes that resend content get one run or chat for each so many spans of the run's size.
const spansPerRun, spansPerChat = 500_000, 200_000

var (
	whole = &shape{
		name: "whole", title: "Whole traces", spansPerRequest: workload.SpansPerRequest, mostDisk: 0.3,
		write: func(b *bench, spans int) (iter.Seq[workload.Span], workload.Facts) {
			traces := b.catalogue(spans).traces
			return workload.Agents(traces), lastOf(traces)
		},
	}
	streamed = &shape{
		name: "streamed", title: "Streamed traces", spansPerRequest: 16, senders: 16, mostDisk: 0.3,
		write: func(b *bench, spans int) (iter.Seq[workload.Span], workload.Facts) {
			traces := b.catalogue(spans).traces
			return workload.Streamed(traces), lastOf(traces)
		},
	}
	smallTraces = &shape{
		name: "small", title: "Three-span traces of 4 kB", spansPerRequest: workload.SpansPerRequest, mostDisk: 0.7,
		write: func(b *bench, spans int) (iter.Seq[workload.Span], workload.Facts) {
			traces := b.catalogue(spans / 2).traces
			return workload.Whole(traces, (*workload.Facts).Small), lastOf(traces)
		},
	}
	longRuns = &shape{
		name: "run", title: "500-step runs that resend their history", spansPerRequest: 16, senders: 1, mostDisk: 0.05,
		write: func(b *bench, spans int) (iter.Seq[workload.Span], workload.Facts) {
			traces := b.seed.Traces(max(spans/spansPerRun, 1) * workload.SpansPerTrace)
			return inTurn(slices.Values(traces), workload.Facts.LongRun), lastOf(traces)
		},
	}
	imageChats = &shape{
		name: "chat", title: "100-turn chats that resend an image",
		spansPerRequest: workload.SpansPerTurn, senders: 1, mostDisk: 0.05,
		write: func(b *bench, spans int) (iter.Seq[workload.Span], workload.Facts) {
			turns := b.seed.Traces(max(spans/spansPerChat, 1) * workload.ChatTurns * workload.SpansPerTrace)
			return inTurn(slices.Chunk(turns, workload.ChatTurns), workload.ImageChat), lastOf(turns)
		},
	}
	shapes = []*shape{whole, streamed, smallTraces, longRuns, imageChats}
)

func lastOf[T any](list []T) T { return list[len(list)-1] }

// inTurn yields the spans of one source after another.
func inTurn[T any](sources iter.Seq[T], write func(T) iter.Seq[workload.Span]) iter.Seq[workload.Span] {
	return func(yield func(workload.Span) bool) {
		for source := range sources {
			for span := range write(source) {
				if !yield(span) {
					return
				}
			}
		}
	}
}

// traffic is a shape at one size, ready to send.
type traffic struct {
	*spool
	shape   *shape
	senders int
	last    workload.Facts
}

func (b *bench) traffic(s *shape, spans int) *traffic {
	return once(b, func() *traffic {
		log.Printf("writing the %s traffic", s.name)
		written, last := s.write(b, spans)
		spool := b.spoolRequests(workload.Requests(written, s.spansPerRequest), asProtobuf)
		return &traffic{spool, s, cmp.Or(s.senders, b.senders), last}
	}, "traffic", s, spans)
}
