package genai_test

import (
	"strings"
	"testing"

	"divergent/internal/ingest/genai"
)

func TestQuestion(t *testing.T) {
	for content, want := range map[string]string{
		`null`: "", chat(system): "",
		chat(system, turn("user", says("Old")), turn("user", picture, says("Hi")), turn("assistant", call), turn("user", response)): "Hi",

		`{"value":"a \"b\"\n"}`:                                       "a \"b\"\n",
		`{"value":{"context":"Notes","question":"Hi"}}`:               "Hi",
		`{"value":{"id":7,"input":"Hi","instruction":"Shout"}}`:       "instruction: Shout, input: Hi",
		`{"value":{"kwargs":{"task":"Shout","text":"Hi"}}}`:           "task: Shout, text: Hi",
		`{"value":{"instruction":"","input":"Hi"}}`:                   "Hi",
		`{"value":{"instructions":"Be brief","input":"Hi"}}`:          "Hi",
		`{"value":{"args":["Hi"],"kwargs":{}}}`:                       "Hi",
		`{"value":{"args":["<Agent>"],"kwargs":{"query":"Hi"}}}`:      "Hi",
		`{"value":{"inputs":{"input":"Hi"}}}`:                         "Hi",
		`{"value":{"step":2,"messages":[["user","Hi"],["ai","Yo"]]}}`: "Hi",
		`{"value":{"city":"S\u00e3o Paulo","id":9007199254740993,"x":null,"scan":"` + strings.Repeat("QUJdeF01", 40) + `"}}`: "city: São Paulo, id: 9007199254740993, x: null, scan: …",
	} {
		if got := genai.Question(contentOf(t, content)); got != want {
			t.Errorf("Question(%s) = %q, want %q", content, got, want)
		}
	}
}

func TestAnswer(t *testing.T) {
	for content, want := range map[string]string{
		`null`: "",
		chat(turn("assistant", says("Looking."), call, response, says("Yes"))): "Yes",
		chat(turn("assistant", reasoning, says("Looking."), call)):             "Looking.",

		chat(turn("assistant", call)):                  `find({"n":9007199254740993})`,
		chat(turn("tool", response)):                   "found",
		`{"value":{"question":"Hi","answer":"Yes"}}`:   "Yes",
		`{"value":[{"content":"A"},{"content":"B"}]}`:  "{content: A}, {content: B}",
		`{"value":{"output":{"approved":true,"n":1}}}`: "approved: true, n: 1",

		`{"value":{"charged":[],"failed":["Visa ending 4242"]}}`:      "charged: [], failed: [Visa ending 4242]",
		`{"value":{"error":"Card declined"}}`:                         "error: Card declined",
		`{"value":{"context":"Notes","message":"Refund","ok":false}}`: "message: Refund, ok: false",
		`{"value":{"messages":[["ai","Done"]],"step":2}}`:             "Done",
		`{"value":{"messages":[["ai","Done"]],"error":"Timed out"}}`:  "error: Timed out",

		chat(hello, turn("assistant", says("Yes")), turn("user", says("Why?"))):                          "",
		chat(hello, turn("assistant", says("Yes")), turn("user", says("Why?")), turn("assistant", call)): `find({"n":9007199254740993})`,
		chat(turn("assistant", says("<think>Hm.</think>\n\nNo."))):                                       "No.",
		chat(turn("assistant", says("<think>Hm, cut sho"))):                                              "",
		chat(turn("assistant", says(`{"a":"\u5927\ud83e\udded \\u5927 \u0022\ud83e \u59`))):              `{"a":"大🧭 \\u5927 \u0022\ud83e \u59`,
		chat(turn("assistant", says(`Write \u5927 for it.`))):                                            `Write \u5927 for it.`,
	} {
		if got := genai.Answer(contentOf(t, content)); got != want {
			t.Errorf("Answer(%s) = %q, want %q", content, got, want)
		}
	}
}
