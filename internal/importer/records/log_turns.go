package records

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// loggedTalk makes turns of one conversation in a chat log, given its messages in order.
type loggedTalk struct {
	*converter
	number    int32
	sessionID string
	isLeftOut bool

	turns   turnSplitter
	earlier digest // of the turns so far

	// The turn in hand.
	known facts // of its first message
	rows  []record
	size  int
}

func (t *loggedTalk) add(r record) {
	known, err := t.factsOf(r)
	if err != nil {
		t.out.Problem(r.place, err)
		return
	}
	message := t.messageIn(r)
	if t.sessionID == "" {
		opening := known.digest.with(encodeMessages([]domain.Message{message}))
		t.sessionID = cmp.Or(known.session, "chat-"+opening.traceID()[:12])
		t.onSession()
	}
	if t.turns.startsTurn(message) || t.size > mostHeldBytes {
		t.endTurn()
	}
	if len(t.rows) == 0 {
		t.known = known
	}
	t.turns.add(message)
	t.rows = append(t.rows, r)
	t.size += heldBytes(r)
}

// leaveOut reports, once, that the conversation can't be put in order.
func (t *loggedTalk) leaveOut(first record) {
	if t.isLeftOut {
		return
	}
	t.isLeftOut = true
	t.out.Problem(first.place, fmt.Errorf("this row's conversation was left out: the file is not oldest first, "+
		"and some of its messages have the same %s or none; save the rows in the order that they were said",
		t.times.field.name))
}

// endTurn gives out the turn in hand, if there is one.
func (t *loggedTalk) endTurn() {
	if len(t.rows) == 0 {
		return
	}
	done := t.turns.take()
	trace := done.after(t.earlier.with(t.known.digest.traceID()))
	shared := t.known.attributes.with("session.id", t.sessionID)
	last := t.rows[len(t.rows)-1]
	shared = shared.with(IDKey, idIn(t.id, last)) // an answer is what labels that come later are of
	start := t.startOf(t.known, len(done.calls)+1)
	t.out.Spans(t.rows[0].place, grouped(done.spans(trace, t.name, start, shared)...))
	t.labelTurn(trace.traceID())
	t.earlier = trace
	t.rows = nil
	t.size = 0
}

// labelTurn gives the turn its messages' labels. An author has one score of a name there,
// so it is that of their last rated message, which is the nearest to the turn's answer.
func (t *loggedTalk) labelTurn(traceID string) {
	type slot struct {
		name, author string
		kind         domain.AuthorKind
	}
	given := map[slot]format.PlacedScore{}
	for _, row := range slices.Backward(t.rows) {
		for _, score := range t.scoresOf(row) {
			key := slot{format.ScoreName(score.Name), strings.ToLower(score.Author.Name), score.Author.Kind}
			later, isTaken := given[key]
			switch {
			case !isTaken:
				score.TraceID = traceID
				given[key] = format.PlacedScore{Score: score, Place: row.place}
				t.out.Score(row.place, score)
			case !saysTheSame(score, later.Score):
				t.out.Problem(row.place, fmt.Errorf("the score %s was left out: %s gives the same turn another, "+
					"and a turn has one from each author", domain.Clip(score.Name, 64), later.Place))
			}
		}
	}
}

func saysTheSame(a, b format.Score) bool {
	return strings.EqualFold(a.Value.String(), b.Value.String()) && a.Comment == b.Comment
}
