package records

// Ordering the messages of a conversation that share a time. A file that is oldest first has them as they were said.
// Sorting it another way may have kept, reversed or mixed them, so then they must take turns to be believed.

import (
	"slices"

	"divergent/internal/domain"
)

// speaker is a message's part in a turn. They are in the order of a turn.
type speaker uint8

const (
	instructor speaker = iota // the system prompt
	asker
	toolCaller
	tool
	answerer
)

// followers says who may speak after whom. A conversation starts as if after its system prompt.
var followers = map[speaker][]speaker{
	instructor: {instructor, asker},
	asker:      {toolCaller, answerer},
	toolCaller: {tool},
	tool:       {tool, toolCaller, answerer},
	answerer:   {asker},
}

func speakerOf(message domain.Message) speaker {
	has := func(kind string) bool {
		return slices.ContainsFunc(message.Parts, func(part domain.Part) bool { return typeOf(part) == kind })
	}
	switch {
	case domain.IsSystem(message.Role):
		return instructor
	case asks(message):
		return asker
	case has(domain.PartToolCall):
		return toolCaller
	case has(domain.PartToolResponse):
		return tool
	default:
		return answerer
	}
}

// tieOrder is a way to order rows that share a time.
type tieOrder uint8

const (
	asWritten tieOrder = iota
	reversed
	bySpeaker
	unknownOrder
)

func (o tieOrder) arrange(tied []logRow) []logRow {
	if o == asWritten || len(tied) == 1 {
		return tied
	}
	arranged := slices.Clone(tied)
	if o == reversed {
		slices.Reverse(arranged)
	} else {
		slices.SortStableFunc(arranged, func(a, b logRow) int { return int(a.Speaker) - int(b.Speaker) })
	}
	return arranged
}

// tieOrders chooses an order for each conversation, by its number.
func (l *chatLog) tieOrders() []tieOrder {
	conversations := l.timeline.conversations
	orders := make([]tieOrder, len(conversations))
	direction := l.timeline.direction()
	if direction == oldestFirst && l.timeline.within.back == 0 {
		return orders
	}
	var trial tieTrial
	for tied := range l.rows.ties() {
		number := tied[0].Position.Conversation
		if number != trial.conversation {
			trial = tieTrial{conversation: number}
		}
		switch {
		case direction == oldestFirst && !conversations[number].goesBack:
			orders[number] = asWritten
		case conversations[number].lacksTime:
			orders[number] = unknownOrder
		default:
			trial.add(tied)
			orders[number] = trial.verdict(direction)
		}
	}
	return orders
}

// tieTrial follows one conversation in each order, to find those in which its speakers take turns.
type tieTrial struct {
	conversation int32
	time         int64 // the last
	wasTied      bool  // whether that time had several rows
	isTooLarge   bool  // the rows of some time came in parts, and so can't be arranged
	last         [unknownOrder]speaker
	hasFailed    [unknownOrder]bool
}

func (t *tieTrial) add(tied []logRow) {
	t.isTooLarge = t.isTooLarge || tied[0].Position.Time == t.time
	t.time = tied[0].Position.Time
	isTied := len(tied) > 1
	isInDoubt := isTied || t.wasTied // elsewhere, the times show that someone did speak twice
	for order := range unknownOrder {
		for _, row := range order.arrange(tied) {
			if isInDoubt && !slices.Contains(followers[t.last[order]], row.Speaker) {
				t.hasFailed[order] = true
			}
			t.last[order] = row.Speaker
		}
	}
	t.wasTied = isTied
}

func (t *tieTrial) verdict(file direction) tieOrder {
	switch {
	case t.isTooLarge:
		return unknownOrder
	case !t.hasFailed[bySpeaker]:
		return bySpeaker
	case file == shuffled || t.hasFailed[asWritten] == t.hasFailed[reversed]:
		return unknownOrder
	case t.hasFailed[asWritten]:
		return reversed
	default:
		return asWritten
	}
}
