package access_test

import (
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// turn is a trace of one session, which starts as many seconds in as its number.
func turn(number uint64) Span {
	span := Chat(number, "question", "answer")
	span.Attributes["session.id"] = "chat"
	span.Start = time.Duration(number) * time.Second
	span.End = span.Start + time.Second
	return span
}

func TestAnAnnotatorReadsTheirItemsAndWhatLedUpToThem(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(turn(3), turn(2), turn(1)) // not in the order that they happened
		w.Chats(4, 6)
		queue := w.Queue(domain.QueueChange{Blind: new(false)}, TraceIDs(2, 4, 5)...)
		w.Queue(domain.QueueChange{}, TraceID(6))
		a := w.Annotator("Annotator A", queue)
		readable := func() (numbers []uint64) {
			for number := uint64(1); number <= 6; number++ {
				_, err := a.Conversation(ctx, TraceID(number))
				if err == nil {
					numbers = append(numbers, number)
				} else {
					Equal(t, "any other trace", domain.AsError(err).Code, domain.NotFound)
				}
			}
			return numbers
		}
		Equal(t, "their queues", len(Must(a.Queues(ctx))(t).Queues), 1)
		Equal(t, "before claiming", readable(), nil)

		item := w.Claim(a, queue)
		Equal(t, "while holding a turn", readable(), []uint64{1, 2})
		var upToItem domain.TurnQuery
		upToItem.Through = item.TraceID
		turns := Must(a.Turns(ctx, upToItem))(t).Turns
		Equal(t, "the turns so far", []any{len(turns), turns[0].Trace.ID}, []any{2, TraceID(1)})
		w.Score(w.Lead, 2, "helpful", true)
		w.Submit(a, queue, item, true)
		scores := Must(a.Annotations(ctx, item.TraceID))(t).Scores
		Equal(t, "the scores that they see", []any{len(scores), scores[0].Author}, []any{1, a.Author})

		Must(a.Skip(ctx, queue, w.Claim(a, queue).ID, ""))(t)
		late := w.Claim(a, queue)
		Equal(t, "one submitted, one skipped and one held", readable(), []uint64{1, 2, 5})
		w.Pass(time.Hour)
		Equal(t, "once the lease has run out", readable(), []uint64{1, 2})
		w.Submit(a, queue, late, false)
		Equal(t, "after submitting late", readable(), []uint64{1, 2, 5})

		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Reviewers: &[]string{}}))(t)
		Equal(t, "once the queue no longer names them", readable(), nil)
	})
}
