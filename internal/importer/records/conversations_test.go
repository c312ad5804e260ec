package records_test

import (
	"strings"
	"testing"

	"divergent/internal/importer/records"
	"divergent/internal/ingest/genai"
	. "divergent/internal/testkit"
)

const openAIChat = `[{"role": "system", "content": "Be brief"}, {"role": "user", "content": "Weather?"},
	{"role": "assistant", "content": null, "tool_calls": [
		{"id": "1", "type": "function", "function": {"name": "forecast", "arguments": "{\"city\":\"Oslo\"}"}},
		{"id": "2", "type": "function", "function": {"name": "clock", "arguments": "{}"}}]},
	{"role": "tool", "tool_call_id": "2", "content": "noon"}, {"role": "tool", "tool_call_id": "1", "content": "rain"},
	{"role": "assistant", "content": "It's wet"}, {"role": "user", "content": "Thanks"}, {"role": "assistant", "content": "Bye"}]`

var (
	twoTurns = []string{"Weather? -> It's wet", "Thanks -> Bye"}
	twoCalls = []string{`forecast({"city":"Oslo"}) = rain`, "clock({}) = noon"}
)

func TestAConversationBecomesTurnsWithTheirToolCalls(t *testing.T) {
	anthropic := `[{"role": "user", "content": "Weather?"}, {"role": "assistant", "content": [
		{"type": "tool_use", "id": "1", "name": "forecast", "input": {"city":"Oslo"}},
		{"type": "tool_use", "id": "2", "name": "clock", "input": {}}]},
		{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "rain"},
		{"type": "tool_result", "tool_use_id": "2", "content": "noon"}]},
		{"role": "assistant", "content": "It's wet"}, {"role": "user", "content": "Thanks"}, {"role": "assistant", "content": "Bye"}]`
	withSession := strings.ReplaceAll(openAIChat, `{"role"`, `{"session_id": "s", "role"`)
	for name, file := range map[string]string{
		"OpenAI's":           `{"messages": ` + openAIChat + `}`,
		"Anthropic's":        `[{"dialog": ` + anthropic + `}]`,
		"only the messages":  openAIChat,
		"in a cell":          "id,messages\n7,\"" + strings.ReplaceAll(openAIChat, `"`, `""`) + "\"\n",
		"a message a record": withSession,
	} {
		got := read(t, file, records.Mapping{})
		Equal(t, name, []any{got.traces, got.steps(), got.problems}, []any{twoTurns, twoCalls, []string(nil)})
	}
	for name, file := range map[string]string{
		"ShareGPT's": `{"conversations": [{"from": "human", "value": "Weather?"}, {"from": "gpt", "value": "It's wet"},
			{"from": "human", "value": "Thanks"}, {"from": "gpt", "value": "Bye"}]}`,
		"as pandas writes a list": "messages\treply\n" + `[{'role': 'User', 'content': 'Weather?', 'name': None}, ` +
			`{'role': 'Assistant', 'content': "It's wet"}, {'role': 'User', 'content': 'Thanks'}]` + "\tBye\n",
		"as text": `{"transcript": "\n\nHuman: Weather?\n\nAssistant: It's wet\n\nHuman: Thanks\n\nAssistant: Bye"}`,
	} {
		Equal(t, name, read(t, file, records.Mapping{}).traces, twoTurns)
	}
}

func TestAConversationsLabelIsOfItsSession(t *testing.T) {
	got := read(t, `{"id": 7, "solved": true, "messages": `+openAIChat+`}`, labelled("solved"))
	first, last := got.spans[0], got.spans[len(got.spans)-1]
	session := genai.Read(&first).SessionID
	score := got.found.Scores[0]
	Equal(t, "the session", []string{genai.Read(&last).SessionID, session[:2]}, []string{session, "7-"})
	Equal(t, "the score's target", []string{score.SessionID, score.TraceID}, []string{session, got.traceIDs[1]})
	Equal(t, "the last turn's first message", genai.Input(&last).Messages[0].Role, "system")
	Equal(t, "starting after the first turn", last.Start > got.spans[2].Start, true)
}

func TestASessionThatHasGrownKeepsItsEarlierTurns(t *testing.T) {
	const opening = `{"session_id": "s", "transcript": "User: Weather?\nBot: It's wet`
	before := read(t, opening+`"}`, records.Mapping{})
	after := read(t, opening+`\nUser: Thanks\nBot: Bye"}`, records.Mapping{})
	Equal(t, "the turns", []any{after.traces, after.traceIDs[:1]}, []any{twoTurns, before.traceIDs})
}

func TestALogOfMessagesMayInterleaveSessions(t *testing.T) {
	log := "session,role,text,thumbs\na,user,Weather?,\nb,user,Hi,\na,bot,It's wet,up\na,user,Thanks,\nb,bot,Hello,\na,bot,Bye,\n"
	got := read(t, log, labelled("thumbs"))
	Equal(t, "the turns", got.traces, []string{twoTurns[0], twoTurns[1], "Hi -> Hello"})
	Equal(t, "the label's turn", got.found.Scores[0].TraceID, got.traceIDs[0])
}
