package chat_test

import (
	"encoding/json"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/traces/chat"
)

func TestCompareSharesWhatIsTheSameAndHidesWhatTellsAVersion(t *testing.T) {
	message := func(role, text string) string {
		return `{"role":"` + role + `","parts":[{"type":"text","content":"` + text + `"}]}`
	}
	messages := func(each ...string) string { return `{"messages":[` + strings.Join(each, ",") + `]}` }
	why := message("user", "Why?")
	answer := messages(message("assistant", "So."))
	const worked = `{"role":"assistant","name":"v2","parts":[{"type":"reasoning","content":"v2"},
		{"type":"tool_call","id":"1","name":"v2"},{"type":"text","content":"So."}]}`

	for name, c := range map[string]struct{ inputA, inputB, outputB, shared, ownA, ownB string }{
		"prompts, reasoning and tools": {
			messages(message("system", "v1"), why), messages(why), messages(worked), messages(why), "null", "null",
		},
		"thinking in the text": {
			messages(why), messages(why), messages(message("assistant", `<think>v2</think>\nSo.`)),
			messages(why), "null", "null",
		},
		"settings beside a question": {
			`{"value":{"model":"v1","question":"Why?","topic":"sky"}}`,
			`{"value":{"model":"v2","question":"Why?","topic":"sky"}}`, answer,
			`{"value":{"question":"Why?","topic":"sky"}}`, "null", "null",
		},
		"different earlier turns": {
			messages(message("assistant", "Hi"), why), messages(message("assistant", "Hello"), why), answer,
			messages(why), messages(message("assistant", "Hi")), messages(message("assistant", "Hello")),
		},
		"different questions": {
			messages(why), messages(message("user", "How?")), answer,
			"null", messages(why), messages(message("user", "How?")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			content := func(text string) (parsed *domain.Content) {
				testkit.Check(t, json.Unmarshal([]byte(text), &parsed))
				return parsed
			}
			same := func(what string, got *domain.Content, want string) {
				var gotValue, wantValue any
				testkit.Check(t, json.Unmarshal(testkit.Must(json.Marshal(got))(t), &gotValue))
				testkit.Check(t, json.Unmarshal([]byte(want), &wantValue))
				testkit.Equal(t, what, gotValue, wantValue)
			}
			pair := chat.Compare(domain.Conversation{Input: content(c.inputA), Output: content(answer)},
				domain.Conversation{Input: content(c.inputB), Output: content(c.outputB)})
			same("the shared input", pair.Input, c.shared)
			same("a's own", pair.A.Input, c.ownA)
			same("b's own", pair.B.Input, c.ownB)
			same("b's answer", pair.B.Output, answer)
		})
	}
}
