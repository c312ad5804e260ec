package dashboard_test

import (
	"net/url"
	"testing"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// Each of these would mark the page, or fetch /planted from this same server, if it came alive.
const (
	tags     = `"'></textarea></template><script>window.planted=1</script><img src=/planted>`
	htmxTag  = `<b hx-get="/planted" hx-trigger="load">bold</b><hx-partial hx-target="main">x</hx-partial>`
	markdown = "[link](javascript:window.planted=1) ![image](/planted) ![remote](https://images.example/planted.png)"
	planted  = tags + "\n\n" + htmxTag + "\n\n" + markdown
)

func TestPlantedMarkupStaysInertAndVisible(t *testing.T) {
	m := newTeam(t)
	ctx := t.Context()
	chat := testkit.Chat(1, planted, planted)
	chat.Name = tags
	chat.Error = planted
	chat.Resource = testkit.Attributes{"service.name": tags, "deployment.environment": tags}
	chat.Attributes["session.id"], chat.Attributes["user.id"], chat.Attributes["gen_ai.request.model"], chat.Attributes[tags] = tags, tags, tags, planted
	chat.Attributes["gen_ai.input.messages"] = []any{
		testkit.Attributes{"role": "system", "parts": []any{testkit.Attributes{"type": "text", "content": planted}}},
		testkit.Attributes{"role": tags, "parts": []any{
			testkit.Attributes{"type": "tool_call", "id": "1", "name": tags, "arguments": testkit.Attributes{tags: planted}},
			testkit.Attributes{"type": "uri", "modality": "image", "uri": "javascript:window.planted=1"},
			testkit.Attributes{"type": "blob", "mime_type": "image/svg+xml", "content": "PHN2Zy8+"},
			testkit.Attributes{"type": tags},
		}},
		testkit.Attributes{
			"role":  "user",
			"parts": []any{testkit.Attributes{"type": "text", "content": planted + "\n\n```" + tags + "\ncode\n```"}},
		},
	}
	chat.Edit = func(span ptrace.Span) {
		event := span.Events().AppendEmpty()
		event.SetName("exception")
		event.Attributes().PutStr("exception.stacktrace", planted)
	}
	m.send(chat)
	testkit.Must(m.lead.SetCriterion(ctx, "verdict", domain.CriterionRule{
		DataType:    domain.Categorical,
		Description: new(planted),
		Categories:  []domain.CriterionCategory{{Value: tags, Description: new(planted)}, {Value: htmxTag}},
	}))(t)
	author := m.reviewer(tags)
	m.score(author.Secret, 1, "verdict", domain.Category(tags), planted)
	m.score(m.LeadKey, 1, "verdict", domain.Category(htmxTag), planted)
	testkit.Must(
		m.Client(author.Secret).SetCorrection(ctx, testkit.TraceID(1), domain.NewCorrection{Text: "Other " + planted}),
	)(t)
	queue := m.addQueue(
		domain.QueueChange{
			Name:           new(tags),
			Instructions:   new(planted),
			Criteria:       &[]string{"verdict"},
			Blind:          new(false),
			ReviewsPerItem: new(2),
		},
	)
	item := testkit.Must(m.Client(author.Secret).Claim(ctx, queue.ID))(t).Item
	testkit.Must(m.Client(author.Secret).Flag(ctx, queue.ID, item.ID, planted))(t)
	login := testkit.Must(m.lead.StartLogin(ctx, domain.LoginRequest{Computer: tags}))(t)

	b := m.leadTab()
	for _, path := range []string{
		"/traces", "/traces?name=" + url.QueryEscape(tags), tracePath(1), tracePath(1) + "?span=" + testkit.SpanID(1), "/sessions?id=" + url.QueryEscape(tags),
		"/queues", "/queues/" + queue.ID, "/queues/" + queue.ID + "/edit", "/queues/" + queue.ID + "/review",
		"/audit", "/audit/disputes", "/audit/reviewers", "/audit/history", "/settings/keys", "/settings/criteria?edit=verdict", domain.LoginPath(login.Code),
	} {
		b.open(path)
		b.evaluate(`document.querySelectorAll("main details:not(.menu)").forEach((fold) => (fold.open = true))`)
		b.counts(".htmx-request", 0)
		b.sees("main", "<script>window.planted=1</script>")
		b.counts(`main script, [src*="planted"], [hx-get*="/planted"], [href^="javascript"], [src^="data:image/svg"]`, 0)
		testkit.Equal(t, "the mark on "+path,
			b.evaluate(`window.planted ?? performance.getEntries().some((entry) => entry.name.endsWith("/planted"))`),
			any(false))
	}

	b.open(tracePath(1))
	b.sees(
		"#pane .answer",
		htmxTag,
		"[link](javascript:window.planted=1)",
		"Remote image, not loaded: remote https://images.example/planted.png",
	)
	b.press("j") // the same content, swapped in by htmx
	b.sees("#pane .answer", htmxTag)
	b.sees("#side", "for this span")
	testkit.Equal(t, "the mark after a swap", b.evaluate(`window.planted ?? false`), any(false))
}
