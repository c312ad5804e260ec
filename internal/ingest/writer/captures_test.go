package writer_test

import (
	"slices"
	"testing"

	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

func TestCapturesReadAsExpected(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for _, capture := range captures.All(t) {
			t.Run(capture.Name, func(t *testing.T) {
				w := w.NewOrg(capture.Name) // two captures may hold the same trace
				w.SendCapture(t, w.Lead.Secret, capture)
				w.SendCapture(t, w.Lead.Secret, capture)
				for _, want := range capture.Traces {
					got := Must(w.Lead.WholeTrace(ctx, want.ID))(t).Trace
					Equal(t, "trace", captures.Trace{
						ID:           got.ID,
						Name:         got.Name,
						SpanCount:    got.SpanCount,
						ErrorCount:   got.ErrorCount,
						InputTokens:  got.InputTokens,
						OutputTokens: got.OutputTokens,
						SessionID:    got.SessionID,
						UserID:       got.UserID,
						Environment:  got.Environment,
						Spans:        want.Spans,
					}, want)
					for _, span := range want.Spans {
						checkCapturedSpan(t, Must(w.Lead.Span(ctx, want.ID, span.ID))(t), span)
					}
				}
			})
		}
	})
}

func checkCapturedSpan(t *testing.T, got domain.Span, want captures.Span) {
	t.Helper()
	models, isList := want.Model.([]any)
	if !isList {
		models = []any{want.Model}
	}
	if got.Name != want.Name || got.RedactedCount != 0 ||
		want.Kind != "" && string(got.Kind) != want.Kind ||
		want.Model != nil && !slices.Contains(models, any(domain.OrZero(got.Model))) ||
		want.InputTokens != nil && AsJSON(got.InputTokens) != AsJSON(want.InputTokens) ||
		want.OutputTokens != nil && AsJSON(got.OutputTokens) != AsJSON(want.OutputTokens) {
		t.Errorf("got %s with %d redacted, want %s", AsJSON(got.SpanRow), got.RedactedCount, AsJSON(want))
	}
	CheckContent(t, got.Input, want.InputRoles, want.InputContains)
	CheckContent(t, got.Output, want.OutputRoles, want.OutputContains)
}
