package downloads_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"divergent/internal/client"
	"divergent/internal/importer/downloads"
	"divergent/internal/importer/format"
	"divergent/internal/ingest/otlp"
	. "divergent/internal/testkit"
)

func formatNamed(name string) format.Format {
	for _, candidate := range downloads.Formats {
		if candidate.Name == name {
			return candidate
		}
	}
	panic("no format is named " + name)
}

// fuzz checks that a reader gives well-formed OTLP for any file, however the file's bytes arrive.
func fuzz(f *testing.F, name string) {
	for _, file := range Must(filepath.Glob("testdata/*" + strings.ToLower(name) + "*"))(f) {
		f.Add(sample(f, filepath.Base(file)))
	}
	reader := formatNamed(name)
	f.Fuzz(func(t *testing.T, file []byte) {
		reader.Recognises(file)
		var whole, trickled format.Collected
		Check(t, reader.Read(bytes.NewReader(file), &whole))
		Check(t, reader.Read(iotest.OneByteReader(bytes.NewReader(file)), &trickled))
		Equal(t, "spans, a byte at a time", trickled.Requests, whole.Requests)
		Equal(t, "scores, a byte at a time", len(trickled.Scores), len(whole.Scores))
		for _, request := range whole.Requests {
			Check(t, otlp.Each(request.Body, func(*otlp.Origin, []byte) {}))
		}
	})
}

func FuzzJaeger(f *testing.F)    { fuzz(f, "Jaeger") }
func FuzzTempo(f *testing.F)     { fuzz(f, "Tempo") }
func FuzzLangfuse(f *testing.F)  { fuzz(f, "Langfuse") }
func FuzzLangSmith(f *testing.F) { fuzz(f, "LangSmith") }
func FuzzPhoenix(f *testing.F)   { fuzz(f, "Phoenix") }
func FuzzDivergent(f *testing.F) { fuzz(f, "Divergent") }

// firstSpans notes how much of a file is still unread when its first spans are given.
type firstSpans struct {
	format.Collected
	file   *strings.Reader
	unread int
}

func (s *firstSpans) Request(format.Place, client.Signal, []byte) {
	s.unread = max(s.unread, s.file.Len())
}

func TestAListInsideAnEnvelopeIsStreamed(t *testing.T) {
	const batch = `{"scopeSpans":[{"spans":[{"name":"ask"}]}]}`
	file := strings.NewReader(`{"batches":[` + strings.Repeat(batch+",", 20_000) + batch + `]}`)
	out := &firstSpans{file: file}
	Check(t, formatNamed("Tempo").Read(file, out))
	if read := int(file.Size()) - out.unread; read > 64<<10 {
		t.Errorf("%d bytes were read before the first spans were given", read)
	}
}
