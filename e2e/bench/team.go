package main

import (
	"fmt"
	"log"

	"divergent/e2e/bench/workload"
	"divergent/internal/client"
	"divergent/internal/domain"
)

const (
	commonMode = "mode 0"
	toneScore  = "tone"
	pairScore  = "better"
)

// team is a scored dataset on which a team has been at work, in proportion to its size.
type team struct {
	*dataset
	reviewer                              *client.Client
	everything, sessions, pairs, sampling string // queues
	session                               string // the longest
	snapshot                              string
	made                                  int // counts what is made while timed, to keep names apart
}

func (b *bench) team(d *dataset) *team {
	log.Printf("adding a team's work to %s spans on %s", show(d.load.spans), d.engine)
	t := &team{dataset: d, session: workload.Sessions.Common}
	t.reviewer = d.Client(d.addKey("busy reviewer", "Reviewer"))
	t.addPeopleAndProjects()
	t.addNotesAndPreferences()
	t.addQueues()
	t.snapshot = must(d.api.CreateSnapshot(b.ctx, domain.NewSnapshot{Name: "Failures", Filter: failures})).ID
	return t
}

var failures = domain.Filter{Errors: true}

// oneFor is how many there are of something that comes once in so many traces.
func (t *team) oneFor(traces int) int { return max(len(t.sent.all)/traces, 3) }

// pair is two neighbouring traces, which are in no other pair.
func (t *team) pair(i int) domain.TracePair {
	first := 2 * i % (len(t.sent.all) - 1)
	return domain.TracePair{A: t.sent.all[first].id, B: t.sent.all[first+1].id}
}

func (t *team) addPeopleAndProjects() {
	for i := range t.oneFor(500) {
		t.addKey(fmt.Sprint("colleague-", i), "Reviewer")
	}
	for i := range t.oneFor(5000) {
		must(t.api.CreateProject(t.ctx, domain.NewProject{Name: fmt.Sprint("Product ", i)}))
	}
}

func (t *team) addNotesAndPreferences() {
	const modes = 20
	share(t.senders, t.oneFor(25), func(_, i int) {
		note := domain.NewNote{Text: fmt.Sprint("Remark number ", i)}
		if i%4 != 3 {
			note.Modes = []string{fmt.Sprint("mode ", i%modes)}
		}
		must(t.reviewer.AddNote(t.ctx, t.sent.spread(i).id, note))
	})
	share(t.senders, t.oneFor(100), func(_, i int) {
		for number, author := range []*client.Client{t.reviewer, t.api} {
			value := []string{"a", "a", "b", "tie"}[(i+number*(i%3/2))%4]
			must(author.SetPreference(t.ctx, domain.NewPreference{Name: pairScore, TracePair: t.pair(i), Value: value}))
		}
	})
}

func (t *team) addQueues() {
	const mostItems = 90_000 // one call adds up to 100,000
	everything := domain.NewItems{Filter: &domain.Filter{}}
	if len(t.sent.all) > mostItems {
		everything.Sample = new(mostItems / float64(len(t.sent.all)))
	}
	t.everything = t.addQueue(
		"All traces",
		toneScore,
		domain.QueueChange{Blind: new(true), GoldShare: new(0.1)},
		everything,
	)
	calm := []domain.Answer{{Name: toneScore, Value: domain.Category("calm")}}
	for i := range t.oneFor(1000) {
		must(t.api.SetGold(t.ctx, t.everything, domain.NewGold{Trace: t.sent.spread(i).id, Answers: calm}))
	}
	for i := range t.oneFor(250) {
		if i%10 == 1 {
			must(t.reviewer.Flag(t.ctx, t.everything, t.claim(t.everything).ID, "Out of scope"))
		} else {
			t.review(t.everything, calm[0])
		}
	}

	ofSessions := domain.QueueChange{Kind: new(domain.QueueKind("sessions")), QuietSeconds: new(0)}
	t.sessions = t.addQueue("All sessions", "resolved", ofSessions, everything)

	var pairs []domain.TracePair
	for i := range min(len(t.sent.all)/2, 1000) {
		pairs = append(pairs, t.pair(i))
	}
	ofPairs := domain.QueueChange{Kind: new(domain.QueueKind("pairs"))}
	t.pairs = t.addQueue("Pairs", "clearer", ofPairs, domain.NewItems{Pairs: pairs})

	const sampled = 100
	sample := domain.NewItems{Filter: &domain.Filter{}, Sample: new(min(2*sampled/float64(len(t.sent.all)), 0.95))}
	t.sampling = t.addQueue("Random sample", workload.Correct, domain.QueueChange{}, sample)
	for i := range sampled {
		t.review(t.sampling, domain.Answer{Name: workload.Correct, Value: domain.Bool(i%8 != 0)})
	}
}

func (t *team) addQueue(name, criterion string, settings domain.QueueChange, items domain.NewItems) (id string) {
	settings.Name, settings.Criteria = &name, &[]string{criterion}
	id = must(t.api.CreateQueue(t.ctx, settings)).ID
	expect(must(t.api.AddItems(t.ctx, id, items)).Added > 0, "nothing was added to the queue %q", name)
	return id
}

func (t *team) claim(queue string) *domain.Item {
	claim := must(t.reviewer.Claim(t.ctx, queue))
	expect(claim.Item != nil, "a queue had no item to give: %+v", claim.Reason)
	return claim.Item
}

func (t *team) review(queue string, answer domain.Answer) {
	must(t.reviewer.Submit(t.ctx, queue, t.claim(queue).ID, domain.Review{Scores: []domain.Answer{answer}}))
}
