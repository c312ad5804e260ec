package queues_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// model is what a queue should hold, kept apart from the code under test.
type model struct {
	*World
	queue   string
	people  []Actor
	items   []domain.Item // removed ones too
	needed  int
	removed map[string]bool // by item id
	revoked map[string]bool // by author id
	aside   map[string]bool
	outside map[string]bool // taken off the queue's list
	reviews map[place]*review
}

type place struct{ item, author string }

type review struct {
	state  domain.WorkState // submitted, skipped, reopened, given, replaced, or none
	answer *bool            // nil for "can't judge"
	stands bool
	hidden bool // set aside
}

func newModel(w *World) *model {
	m := &model{
		World: w, needed: 2, reviews: map[place]*review{},
		removed: map[string]bool{}, revoked: map[string]bool{}, aside: map[string]bool{}, outside: map[string]bool{},
	}
	for _, name := range []string{"A", "B", "C"} {
		m.people = append(m.people, w.Reviewer(name))
	}
	m.queue = w.Queue(domain.QueueChange{ReviewsPerItem: &m.needed, Reviewers: m.listed()}, w.Chats(1, 4)...)
	for _, status := range itemsIn(w, m.queue, "") {
		m.items = append(m.items, status.Item)
	}
	return m
}

func (m *model) listed() *[]string {
	var ids []string
	for _, who := range m.people {
		if !m.outside[who.ID] {
			ids = append(ids, who.ID)
		}
	}
	return &ids
}

func (m *model) canWork(who Actor) bool {
	return !m.revoked[who.ID] && !m.aside[who.ID] && !m.outside[who.ID]
}

func (m *model) of(item domain.Item, who Actor) *review {
	key := place{item.ID, who.ID}
	m.reviews[key] = cmp.Or(m.reviews[key], &review{})
	return m.reviews[key]
}

func (m *model) tally(item domain.Item) (reviews, waiting int) {
	for _, who := range m.people {
		r := m.of(item, who)
		if !r.hidden && r.state == domain.Submitted {
			reviews++
		}
		if !r.hidden && r.state.Awaited() {
			waiting++
		}
	}
	return reviews, waiting
}

func (m *model) isDone(item domain.Item) bool {
	reviews, waiting := m.tally(item)
	return reviews >= m.needed && waiting == 0
}

func (m *model) mayBeGiven(item domain.Item, who Actor) bool {
	reviews, waiting := m.tally(item)
	state := m.of(item, who).state
	return m.canWork(who) && !m.removed[item.ID] && (state.Awaited() || state == "" && reviews+waiting < m.needed)
}

// step does one thing, and checks that it is accepted just when the model says so.
func (m *model) step(t *rapid.T) {
	who := m.people[rapid.IntRange(0, len(m.people)-1).Draw(t, "who")]
	item := m.items[rapid.IntRange(0, len(m.items)-1).Draw(t, "item")]
	r := m.of(item, who)
	mayAct := m.canWork(who) && !m.removed[item.ID]
	accepted := func(want bool, code domain.Code) bool {
		Equal(t, "accepted, with the code "+string(code), code == "", want)
		return want
	}
	actions := []string{
		"submit", "submit", "submit", "claim", "claim", "send back", "skip", "flag", "unskip", "give",
		"expire", "edit", "aside", "list", "remove", "revoke",
	}
	switch action := rapid.SampledFrom(actions).Draw(t, "action"); action {
	case "claim":
		if claim, err := who.Claim(ctx, m.queue); err == nil && claim.Item != nil {
			state := m.of(*claim.Item, who).state
			Equal(t, "given what they may have", m.canWork(who) && !state.Handled() && !m.isDone(*claim.Item), true)
		}
	case "submit": // or amend
		answer := rapid.Ptr(rapid.Bool(), true).Draw(t, "answer")
		if accepted(mayAct, CodeOf(who.Submit(ctx, m.queue, item.ID, Answering(answer)))) {
			*r = review{state: domain.Submitted, answer: answer, stands: true}
		}
	case "skip", "flag":
		leave := who.Skip
		if action == "flag" {
			leave = who.Flag
		}
		if accepted(mayAct, CodeOf(leave(ctx, m.queue, item.ID, "why"))) && !r.state.Handled() {
			*r = review{state: domain.Skipped}
		}
	case "unskip":
		if accepted(mayAct, CodeOf(who.Unskip(ctx, m.queue, item.ID))) && r.state == domain.Skipped {
			r.state = ""
		}
	case "send back":
		before := *r
		hasHadIt := slices.Contains([]domain.WorkState{domain.Submitted, domain.Skipped, domain.Reopened}, r.state)
		r.state = domain.Reopened
		reviews, _ := m.tally(item)
		want := hasHadIt && !m.aside[who.ID] && !m.removed[item.ID] && reviews < m.needed
		if !accepted(want, CodeOf(m.Lead.Reopen(ctx, m.queue, item.ID, domain.Reason{Author: who.ID}))) {
			*r = before
		}
	case "give":
		handover := domain.Handover{Items: []string{item.ID}, Author: who.ID}
		if accepted(mayAct, CodeOf(m.Lead.Give(ctx, m.queue, handover))) && r.state != domain.Submitted {
			m.give(item, who)
		}
	case "expire":
		m.Elapsed.Add(int64(lease))
	case "edit":
		m.needed = rapid.IntRange(1, 3).Draw(t, "reviews")
		Must(m.Lead.UpdateQueue(ctx, m.queue, domain.QueueChange{ReviewsPerItem: &m.needed}))(t)
	case "list":
		m.outside[who.ID] = !m.outside[who.ID] && len(*m.listed()) > 1
		Must(m.Lead.UpdateQueue(ctx, m.queue, domain.QueueChange{Reviewers: m.listed()}))(t)
	case "aside":
		m.toggleAside(t, who)
	case "remove":
		accepted(!m.removed[item.ID], CodeOf(m.Lead.RemoveItem(ctx, m.queue, item.ID)))
		m.removed[item.ID] = true
	case "revoke":
		accepted(!m.revoked[who.ID], CodeOf(m.Lead.RevokeKey(ctx, who.ID)))
		m.revoked[who.ID] = true
	}
}

