package traces

// Reading a stored trace's text, to index it or to see where it matches a search.

import (
	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces/search"
	"divergent/internal/traces/search/postings"
)

// ReadTerms is a wordindex.ReadTerms.
func ReadTerms(tx *store.Tx, key, fromBlock int64) postings.Terms {
	trace := ByKey(tx, []int64{key})[key]
	if trace == nil {
		return postings.Terms{}
	}
	var words search.Gatherer
	spans := SpansOf(tx, trace)
	spans.eachOwnText(func(_ rollup.SpanID, _ domain.MatchPlace, text string) bool {
		words.AddOwn(text)
		return true
	})
	for span := range spans.SpansFrom(fromBlock) {
		words.AddSpan(&span.Span)
	}
	return words.Take()
}

// textVisitor returns whether to go on.
type textVisitor func(span rollup.SpanID, where domain.MatchPlace, text string) bool

// eachOwnText visits what the trace was asked, and its final answer. It returns whether to go on.
func (r *SpanReader) eachOwnText(visit textVisitor) bool {
	input := r.Load(r.trace.Input.Span)
	if input != nil && !visit(input.row.ID, domain.InInput, rollup.InputText(&input.Span)) {
		return false
	}
	output := r.Load(r.trace.Output.Span)
	if output == nil {
		return true
	}
	showsItsQuestion := r.trace.InputPreview() != r.trace.Input.Value
	if showsItsQuestion && !visit(output.row.ID, domain.InInput, rollup.InputText(&output.Span)) {
		return false
	}
	return visit(output.row.ID, domain.InOutput, rollup.OutputText(&output.Span))
}

// eachText visits the text of every span.
func (r *SpanReader) eachText(visit textVisitor) {
	goesOn := true
	for span := range r.SpansFrom(0) {
		genai.EachText(&span.Span, func(where domain.MatchPlace, text string) bool {
			goesOn = visit(span.row.ID, where, text)
			return goesOn
		})
		if !goesOn {
			return
		}
	}
}

// reading says how much of a trace to read for a search.
type reading struct {
	onlyOwn bool
	// The index has vouched for the trace, so any passage will do, and none is worth a long wait.
	onlyForPassage bool
}

// How far to look for a passage. Passing over a text that an agent resent costs far less than reading it.
const (
	mostReadForPassage   = 1 << 20
	mostPassedForPassage = 16 << 20
)

// match reads the trace until it has found all of a query. The passage is the first
// that it found, and the trace's own input and output are read first.
func (r *SpanReader) match(query search.Query, how reading) (first *domain.Match, isMatch bool) {
	matcher := query.Matcher()
	bytesPassed := 0
	visit := func(span rollup.SpanID, where domain.MatchPlace, text string) bool {
		passage, found := matcher.Read(text)
		if found && first == nil {
			first = &passage
			first.SpanID, first.Where = new(span.String()), where
		}
		bytesPassed += len(text)
		isFarIn := matcher.BytesRead() > mostReadForPassage || bytesPassed > mostPassedForPassage
		hasReadEnough := how.onlyForPassage && (first != nil || isFarIn)
		return !matcher.IsDone() && !hasReadEnough
	}
	if r.eachOwnText(visit) && !how.onlyOwn {
		r.eachText(visit)
	}
	return first, matcher.IsDone()
}
