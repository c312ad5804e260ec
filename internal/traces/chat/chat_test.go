package chat_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/traces/chat"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var roles = map[byte]string{'S': "system", 'Q': "user", 'A': "assistant", 'C': "assistant", 'R': "tool"}

// messages makes a message of each word: a System prompt, a Question, an Answer, a tool Call or its Result.
func messages(words string) (list []domain.Message) {
	for word := range strings.FieldsSeq(words) {
		kind := map[byte]string{'C': domain.PartToolCall, 'R': domain.PartToolResponse}[word[0]]
		part := fmt.Sprintf(`{"type":%q,"content":%q,"id":%q,"name":%[3]q}`, kind, word, word[1:])
		if kind == "" {
			part = fmt.Sprintf(`{"type":"text","content":%q}`, word)
		}
		list = append(list, domain.Message{Role: roles[word[0]], Parts: []domain.Part{json.RawMessage(part)}})
	}
	return list
}

func content(words string) *domain.Content {
	if words == "" {
		return nil
	}
	if json.Valid([]byte(words)) {
		return &domain.Content{Value: json.RawMessage(words)}
	}
	return &domain.Content{Messages: messages(words)}
}

func wordsOf(list []domain.Message) string {
	var words []string
	for _, message := range list {
		words = append(words, gjson.GetBytes(message.Parts[0], "content").Str)
	}
	return strings.Join(words, " ")
}

// reading is what a person sees of an exchange, with its earlier messages in brackets.
func reading(e chat.Exchange) string {
	earlier := wordsOf(e.Earlier)
	if earlier != "" {
		earlier = "(" + earlier + ")"
	}
	line := fmt.Sprintln(wordsOf(e.System), earlier, wordsOf(e.Asked), string(e.Input), wordsOf(e.Answer),
		string(e.Output))
	return strings.Join(strings.Fields(line), " ")
}

func TestAnExchange(t *testing.T) {
	for _, test := range [][3]string{
		{"S Q1 A1 Q2", "A2", "S (Q1 A1) Q2 A2"},
		{"Q1 A1 Q2 Q3", "A3", "(Q1 A1) Q2 Q3 A3"},
		{"Q1 A1 Q2 S Q3", "A3", "(Q1 A1) Q2 S Q3 A3"},
		{"Q1 C1 R1", "Q1 C1 R1 A1", "Q1 C1 R1 A1"},
		{"Q2", "Q1 A1 Q2 A2", "(Q1 A1) Q2 A2"},
		{"Q1", "Q1 A1 Q1 A2", "(A1) Q1 A2"},
		{"Q1", "A1 Q2 A2", "Q1 A1 Q2 A2"},
		{"S", "", "S"},
		{`"Q2"`, "Q1 A1 Q2 A2", `(Q1 A1) "Q2" A2`},
		{`{"messages":[["user","Q1"]],"n":1}`, `{"messages":[["user","Q1"],["ai","A1"]],"n":2}`, `Q1 {"n":1} A1 {"n":2}`},
	} {
		if got := reading(chat.Of(content(test[0]), content(test[1]))); got != test[2] {
			t.Errorf("%s and %s read %q, want %q", test[0], test[1], got, test[2])
		}
	}
}

func TestATranscript(t *testing.T) {
	var transcript chat.Transcript
	for _, turn := range [][3]string{
		{"S Q0 A0 Q1", "A1", "S (Q0 A0) Q1 A1"},
		{"S Q0 A0 Q1 C1 R1 A1 Q2", "", "Q2"},
		{"S Q1 A1 Q2 Q3", "A3", "Q3 A3"},
		{"S2 Q3 A3 Q4 C4 R4 A4 Q3", "A5", "S2 (Q4 C4 R4 A4) Q3 A5"},
		{`"Q6"`, `{"answer":"A6"}`, `"Q6" {"answer":"A6"}`},
		{"Q6 A6 Q6 Q7", "A7", "Q6 Q7 A7"},
	} {
		if got := reading(transcript.Next(chat.Of(content(turn[0]), content(turn[1])))); got != turn[2] {
			t.Errorf("%s and %s read %q, want %q", turn[0], turn[1], got, turn[2])
		}
	}
}

func TestEachMessageIsReadOnceHoweverItIsResent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var transcript chat.Transcript
		var said, read []string
		for range rapid.IntRange(1, 8).Draw(t, "turns") {
			before := len(said)
			for range rapid.IntRange(1, 3).Draw(t, "questions") {
				said = append(said, fmt.Sprint("Q", len(said)))
			}
			input := said[rapid.IntRange(0, before).Draw(t, "resent from"):]
			var output []string
			if rapid.Bool().Draw(t, "answered") {
				said = append(said, fmt.Sprint("A", len(said)))
				output = said[rapid.IntRange(0, len(said)-1).Draw(t, "echoed from"):]
			}
			turn := chat.Of(content(strings.Join(input, " ")), content(strings.Join(output, " ")))
			read = append(read, strings.Fields(reading(transcript.Next(turn)))...)
		}
		if !slices.Equal(read, said) {
			t.Fatalf("read %v, want %v", read, said)
		}
	})
}

func TestOnlyAnsweredCallsThatAreShownElsewhereGo(t *testing.T) {
	kept := chat.WithoutCalls(messages("A0 C1 R1 C2 R2 A1 C3"), func(tool string) bool { return tool != "2" })
	if got := wordsOf(kept); got != "A0 C2 R2 A1 C3" {
		t.Errorf("kept %s", got)
	}
}
