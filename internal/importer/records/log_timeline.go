package records

import "time"

// direction is the way that a chat log's rows run.
type direction int

const (
	oldestFirst direction = iota
	newestFirst
	shuffled
)

// logPosition is what a chat log's rows are sorted by.
type logPosition struct {
	Conversation int32 // numbered as they are met
	Time         int64
	Row          int
}

func (p logPosition) isTiedWith(other logPosition) bool {
	return p.Conversation == other.Conversation && p.Time == other.Time
}

// timeline learns how a chat log's rows are ordered, from their times.
type timeline struct {
	numbers       map[uint64]int32 // by session
	conversations []conversationTimes
	last          logPosition

	within, across steps // between the rows of one conversation, and between any rows
	isInterleaved  bool
}

type conversationTimes struct {
	last      int64
	goesBack  bool
	lacksTime bool // in some message
}

// add places the next row. One with no time stays behind the last of its conversation.
func (t *timeline) add(session string, said time.Time) logPosition {
	number := t.numberOf(session)
	conversation := &t.conversations[number]
	if said.IsZero() {
		conversation.lacksTime = true
	} else {
		now := said.UnixNano()
		t.within.count(conversation.last, now)
		t.across.count(t.last.Time, now)
		conversation.goesBack = conversation.goesBack || now < conversation.last
		conversation.last = now
	}
	t.isInterleaved = t.isInterleaved || number < t.last.Conversation
	t.last = logPosition{Conversation: number, Time: conversation.last, Row: t.last.Row + 1}
	return t.last
}

func (t *timeline) numberOf(session string) int32 {
	if t.numbers == nil {
		t.numbers = map[uint64]int32{}
	}
	key := digest{}.with(session).short()
	number, isKnown := t.numbers[key]
	if !isKnown {
		number = int32(len(t.conversations))
		t.numbers[key] = number
		t.conversations = append(t.conversations, conversationTimes{})
	}
	return number
}

func (t *timeline) direction() direction {
	if t.within != (steps{}) {
		return t.within.direction()
	}
	// Each conversation has one time. Whole conversations in no order of time were listed by something else.
	if t.across.direction() == shuffled && !t.isInterleaved {
		return oldestFirst
	}
	return t.across.direction()
}

// steps counts how often time goes each way from one row to the next.
type steps struct{ forward, back int }

func (s *steps) count(from, to int64) {
	switch {
	case from == 0: // there was no time before it
	case to > from:
		s.forward++
	case to < from:
		s.back++
	}
}

// direction allows for a few rows that were written late.
func (s steps) direction() direction {
	const stepsPerStray = 10
	switch {
	case s.back*stepsPerStray <= s.forward:
		return oldestFirst
	case s.forward*stepsPerStray <= s.back:
		return newestFirst
	default:
		return shuffled
	}
}
