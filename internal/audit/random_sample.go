package audit

import (
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// population is the traces in question: those that a judge scored whole. Its lists are in the same order, oldest first.
type population struct {
	tx     *store.Tx
	name   string
	judge  *domain.Author
	keys   []int64
	judged []float64
	labels map[int64]float64 // people's final labels, by key
	ids    [][]byte          // loaded when first needed
}

func newPopulation(tx *store.Tx, ruler *figures.Ruler, name string, judge *domain.Author) *population {
	p := &population{tx: tx, name: name, judge: judge, labels: map[int64]float64{}}
	for _, item := range ruler.Items(judge) {
		if item.Part == domain.WholeTrace {
			p.keys = append(p.keys, item.Trace)
			p.judged = append(p.judged, item.Number)
		}
	}
	for _, item := range ruler.Items(nil) {
		if item.Part == domain.WholeTrace && item.HasNumber() {
			p.labels[item.Trace] = item.Number
		}
	}
	return p
}

// randomSample is what a queue drew at random from a population, or from the part of it that was there at the time.
type randomSample struct {
	queue    string
	frame    []int          // the places in the population of the traces that had a chance
	drawn    map[int64]bool // by key
	labelled map[int64]bool // those of the drawn whose label counts
}

// isBetterThan prefers a sample that has labels, then one that speaks for more traces, then one with more labels.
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

func (s *randomSample) isMostlyLabelled() bool {
	return float64(len(s.labelled)) >= mostlyLabelled*float64(len(s.drawn))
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
	for _, queueID := range queueIDs {
		draws, taken := queues.Draws(p.tx, queueID)
		var samples []*randomSample
		for _, draw := range withFirstTimes(draws) {
			if sample := p.sampleOf(draw, taken); sample != nil {
				sample.queue = queueID
				samples = withSample(samples, sample)
			}
		}
		for _, sample := range samples {
			// A queue serves an earlier draw first, so the first labels say too little of the traces that came since.
			if !sample.isMostlyLabelled() && slices.ContainsFunc(samples, sample.isWiderThan) {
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
	for key := range added.drawn {
		samples[at].drawn[key] = true
		if added.labelled[key] {
			samples[at].labelled[key] = true
		}
	}
	return samples
}

// sampleOf repeats a draw on the population. The draw is a random sample of it only if its
// filter shut out none of these traces, and the queue has every one on which the lot falls.
func (p *population) sampleOf(draw queues.Draw, taken []int64) *randomSample {
	selected, err := traces.Select(p.tx, lastingParts(domain.OrZero(draw.Filter)))
	if err != nil {
		return nil // it names a queue that has gone
	}
	if p.ids == nil {
		p.ids = columnOf[[]byte](p.tx, "trace_id", p.keys)
	}
	isKept, _ := whichKept(p.tx, selected, p.keys)
	hadAChance := p.wasThereFor(draw, selected)
	sample := &randomSample{drawn: map[int64]bool{}}
	for i, key := range p.keys {
		if !hadAChance(key) {
			continue
		}
		isDrawn := draw.Takes(p.ids[i])
		_, isInQueue := slices.BinarySearch(taken, key)
		if !isKept[i] || (isDrawn && !isInQueue) {
			return nil
		}
		sample.frame = append(sample.frame, i)
		if isDrawn {
			sample.drawn[key] = true
		}
	}
	if len(sample.drawn) == 0 {
		return nil
	}
	sample.labelled = p.labelledAmong(sample.drawn, draw)
	if draw.How == domain.ChosenRule && !sample.isMostlyLabelled() {
		sample.frame = p.reachedBy(sample)
	}
	return sample
}

// reachedBy is a sample's frame up to its newest label. A rule adds traces as they come, so they are served oldest first.
func (p *population) reachedBy(sample *randomSample) []int {
	for last, i := range slices.Backward(sample.frame) {
		if sample.labelled[p.keys[i]] {
			return sample.frame[:last+1]
		}
	}
	return sample.frame
}

// lastingParts is a filter without what would keep other traces now than when it was drawn from.
func lastingParts(filter domain.Filter) domain.Filter {
	parameters := domain.EncodeQuery(filter)
	for _, name := range []string{"since", "until", "started_since", "started_until", "unscored_by", "not_in_queue"} {
		parameters.Del(name)
	}
	return domain.DecodeFilter(parameters)
}

// wasThereFor returns a test of whether a trace was there when a draw was made.
func (p *population) wasThereFor(draw queues.Draw, selected *traces.Selection) func(key int64) bool {
	if draw.How == domain.ChosenRule {
		return func(key int64) bool { return draw.First <= key && key <= draw.Last }
	}
	drawnAt := draw.At.UnixMicro()
	judgedLater := map[int64]bool{}
	if len(domain.OrZero(draw.Filter).Score) > 0 {
		for _, key := range db.Column[int64](p.tx, `SELECT trace FROM scores `+p.tx.UsingIndex("scores_by_name")+`
			WHERE project = ? AND name = ? AND author = ? AND part = '' AND created_at > ?`,
			p.tx.Project, p.name, p.judge.ID, drawnAt) {
			judgedLater[key] = true
		}
	}
	receivedAt := selected.ReceivedTimes(p.tx)
	return func(key int64) bool { return receivedAt(key) <= drawnAt && !judgedLater[key] }
}

// mostlyLabelled is the share of a sample from which it no longer matters much which traces were labelled first.
const mostlyLabelled = 0.8

// labelledAmong picks the drawn traces whose labels count. Until most have one, labels from before
// the draw don't, since people chose those traces. Nor do any, if the draw just took its whole filter.
func (p *population) labelledAmong(drawn map[int64]bool, draw queues.Draw) map[int64]bool {
	var keys []int64
	for key := range drawn {
		if _, found := p.labels[key]; found {
			keys = append(keys, key)
		}
	}
	if float64(len(keys)) < mostlyLabelled*float64(len(drawn)) {
		keys = p.labelledSince(keys, draw)
	}
	labelled := make(map[int64]bool, len(keys))
	for _, key := range keys {
		labelled[key] = true
	}
	return labelled
}

func (p *population) labelledSince(keys []int64, draw queues.Draw) (since []int64) {
	if draw.Sample == nil {
		return nil
	}
	for chunk := range slices.Chunk(keys, db.MaxList) {
		recent := store.Where(`s.project = ? AND s.trace IN (?) AND s.name = ? AND s.part = '' AND s.updated_at >= ?`,
			p.tx.Project, db.In(chunk), p.name, draw.FirstAt)
		recent = traces.ByAuthors(p.tx, recent, domain.People)
		since = append(since, db.Column[int64](p.tx, `SELECT s.trace FROM scores s WHERE `+recent.SQL(), recent.Args...)...)
	}
	return since
}
