package genai_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

func TestMediaOfTheCases(t *testing.T) {
	for name, want := range map[string]struct {
		references int
		file       string
	}{
		"audio-parts":     {2, "audio/wav "},
		"langchain-media": {3, "image/png "},
		"pdf-part":        {1, "application/pdf lease.pdf"},
	} {
		span := caseSpan(t, name)
		var attachments genai.Attachments
		linked := encode(t, attachments.Link(genai.Input(span), "")) + encode(t, attachments.Link(genai.Output(span), ""))
		media := attachments.List()
		if len(media) != 1 || media[0].MimeType+" "+media[0].Name != want.file {
			t.Fatalf("%s has %+v", name, media)
		}
		if got := strings.Count(linked, domain.MediaPrefix+media[0].ID); got != want.references {
			t.Errorf("%s has %d references: %s", name, got, linked)
		}
	}
}

// Each format takes base64.
var mediaInResults = []string{
	`"data:image/png;base64,%s"`,
	`{"screenshot":"data:image/png;base64,%s","ok":true}`,
	`[{"type":"text","text":"Done"},{"type":"image","source":{"type":"base64","media_type":"image/png","data":"%s"}}]`,
	`{"content":[{"type":"image","data":"%s","mimeType":"image/png"}]}`,
	`{"content":[{"type":"resource","resource":{"blob":"%s","mimeType":"image/png"}}]}`,
	`[{"image":{"format":"png","source":{"bytes":"%s"}}}]`,
	`[{"type":"input_image","image_url":"data:image/png;base64,%s"}]`,
	`"{\"type\": \"image\", \"mimeType\": \"image/png\", \"data\": \"%s\"}"`,
}

func TestMediaInToolResultsComeBackWhole(t *testing.T) {
	alphabets := []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding}
	rapid.Check(t, func(r *rapid.T) {
		data := rapid.SliceOfN(rapid.Byte(), 20, 200).Draw(r, "data")
		encoded := rapid.SampledFrom(alphabets).Draw(r, "alphabet").EncodeToString(data)
		result := fmt.Sprintf(rapid.SampledFrom(mediaInResults).Draw(r, "format"), encoded)
		span := spanWith(t, rapid.SampledFrom([]attrs{
			{"gen_ai.tool.call.result": result},
			{
				"gen_ai.output.messages": `[{"role":"tool","parts":[{"type":"tool_call_response","response":` + result + `}]}]`,
			},
		}).Draw(r, "place"))

		var attachments genai.Attachments
		linked := encode(t, attachments.Link(genai.Output(span), ""))
		media := attachments.List()
		if len(media) != 1 || strings.Contains(linked, encoded) || !strings.Contains(linked, media[0].ID) {
			r.Fatalf("found %+v, and left %s", media, linked)
		}
		file, _ := genai.FindMedia(span, media[0].ID)
		if !bytes.Equal(file.Data, data) || file.Bytes != len(data) || file.MimeType != "image/png" {
			r.Fatalf("got %+v", file)
		}
	})
}

func TestWhatIsNotMediaStays(t *testing.T) {
	for _, content := range []string{
		chat(system, turn("user", says("Hi"), remote), turn("assistant", reasoning, call), turn("tool", response)),
		chat(turn("user", strings.Replace(picture, "AAAA", "<image removed>", 1))),
		chat(turn("user", says(`{ "encoding": "base64" }`))),
		`{"value":{"type":"image","size":[1,2],"empty":{},"data":null}}`,
	} {
		var attachments genai.Attachments
		wantJSON(t, attachments.Link(contentOf(t, content), ""), content)
		if media := attachments.List(); len(media) > 0 {
			t.Errorf("found %+v in %s", media, content)
		}
	}
}

func TestAStateIsAChatWithItsOtherFields(t *testing.T) {
	messages, rest := genai.ChatIn(genai.Output(caseSpan(t, "langgraph-state")).Value)
	roles := rolesOf(&domain.Content{Messages: messages})
	if !slices.Equal(roles, []string{"user", "assistant", "user", "assistant"}) ||
		string(rest) != `{"plan":"none","steps":4}` {
		t.Errorf("got %v beside %s", roles, rest)
	}
	if messages, _ := genai.ChatIn([]byte(`{"messages":["Disk full"],"ok":false}`)); messages != nil {
		t.Errorf("a list of texts became %v", messages)
	}
}

func BenchmarkLinkingAPhoto(b *testing.B) {
	photo := base64.StdEncoding.EncodeToString(bytes.Repeat([]byte("photo!"), 500_000))
	span := spanWith(b, attrs{"gen_ai.input.messages": `[{"role":"user","content":[{"type":"text","text":"Hi"},` +
		`{"type":"image_url","image_url":{"url":"data:image/jpeg;base64,` + photo + `"}}]}]`})
	b.ReportAllocs()
	for b.Loop() {
		new(genai.Attachments).Link(genai.Input(span), "")
	}
}