func (m *model) give(item domain.Item, to Actor) {
	for _, other := range m.people {
		r := m.of(item, other)
		switch {
		case other.ID == to.ID && r.state != domain.Reopened:
			r.state = domain.Given
		case other.ID == to.ID || r.hidden:
		case r.state == domain.Reopened:
			*r = review{state: domain.Replaced}
		case r.state == domain.Given:
			r.state = ""
		}
	}
}

func (m *model) toggleAside(t *rapid.T, who Actor) {
	call := m.Lead.SetAside
	if m.aside[who.ID] {
		call = m.Lead.Restore
	}
	Must(call(ctx, m.queue, who.ID))(t)
	m.aside[who.ID] = !m.aside[who.ID]
	for _, item := range m.items {
		r := m.of(item, who)
		if m.removed[item.ID] {
			continue
		}
		if r.hidden && r.state.Awaited() && m.isDone(item) {
			*r = review{state: domain.Replaced}
		}
		r.hidden = m.aside[who.ID]
	}
}

// check holds the scores, the counts and the rows against the model.
func (m *model) check(t *rapid.T) {
	want := map[string]any{}
	got := map[string]any{}
	var counts domain.QueueCounts
	for _, item := range m.items {
		for _, who := range m.people {
			if r := m.of(item, who); r.stands && !r.hidden && r.answer != nil {
				want[item.TraceID+who.ID] = *r.answer
			}
		}
	}
	for _, score := range m.AllScores(domain.ScoreQuery{}) {
		got[score.TraceID+score.Author.ID] = score.Value.Any()
	}
	Equal(t, "scores", got, want)

	for _, row := range itemsIn(m.World, m.queue, "") {
		reviews, _ := m.tally(row.Item)
		Equal(t, "an item", []any{m.removed[row.ID], row.Reviews, row.Done}, []any{false, reviews, m.isDone(row.Item)})
		counts.Items++
		counts.Reviews += reviews
		if row.Done {
			counts.Done++
		}
		canMove := slices.ContainsFunc(m.people, func(who Actor) bool { return m.mayBeGiven(row.Item, who) })
		Equal(t, "done, to be had, or shown as stuck", row.Done || canMove || row.Stuck, true)
	}
	Equal(t, "items", counts.Items, len(m.items)-len(m.removed))
	Equal(t, "counts", Must(m.Lead.Queue(ctx, m.queue))(t).Counts, counts)
}

// drain has everyone work until nothing is left. Whatever is then unfinished must be shown as stuck.
func (m *model) drain(t *rapid.T) {
	m.Elapsed.Add(int64(lease))
	for _, who := range m.people {
		for m.canWork(who) {
			left := *Must(who.Queues(ctx))(t).Queues[0].LeftForMe
			claim := Must(who.Claim(ctx, m.queue))(t)
			Equal(t, "whether anything is left", left > 0, claim.Item != nil)
			if claim.Item == nil {
				break
			}
			Equal(t, "given what the model allows", m.mayBeGiven(*claim.Item, who), true)
			Must(who.Submit(ctx, m.queue, claim.Item.ID, Answering(true)))(t)
			*m.of(*claim.Item, who) = review{state: domain.Submitted, answer: new(true), stands: true}
		}
	}
	m.check(t)
	open := itemsIn(m.World, m.queue, "open")
	Equal(t, "stuck items", itemsIn(m.World, m.queue, "stuck"), open)
	progress := Must(m.Lead.Progress(ctx, m.queue))(t)
	Equal(t, "the count of stuck items", progress.Stuck, len(open))
	submitted := 0
	for _, each := range progress.Reviewers {
		submitted += each.Submitted
	}
	Equal(t, "reviews by person", submitted, Must(m.Lead.Queue(ctx, m.queue))(t).Counts.Reviews)
}

func TestNoWorkIsLostOrStuckUnseen(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		orgs := 0
		rapid.Check(t, func(t *rapid.T) {
			orgs++
			m := newModel(w.NewOrg(fmt.Sprint("org ", orgs)))
			for range rapid.IntRange(10, 30).Draw(t, "steps") {
				m.step(t)
				m.check(t)
			}
			m.drain(t)
		})
	})
}
