package sample

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// plotSeed fixes which exchanges happen and how they are judged. Left to the
// caller's seed, so small a sample would now and then show no dispute or a flawless judge.
const plotSeed = 1

// Generate makes the sample data, the same for the same arguments. The seed decides ids and timings.
func Generate(now time.Time, seed uint64) Set {
	plot := newDice(plotSeed)
	noise := newDice(seed)
	sessions := cast(loadConversations(), plot)
	schedule(sessions, now, noise)
	set := Set{Authors: authors(), Criteria: criteria(), Queue: queueSettings()}
	var exchanges []exchange
	for _, s := range sessions {
		exchanges = append(exchanges, s.play(noise)...)
	}
	judgeAll(exchanges, plot)
	judgeSessions(exchanges)
	noteAll(exchanges)
	set.Preferences = compareReleases(exchanges)
	for _, e := range exchanges {
		set.Traces = append(set.Traces, e.Trace)
	}
	return set
}

// session is one playing of a conversation.
type session struct {
	conversation
	earlier     bool // on the app's previous release
	model       model
	environment string
	user, order string
	arrivals    []time.Time // of each turn's trace
}

// exchange is a trace, with what reviewers need to know of it.
type exchange struct {
	Trace
	sessionID string
	turn      turn
	faults    []spanFault

	earlier bool // from the app's previous release
}

type spanFault struct{ spanID, reason string }

// cast plays each conversation on the previous release and then on the current
// one, and ends with the featured ones. It gives the oldest first.
func cast(conversations []conversation, plot dice) (sessions []session) {
	orders := map[string]string{} // by opening question, so that both releases are asked the same
	add := func(conversations []conversation, earlier bool) {
		for _, c := range conversations {
			s := session{
				conversation: c, earlier: earlier, model: pick(plot, c.app.Models), environment: "production",
				user:  fmt.Sprintf("usr_%06x", newDice(plot.Uint64N(usersInAll)).Uint32()>>8),
				order: fmt.Sprintf("A-%d", 41000+150*len(sessions)+plot.IntN(150)),
			}
			s.order = cmp.Or(orders[c.Turns[0].User], s.order)
			orders[c.Turns[0].User] = s.order
			if plot.chance(0.15) {
				s.environment = "staging"
			}
			sessions = append(sessions, s)
		}
	}
	add(shuffled(plot, conversations), true)
	// Featured conversations go first here, so that they are far from their last playing.
	current := shuffled(plot, conversations)
	slices.SortStableFunc(current, func(a, b conversation) int {
		return cmp.Compare(min(b.Featured, 1), min(a.Featured, 1))
	})
	add(current, false)
	featured := slices.DeleteFunc(current, func(c conversation) bool { return c.Featured == 0 })
	slices.SortFunc(featured, func(a, b conversation) int { return cmp.Compare(b.Featured, a.Featured) })
	add(featured, false)
	return sessions
}

// usersInAll is small enough that some users come back.
const usersInAll = 40

// fill puts the session's order number into a text.
func (s session) fill(text string) string { return strings.ReplaceAll(text, "{order}", s.order) }

// dice is a seeded source of chance.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, ^seed))} }

func (d dice) chance(probability float64) bool { return d.Float64() < probability }

func (d dice) between(least, most time.Duration) time.Duration {
	return least + time.Duration(d.Int64N(int64(most-least)))
}

func (d dice) bytes(size int) []byte {
	id := make([]byte, size)
	for i := range id {
		id[i] = byte(d.Uint32())
	}
	return id
}

func (d dice) id(prefix string) string { return prefix + hex.EncodeToString(d.bytes(6)) }

func pick[T any](d dice, choices []T) T { return choices[d.IntN(len(choices))] }

func shuffled[T any](d dice, items []T) []T {
	items = slices.Clone(items)
	d.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
