package genai_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit/captures"
)

func TestCaptures(t *testing.T) {
	for _, capture := range captures.All(t) {
		spans := capturedSpans(t, capture)
		for _, trace := range capture.Traces {
			t.Run(capture.Name+"/"+trace.Name, func(t *testing.T) {
				var session, user, environment string
				failures := 0
				for _, want := range trace.Spans {
					facts := checkSpan(t, spans[want.ID], want)
					session = cmp.Or(session, facts.SessionID)
					user = cmp.Or(user, facts.UserID)
					environment = cmp.Or(environment, facts.Environment)
					if facts.Status == domain.StatusError {
						failures++
					}
				}
				if session != domain.OrZero(trace.SessionID) || user != domain.OrZero(trace.UserID) ||
					environment != domain.OrZero(trace.Environment) {
					t.Errorf("session %q, user %q, environment %q", session, user, environment)
				}
				if failures != trace.ErrorCount {
					t.Errorf("%d spans failed, want %d", failures, trace.ErrorCount)
				}
			})
		}
	}
}

func checkSpan(t *testing.T, span *otlp.Span, want captures.Span) genai.Facts {
	t.Helper()
	facts := genai.Read(span)
	models, isList := want.Model.([]any)
	if !isList {
		models = []any{want.Model}
	}
	if want.Kind != "" && string(facts.Kind) != want.Kind ||
		want.Model != nil && !slices.Contains(models, any(facts.Model)) ||
		want.InputTokens != nil && facts.InputTokens != *want.InputTokens ||
		want.OutputTokens != nil && facts.OutputTokens != *want.OutputTokens {
		t.Errorf("%s: wrong facts %+v", want.Name, facts)
	}
	if facts.Status == domain.StatusError && genai.StatusMessage(span) == "" {
		t.Errorf("%s: failed without a reason", want.Name)
	}
	checkContent(t, want.Name+" input", genai.Input(span), want.InputRoles, want.InputContains)
	checkContent(t, want.Name+" output", genai.Output(span), want.OutputRoles, want.OutputContains)
	return facts
}

func checkContent(t *testing.T, name string, content *domain.Content, roles, contains []string) {
	t.Helper()
	if roles != nil && !slices.Equal(rolesOf(content), roles) {
		t.Errorf("%s: roles %v, want %v", name, rolesOf(content), roles)
	}
	encoded := encode(t, content)
	rest := encoded
	for _, want := range contains {
		var found bool
		_, rest, found = strings.Cut(rest, want)
		if !found {
			t.Errorf("%s: %q is missing or out of order in %s", name, want, encoded)
			return
		}
	}
}

func BenchmarkCaptures(b *testing.B) {
	var spans []*otlp.Span
	for _, capture := range captures.All(b) {
		for _, span := range capturedSpans(b, capture) {
			spans = append(spans, span)
		}
	}
	run := func(name string, read func(*otlp.Span)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				read(spans[i%len(spans)])
			}
		})
	}
	run("Read", func(span *otlp.Span) { genai.Read(span) })
	run("Input", func(span *otlp.Span) { genai.Input(span) })
	run("Output", func(span *otlp.Span) { genai.Output(span) })
	run("Previews", func(span *otlp.Span) {
		genai.Question(genai.Input(span))
		genai.Answer(genai.Output(span))
	})
}
