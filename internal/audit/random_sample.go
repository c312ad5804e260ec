package audit

import (
	"maps"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/store"
)

// randomSample is what a queue drew at random from a population, or from the part of it that was there at the time.
// It knows items by their places in the population.
type randomSample struct {
	queue    string
	frame    []int // the items that had a chance
	drawn    map[int]bool
	labelled map[int]bool // those of the drawn whose label counts
}

// isBetterThan prefers a sample that has labels, then one that speaks for more items, then one with more labels.
func (s *randomSample) isBetterThan(other *randomSample) bool {
	switch {
	case other == nil:
		return true
	case (len(s.labelled) > 0) != (len(other.labelled) > 0):
		return len(s.labelled) > 0
	case len(s.frame) != len(other.frame):
		return len(s.frame) > len(other.frame)
	default:
		return len(s.labelled) > len(other.labelled)
	}
}

func (s *randomSample) isWiderThan(other *randomSample) bool { return len(s.frame) > len(other.frame) }

func (s *randomSample) progress() progress {
	return progress{drawn: float64(len(s.drawn)), labelled: float64(len(s.labelled))}
}

// withFirstTimes adds each draw that a person has repeated, as it was first made.
func withFirstTimes(draws []queues.Draw) []queues.Draw {
	for _, draw := range draws {
		if draw.How != domain.ChosenRule && draw.FirstAt < draw.At.UnixMicro() {
			draw.At = store.TimeOf(draw.FirstAt)
			draws = append(draws, draw)
		}
	}
	return draws
}

// sampleIn finds the best random sample in some queues. It is nil if none of their draws is one.
func (p *population) sampleIn(queueIDs []string) (best *randomSample) {
	asking := queuesAsking(p.tx)[p.name]
	for _, queueID := range queueIDs {
		if !slices.Contains(asking, queueID) {
			continue
		}
		draws, wasTaken := queues.Draws(p.tx, queueID)
		var samples []*randomSample
		for _, draw := range withFirstTimes(draws) {
			if sample := p.sampleOf(draw, wasTaken); sample != nil {
				sample.queue = queueID
				samples = withSample(samples, sample)
			}
		}
		for _, sample := range samples {
			// A queue serves an earlier draw first, so the first labels say too little of the traces that came since.
			if !sample.progress().isMostlyDone() && slices.ContainsFunc(samples, sample.isWiderThan) {
				clear(sample.labelled)
			}
			if sample.isBetterThan(best) {
				best = sample
			}
		}
	}
	return best
}

// withSample joins a sample to one from the same traces, since the two together are a random sample too.
func withSample(samples []*randomSample, added *randomSample) []*randomSample {
	at := slices.IndexFunc(samples, func(sample *randomSample) bool { return slices.Equal(sample.frame, added.frame) })
	if at < 0 {
		return append(samples, added)
	}
	maps.Copy(samples[at].drawn, added.drawn)
	maps.Copy(samples[at].labelled, added.labelled)
	return samples
}

// sampleOf repeats a draw on the population. The draw is a random sample of it only if its
// filter shut out none of these items, and the queue has every one on which the lot falls.
func (p *population) sampleOf(draw queues.Draw, wasTaken func(int64, domain.TracePart) bool) *randomSample {
	isKept, err := p.keptBy(lastingParts(domain.OrZero(draw.Filter)))
	if err != nil {
		return nil // it names a queue that has gone
	}
	ids := p.traceIDs()
	hadAChance := p.wasThereFor(draw)
	sample := &randomSample{drawn: map[int]bool{}, labelled: map[int]bool{}}
	for place, item := range p.judged {
		if !hadAChance(item.Target) {
			continue
		}
		isDrawn := draw.Takes(ids[place], item.Part)
		if !isKept[place] || (isDrawn && !wasTaken(item.Trace, item.Part)) {
			return nil
		}
		sample.frame = append(sample.frame, place)
		if isDrawn {
			sample.drawn[place] = true
		}
	}
	if len(sample.drawn) == 0 {
		return nil
	}
	p.countLabels(sample, draw)
	return sample
}

// countLabels picks the drawn items whose labels count. Until most have one, only
// those that were reviewed in the draw's own order do, since people chose the others.
func (p *population) countLabels(sample *randomSample, draw queues.Draw) {
	for place := range sample.drawn {
		if _, found := p.labelOf(place); found {
			sample.labelled[place] = true
		}
	}
	if sample.progress().isMostlyDone() {
		return
	}
	sample.labelled = p.reviewedInOrder(sample, draw)
	if !isShuffled(draw.Choice) {
		sample.frame = sample.reached()
	}
}

// reviewedInOrder keeps a sample's labels that its queue asked for. It keeps none if the draw just
// took its whole filter, if the queue had some of its items already, or if many have been passed over.
func (p *population) reviewedInOrder(sample *randomSample, draw queues.Draw) map[int]bool {
	none, reviewed := map[int]bool{}, map[int]bool{}
	if draw.Sample == nil {
		return none
	}
	served := draw.Serves(p.tx, p.name)
	var reached int64
	var others []int64
	for place := range sample.drawn {
		switch item := served(p.judged[place].Trace, p.judged[place].Part); {
		case !item.IsOwn:
			return none
		case item.IsReviewed && sample.labelled[place]:
			reviewed[place] = true
			reached = max(reached, item.Position)
		default:
			others = append(others, item.Position)
		}
	}
	passedOver := slices.DeleteFunc(others, func(position int64) bool { return position > reached })
	soFar := progress{labelled: float64(len(reviewed)), passedOver: float64(len(passedOver))}
	if !soFar.isInOrder() {
		return none
	}
	return reviewed
}

// reached is the frame up to the newest label, for a sample that is served oldest first.
func (s *randomSample) reached() []int {
	for last, place := range slices.Backward(s.frame) {
		if s.labelled[place] {
			return s.frame[:last+1]
		}
	}
	return s.frame
}

// lastingParts is a filter without what would keep other traces now than when it was drawn from.
func lastingParts(filter domain.Filter) domain.Filter {
	parameters := domain.EncodeQuery(filter)
	for _, name := range []string{"since", "until", "started_since", "started_until", "unscored_by", "not_in_queue"} {
		parameters.Del(name)
	}
	return domain.DecodeFilter(parameters)
}
