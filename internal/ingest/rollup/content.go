package rollup

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
)

const previewLength = 200

// Text is what a trace was asked, and its final answer.
type Text struct {
	Input, Output string
	Question      string // what the model call that gave the output was asked, if one did
}

// Whose content stands for the trace's, weakest first.
const (
	rankWithoutText = iota + 1
	rankRetrieval
	rankPlainSpan
	rankModel
	rankRoot
)

func contentRank(row *Row) int64 {
	switch {
	case row.Parent == 0:
		return rankRoot
	case row.Kind == domain.KindAgent || row.Kind == domain.KindGeneration:
		return rankModel
	case row.Kind == domain.KindSpan:
		return rankPlainSpan
	}
	return rankRetrieval
}

// PickContent chooses the trace's own input and output from among rows, and
// returns their text. Parsing messages is costly, so spans
// are loaded in order of claim, and usually only the root is.
func (s *Summary) PickContent(rows []Row, load func(index int) *otlp.Span) (text Text) {
	s.Input, text.Input = pickContent(rows, earliest, func(i int) content {
		if rows[i].isStep(domain.KindTool) {
			return content{} // a model wrote these arguments, and nobody asked them
		}
		return inputOf(load(i))
	})
	s.Output, text.Output = pickContent(rows, latest, func(i int) content {
		if rows[i].isStep(domain.KindTool) || rows[i].isStep(domain.KindRetrieval) {
			return content{} // when the model fails, what was fetched for it mustn't pass for its answer
		}
		return outputOf(load(i))
	})
	if s.Output.Rank == rankModel {
		text.Question = s.questionAnswered(text, rows, load)
		s.Output.Question = preview(text.Question)
	}
	return text
}

// isStep reports whether the row is of a kind, and isn't the whole trace.
func (r *Row) isStep(kind domain.SpanKind) bool { return r.Kind == kind && r.Parent != 0 }

// questionAnswered is what the span that gave the output was asked.
func (s *Summary) questionAnswered(text Text, rows []Row, load func(index int) *otlp.Span) string {
	if s.Output.Span == s.Input.Span {
		return text.Input
	}
	return InputText(load(slices.IndexFunc(rows, func(row Row) bool { return row.ID == s.Output.Span })))
}

// InputPreview is the question to show beside the output's preview. That is the trace's input, unless the
// input and the output come from model calls that were asked different things.
func (s *Summary) InputPreview() string {
	answered := s.Output.Question
	if s.Input.Rank != rankModel || answered == "" || strings.Contains(answered, s.Input.Value) {
		return s.Input.Value
	}
	return answered
}

func pickContent(rows []Row, claimOf func(int64, *Row) Claim, read func(int) content) (best Pick, text string) {
	claim := func(i int) Claim { return claimOf(contentRank(&rows[i]), &rows[i]) }
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return claim(a).compare(claim(b)) })
	for _, i := range order {
		found := read(i)
		if preview := preview(found.text); preview != "" {
			return Pick{Claim: claim(i), Value: preview, Hash: found.hash}, found.text
		}
		if found.exists {
			best.offer(Pick{Claim: claimOf(rankWithoutText, &rows[i])})
		}
	}
	return best, ""
}

// content is a span's input or output.
type content struct {
	exists bool
	text   string
	hash   int64
}

func inputOf(span *otlp.Span) content {
	input := genai.Prompt(span)
	question := genai.Question(input)
	hash := xxhash.New()
	for _, earlier := range genai.EarlierQuestions(input) {
		_, _ = hash.WriteString(strings.TrimSpace(earlier))
		_, _ = hash.WriteString("\x00")
	}
	_, _ = hash.WriteString(strings.TrimSpace(question))
	return content{exists: input != nil, text: strings.TrimSpace(question), hash: int64(hash.Sum64())}
}

func outputOf(span *otlp.Span) content {
	output := genai.Output(span)
	return content{exists: output != nil, text: strings.TrimSpace(genai.Answer(output))}
}

// InputText is what a span was asked.
func InputText(span *otlp.Span) string { return inputOf(span).text }

// OutputText is a span's answer.
func OutputText(span *otlp.Span) string { return outputOf(span).text }

// preview puts the start of a text on one line.
func preview(text string) string {
	line := domain.Label(strings.Join(strings.Fields(domain.Clip(text, 2*previewLength)), " "))
	if clipped := domain.Clip(line, previewLength); clipped != line {
		return clipped + "…"
	}
	return line
}
