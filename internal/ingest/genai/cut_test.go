package genai_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func contentOf(t testing.TB, encoded string) *domain.Content {
	t.Helper()
	var content *domain.Content
	if err := json.Unmarshal([]byte(encoded), &content); err != nil {
		t.Fatal(err)
	}
	return content
}

func TestCutLeavesWhatFits(t *testing.T) {
	for _, content := range []*domain.Content{nil, contentOf(t, chat(system, hello)), {Value: []byte(`[ "\u0041",  2 ]`)}} {
		if cut, truncated := genai.Cut(content, len(encode(t, content))); cut != content || truncated {
			t.Errorf("%s was cut", encode(t, content))
		}
	}
}

func TestCutTakesFromTheLargestStrings(t *testing.T) {
	image := strings.Replace(picture, "AAAA", strings.Repeat("QUJD", 5000), 1)
	whole := chat(system, turn("user", says(strings.Repeat("é🧭\n", 9000)), image), turn("assistant", call), hello)
	content := contentOf(t, whole)
	cut, truncated := genai.Cut(content, 2001)
	got := encode(t, cut)
	if !truncated || len(got) > 2001 || len(got) < 1980 || !slices.Equal(rolesOf(cut), rolesOf(content)) {
		t.Fatalf("%d bytes: %s", len(got), got)
	}
	for _, small := range []string{system, call, hello} {
		if !strings.Contains(got, small) {
			t.Errorf("%s was touched", small)
		}
	}
	if data, err := base64.StdEncoding.DecodeString(
		gjson.Get(got, "messages.1.parts.1.content").Str,
	); err != nil ||
		len(data) < 400 {
		t.Errorf("the image has %d bytes: %v", len(data), err)
	}
	wantJSON(t, content, whole)
}

func TestCutShortensStructure(t *testing.T) {
	for _, value := range []string{
		"[" + strings.Repeat("1,", 5000) + "1]",
		strings.Repeat("7", 5000),
		strings.Repeat("[", 100) + `"` + strings.Repeat("a", 5000) + `"` + strings.Repeat("]", 100),
	} {
		cut, truncated := genai.Cut(&domain.Content{Value: []byte(value)}, 1000)
		if size := len(encode(t, cut)); !truncated || size > 1000 || size < 990 {
			t.Errorf("%.20s was cut to %d bytes", value, size)
		}
	}
}

func TestCutOfAHugeMessage(t *testing.T) {
	text := strings.Repeat("a line of text\n", 1<<20)
	cut, truncated := genai.Cut(genai.Input(spanWith(t, attrs{"gen_ai.prompt.0.content": text})), domain.MaxContentBytes)
	size := len(encode(t, cut))
	if !truncated || size > domain.MaxContentBytes || size < domain.MaxContentBytes-16 ||
		!strings.HasPrefix(text, genai.Question(cut)) {
		t.Errorf("cut to %d bytes", size)
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{rapid.StringN(0, 200, -1).AsAny(), rapid.Int64().AsAny(), rapid.Bool().AsAny()}
	if depth > 0 {
		inner := anyJSON(depth - 1)
		choices = append(choices, rapid.SliceOfN(inner, 0, 5).AsAny(), rapid.MapOfN(rapid.String(), inner, 0, 5).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestCutAlwaysFits(t *testing.T) {
	raw := rapid.Map(anyJSON(3), func(value any) domain.Part {
		encoded, _ := json.Marshal(attrs{"type": "text", "content": value}, json.Deterministic(true))
		return encoded
	})
	message := rapid.Custom(func(r *rapid.T) domain.Message {
		return domain.Message{
			Role:  rapid.String().Draw(r, "role"),
			Name:  rapid.String().Draw(r, "name"),
			Parts: rapid.SliceOfN(raw, 0, 4).Draw(r, "parts"),
		}
	})
	rapid.Check(t, func(r *rapid.T) {
		content := &domain.Content{Value: raw.Draw(r, "value")}
		if rapid.Bool().Draw(r, "has messages") {
			content = &domain.Content{Messages: rapid.SliceOfN(message, 1, 5).Draw(r, "messages")}
		}
		size := len(encode(t, content))
		limit := rapid.IntRange(2, size+1).Draw(r, "limit")
		cut, truncated := genai.Cut(content, limit)
		if got := encode(t, cut); len(got) > limit || truncated != (size > limit) {
			r.Fatalf("cut to %d bytes (truncated: %v): %s", len(got), truncated, got)
		}
	})
}
