package sessions_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func textsOf(turn domain.Turn) (texts []string) {
	for _, side := range []*domain.Content{turn.Conversation.Input, turn.Conversation.Output} {
		for _, message := range domain.OrZero(side).Messages {
			texts = append(texts, gjson.GetBytes(message.Parts[0], "content").Str)
		}
	}
	return texts
}

func TestALongChatReadsForwardsWithEachMessageOnce(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const turns = 120
		spans := resendingChat("chat", turns)
		late := spans[6]
		spans = slices.Delete(spans, 6, 7)
		slices.Reverse(spans)
		w.SendSpans(spans...)
		w.SendSpans(late)

		want := []string{"Be brief."}
		for number := 1; number <= turns; number++ {
			want = append(want, fmt.Sprint("Question ", number), fmt.Sprint("Answer ", number))
		}
		var got []string
		for at := new(1); at != nil; {
			page := Must(w.Lead.Turns(ctx, turnsOfChat(strconv.Itoa(*at), 0)))(t)
			for _, turn := range page.Turns {
				got = append(got, textsOf(turn)...)
			}
			at = page.Next
		}
		Equal(t, "what was said", got, want)

		around := turnsOfChat(strings.ToUpper(TraceID(77)), 2)
		around.Context = 3
		page := Must(w.Lead.Turns(ctx, around))(t)
		Equal(t, "the page at a turn", []int{page.At, page.Turns[0].Number, *page.Next}, []int{77, 74, 79})

		var earlier domain.TurnQuery
		earlier.Through = TraceID(6)
		page = Must(w.Lead.Turns(ctx, earlier))(t)
		Equal(t, "up to turn six", []any{len(page.Turns), page.Session.Turns, page.Next}, []any{6, 6, (*int)(nil)})
	})
}

func TestATurnHasItsToolsAndErrors(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		tool := Span{Trace: 2, ID: 2, Parent: 1, Name: "tool", Error: "No such order", Attributes: Attributes{
			"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "find_order",
			"gen_ai.tool.call.arguments": `{"id":7}`,
		}}
		second := turn("chat", 2)
		tool.Start, tool.End = second.Start, second.End
		w.SendSpans(turn("chat", 1), second, tool)
		page := Must(w.Lead.Turns(ctx, turnsOfChat("", 0)))(t)
		step := page.Turns[1].Steps[0]
		Equal(t, "the step", []string{step.Name, string(step.Input.Value), *step.StatusMessage},
			[]string{"find_order", `{"id":7}`, "No such order"})
		Equal(t, "the turns that failed", page.Failed, []int{2})
	})
}

func TestAPageOfVeryLargeTurnsIsShortButHasTheOneAskedFor(t *testing.T) {
	w := NewWorld(t, SQLite)
	for number := range uint64(6) {
		span := turn("chat", number+1)
		span.Attributes["gen_ai.output.messages"] = Messages("assistant", strings.Repeat("long ", 500_000))
		w.SendSpans(span)
	}
	query := turnsOfChat("4", 10)
	query.Context = 10
	page := Must(w.Lead.Turns(ctx, query))(t)
	Equal(t, "the turns given", []int{page.Turns[0].Number, len(page.Turns), *page.Next}, []int{3, 2, 5})
}

func TestAPageIsShortWhereEveryTurnResendsThousandsOfMessages(t *testing.T) {
	w := NewWorld(t, SQLite)
	var spans []Span
	for number := range uint64(130) {
		spans = append(spans, turn("chat", number+1))
	}
	spans[119].Attributes["gen_ai.input.messages"] = Messages(slices.Repeat([]string{"user", "Again"}, 3000)...)
	w.SendSpans(spans...)
	query := turnsOfChat("120", 15)
	query.Context = 10
	page := Must(w.Lead.Turns(ctx, query))(t)
	Equal(t, "the turns given", []int{page.Turns[0].Number, *page.Next}, []int{118, 123})
}

func TestWhatIsNotThereIsNamed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(turn("chat", 1), turn("other", 2), Chat(3, "In no session", ""))
		get := func(query string) Reply { return w.Call(w.Lead, "GET /api/sessions/turns?"+query, "") }
		Refused(t, get(""), 422, domain.InvalidRequest, "session")
		Refused(t, get("session=missing"), 404, domain.NotFound, "no trace has this session id")
		Refused(t, get("session=chat&at=2"), 422, domain.InvalidRequest, "from 1 to 1")
		Refused(t, get("session=chat&at="+TraceID(2)), 404, domain.NotFound, "not a turn")
		Refused(t, get("session=chat&through="+TraceID(2)), 404, domain.NotFound, "not a turn")
		Refused(t, get("through="+TraceID(3)), 404, domain.NotFound, "not a turn")
		Equal(t, "an id pasted with a space", get("session=chat+").Status, 200)
	})
}
