package traces

// How a pair is read: with nothing that tells which version of an app gave which answer.

import (
	"bytes"
	"context"
	"slices"

	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/chat"
)

// InPair is the two traces in a path.
type InPair struct {
	api.InTrace
	Other string `path:"other" doc:"The id of the trace that it is compared with."`
}

// Pair checks the ids. Side a is the first.
func (in InPair) Pair() (domain.TracePair, error) {
	return domain.TracePair{A: in.Trace, B: in.Other}.Clean("")
}

type onePair struct {
	InPair
	domain.ContentQuery
}

func (s Service) pairRoute(a *api.API) {
	api.Handle(a, api.Route{
		ID: "get_pair", Pattern: "GET /api/pairs/{trace}/{other}", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "Get two traces' shared input and their answers, with nothing that tells their versions",
	}, s.pairContent)
}

func (s Service) pairContent(ctx context.Context, caller domain.Caller, in *onePair) (domain.PairContent, error) {
	pair, err := in.Pair()
	if err != nil {
		return domain.PairContent{}, err
	}
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.PairContent, error) {
		a, err := findEvenMasked(tx, pair.A)
		if err != nil {
			return domain.PairContent{}, err
		}
		b, err := findEvenMasked(tx, pair.B)
		if err != nil {
			return domain.PairContent{}, err
		}
		first := SpansOf(tx, a).Conversation(a.Input.Span, a.Output.Span, in.ContentQuery)
		second := SpansOf(tx, b).Conversation(b.Input.Span, b.Output.Span, in.ContentQuery)
		content := chat.Compare(first, second)
		describeSide(&content.A, pair.A, first, content.Input)
		describeSide(&content.B, pair.B, second, content.Input)
		return content, nil
	})
}

func describeSide(side *domain.PairSide, traceID string, whole domain.Conversation, shared *domain.Content) {
	side.TraceID = traceID
	side.Truncated = whole.InputTruncated || whole.OutputTruncated
	side.Damaged = whole.Damaged
	side.Media = mediaIn(whole.Media, shared, side.Input, side.Output)
}

// mediaIn keeps the files that some content still refers to.
func mediaIn(files []domain.Media, contents ...*domain.Content) []domain.Media {
	var texts [][]byte
	for _, content := range contents {
		texts = append(texts, domain.OrZero(content).Value)
		for _, message := range domain.OrZero(content).Messages {
			for _, part := range message.Parts {
				texts = append(texts, part)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file domain.Media) bool {
		reference := []byte(domain.MediaPrefix + file.ID)
		return !slices.ContainsFunc(texts, func(text []byte) bool { return bytes.Contains(text, reference) })
	})
}

// findToCompare is Find, and also finds a trace that an annotator has as one side of a pair.
// That one is masked: they may have its question and answer, and nothing else.
func findToCompare(tx *store.Tx, id string) (trace *Row, isMasked bool, _ error) {
	trace, err := Find(tx, id)
	if !domain.HasCode(err, domain.NotFound) || !tx.Caller.IsAnnotator() {
		return trace, false, err
	}
	raw, _ := traceBytes("trace", id) // Find has checked it
	trace = ByID(tx, [][]byte{raw})[string(raw)]
	if trace == nil || !tx.ComparesTrace(trace.Key) {
		return nil, false, err
	}
	return trace, true, nil
}

// findEvenMasked is findToCompare for what tells no version: bare content, and the files that it links to.
func findEvenMasked(tx *store.Tx, id string) (*Row, error) {
	trace, _, err := findToCompare(tx, id)
	return trace, err
}

// maskedDetail has no name, times, sizes or spans, since any of them may differ by version.
func maskedDetail(trace *Row) domain.TraceDetail {
	return domain.TraceDetail{Trace: domain.Trace{ID: trace.HexID(), Sample: trace.Sample}}
}

func maskedConversation(whole domain.Conversation) domain.Conversation {
	masked := domain.Conversation{
		InputTruncated:  whole.InputTruncated,
		OutputTruncated: whole.OutputTruncated,
		Damaged:         whole.Damaged,
	}
	masked.Input, masked.Output = chat.Bare(whole)
	masked.Media = mediaIn(whole.Media, masked.Input, masked.Output)
	return masked
}
