package apitest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

func TestCapturesReadAsExpected(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		for _, capture := range captures.All(t) {
			t.Run(capture.Name, func(t *testing.T) {
				w := w.org(capture.Name) // two captures may hold the same trace
				w.SendCapture(t, w.lead.Secret, capture)
				w.SendCapture(t, w.lead.Secret, capture)
				for _, want := range capture.Traces {
					got := Must(w.lead.WholeTrace(ctx, want.ID))(t).Trace
					equal(t, "trace", captures.Trace{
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
						checkCapturedSpan(t, Must(w.lead.Span(ctx, want.ID, span.ID))(t), span)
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
		want.InputTokens != nil && asJSON(got.InputTokens) != asJSON(want.InputTokens) ||
		want.OutputTokens != nil && asJSON(got.OutputTokens) != asJSON(want.OutputTokens) {
		t.Errorf("got %s with %d redacted, want %s", asJSON(got.SpanRow), got.RedactedCount, asJSON(want))
	}
	checkContent(t, got.Input, want.InputRoles, want.InputContains)
	checkContent(t, got.Output, want.OutputRoles, want.OutputContains)
}

func checkContent(t *testing.T, content *domain.Content, wantRoles, inOrder []string) {
	t.Helper()
	var roles []string
	for _, message := range domain.OrZero(content).Messages {
		roles = append(roles, message.Role)
	}
	if len(wantRoles) > 0 {
		equal(t, "roles", roles, wantRoles)
	}
	rest := string(Must(json.Marshal(content, domain.JSONOutput))(t))
	for _, text := range inOrder {
		contains(t, rest, text)
		_, rest, _ = strings.Cut(rest, text)
	}
}
