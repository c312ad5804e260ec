package cli

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func showSpan(ctx context.Context, r *run, trace, id string) error {
	span, err := r.api.Span(ctx, trace, id)
	if err != nil {
		return err
	}
	return r.show(span, func() { printSpan(r.out, span) })
}

func printSpan(out *screen.Screen, span domain.Span) {
	out.Line(screen.List(screen.Bold.Of(span.Name), screen.Cyan.Of(span.ID)))
	out.Line(screen.List(
		kindCell(span.Kind),
		screen.Plain.Of(domain.OrZero(span.Model)),
		screen.Plain.Of(screen.Duration(span.DurationUS)),
		prefixed("tokens", tokens(domain.OrZero(span.InputTokens), domain.OrZero(span.OutputTokens))),
		prefixed("parent", domain.OrZero(span.ParentID)),
	))
	if span.Status == domain.StatusError {
		out.Line()
		out.Paragraphs(0, screen.Red, "✗ error: "+cmp.Or(domain.OrZero(span.StatusMessage), "no message was given"))
	} else if span.StatusMessage != nil {
		out.Paragraphs(0, screen.Plain, *span.StatusMessage)
	}
	if span.Damaged {
		out.Paragraphs(0, screen.Red, "Its content is damaged on the server's disk, so some or all of it is missing.")
	}
	printContent(out, "Input", span.Input, span.InputTruncated)
	printContent(out, "Output", span.Output, span.OutputTruncated)
	if len(span.Events) > 0 {
		out.Heading("Events")
	}
	for _, event := range span.Events {
		out.Line(screen.Plain.Of("  "),
			screen.List(screen.Yellow.Of(event.Name), screen.Dim.Of(event.Time.Format("15:04:05.000 MST"))))
		printAttributes(out, 4, event.Attributes)
		out.Paragraphs(4, screen.Plain, readable(gjson.ParseBytes(event.Body)))
	}
	if len(span.Links) > 0 {
		out.Heading("Links")
	}
	for _, link := range span.Links {
		out.Line(screen.Plain.Of("  "), screen.List(prefixed("trace", link.TraceID), prefixed("span", link.SpanID)))
		printAttributes(out, 4, link.Attributes)
	}
	printSection(out, "Attributes", span.Attributes, "")
	printSection(out, "Resource", span.Resource, "")
	printSection(out, "Scope", span.Scope.Attributes, strings.TrimSpace(span.Scope.Name+" "+span.Scope.Version))
	if span.RedactedCount > 0 {
		out.Line()
		out.Line(screen.Yellow.F("%s redacted before storage", words.Count(span.RedactedCount, "secret")))
	}
	if span.DroppedAttributes > 0 {
		out.Line()
		out.Line(
			screen.Yellow.F("%s dropped by the app's SDK before sending", words.Count(span.DroppedAttributes, "attribute")),
		)
	}
}

func printContent(out *screen.Screen, title string, content *domain.Content, truncated bool) {
	if content == nil {
		return
	}
	var remark screen.Text
	if truncated {
		remark = screen.Yellow.F("cut at %s", humanize.IBytes(domain.MaxContentBytes))
	}
	out.Heading(title, remark)
	printMessages(out, content)
}

func printMessages(out *screen.Screen, content *domain.Content) {
	if content == nil {
		return
	}
	out.Paragraphs(2, screen.Plain, readable(gjson.ParseBytes(content.Value)))
	for _, message := range content.Messages {
		out.Line(screen.Plain.Of("  "), screen.List(roleStyle(message.Role).Of(message.Role), screen.Dim.Of(message.Name)))
		for _, part := range message.Parts {
			printPart(out, gjson.ParseBytes(part))
		}
	}
}

func roleStyle(role string) screen.Style {
	switch role {
	case domain.RoleUser:
		return screen.Green
	case domain.RoleAssistant:
		return screen.Purple
	case domain.RoleTool:
		return screen.Yellow
	default:
		return screen.Blue
	}
}

func printPart(out *screen.Screen, part gjson.Result) {
	const indent = 4
	field := func(name string) string { return part.Get(name).String() }
	label := func(texts ...screen.Text) {
		out.Line(screen.Plain.Of(strings.Repeat(" ", indent)), screen.List(texts...))
	}
	switch field("type") {
	case domain.PartText:
		out.Paragraphs(indent, screen.Plain, field("content"))
	case domain.PartReasoning:
		out.Paragraphs(indent, screen.Dim, "(reasoning) "+field("content"))
	case domain.PartToolCall:
		label(screen.Yellow.Of("→ "+field("name")), screen.Dim.Of(field("id")))
		out.Paragraphs(indent+2, screen.Plain, readable(part.Get("arguments")))
	case domain.PartToolResponse:
		label(screen.Yellow.Of("← result"), screen.Dim.Of(field("id")))
		out.Paragraphs(indent+2, screen.Plain, readable(part.Get("response")))
	case domain.PartBlob, domain.PartURI, domain.PartFile:
		where := cmp.Or(field("uri"), field("file_id"),
			humanize.Bytes(uint64(base64.StdEncoding.DecodedLen(len(field("content"))))))
		label(screen.Blue.F("[%s]", cmp.Or(field("mime_type"), field("modality"), field("type"))), screen.Dim.Of(where))
	default:
		out.Paragraphs(indent, screen.Plain, readable(part))
	}
}

const (
	shortValue = 60  // the most that reads well beside its name, or as JSON on one line
	longJSON   = 240 // an attribute that holds more is folded on a terminal
)

// readable is a string's own text, or any other value as JSON with its digits as they came.
func readable(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	formatted := jsontext.Value(value.Raw)
	layout := jsontext.WithIndent("  ")
	if len(formatted) <= shortValue {
		layout = jsontext.SpaceAfterComma(true)
	}
	_ = formatted.Format(domain.JSONOutput, jsontext.SpaceAfterColon(true), layout) // an absent value stays empty
	return string(formatted)
}

func printSection(out *screen.Screen, title string, attributes []byte, remark string) {
	if remark != "" || len(attributes) > len("null") {
		out.Heading(title, screen.Plain.Of(remark))
		printAttributes(out, 2, attributes)
	}
}

func printAttributes(out *screen.Screen, indent int, attributes []byte) {
	object := gjson.ParseBytes(attributes)
	margin := screen.Plain.Of(strings.Repeat(" ", indent))
	if !object.IsObject() {
		return
	}
	for key, value := range object.ForEach {
		switch text := readable(value); {
		case len(text) <= shortValue && !strings.ContainsAny(text, "\r\n\t"):
			out.Line(margin, screen.Dim.Of(key.Str+": "), screen.Plain.Of(text))
		case out.Terminal && len(value.Str) > longJSON && gjson.Valid(value.Str):
			// It is nearly always the messages again, and would push them off the screen.
			out.Line(margin,
				screen.Dim.F("%s: %s of JSON; a pipe or --json shows it", key.Str, humanize.Bytes(uint64(len(text)))))
		default:
			out.Line(margin, screen.Dim.Of(key.Str+":"))
			out.Paragraphs(indent+2, screen.Plain, text)
		}
	}
}
