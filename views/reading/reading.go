// Package reading shows what a trace holds: its conversation, its spans and their tree.
package reading

import (
	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/views/layout"
	"divergent/views/markup"
)

// Reading is something to read: one span, or else a trace's conversation.
type Reading struct {
	TraceID        string
	Span, Previous *domain.Span // Previous is the model call before Span
	domain.Story
	Session *Session // of a turn, whose story leaves out what the turns before it hold
	Full    bool
}

func (r Reading) spanID() string { return domain.OrZero(r.Span).ID }

// Answer is the text that the span, or else the trace, ended with.
func (r Reading) Answer() string {
	if r.Span != nil {
		return genai.Answer(r.Span.Output)
	}
	return genai.Answer(r.Conversation.Output)
}

// What a reading shows before it is asked for in full, so that a huge one can't freeze the tab.
const (
	pageBytes    = 400 << 10
	TextBytes    = 24 << 10
	leastBytes   = 2 << 10 // of a text that comes after the page's share is spent, such as the answer
	imageBytes   = 2 << 20
	listedAtMost = 200 // messages, parts, documents, attributes or events
	clampedBytes = 1500
)

// allowance is what is left of that.
type allowance struct {
	fullURL     string
	full        bool
	bytes       int
	files       gallery
	proseImages int // bytes of images shown in Markdown
}

func (r Reading) allowance() *allowance {
	return &allowance{
		fullURL: r.fullURL(),
		full:    r.Full,
		bytes:   pageBytes,
		files:   r.gallery(),
	}
}

// fullURL is the same reading with nothing held back.
func (r Reading) fullURL() string {
	if r.Session != nil {
		return layout.URL("/sessions/turn", nil, "trace", r.TraceID)
	}
	return layout.URL("/traces/"+r.TraceID+"/reading", nil, "span", r.spanID(), "full", "true")
}

// peek returns as much of a text as may be shown.
func (a *allowance) peek(text string, limit int) string {
	if a.full {
		return text
	}
	return markup.Head(text, max(min(limit, a.bytes), leastBytes))
}

// take is peek, and counts the text as shown.
func (a *allowance) take(text string, limit int) string {
	text = a.peek(text, limit)
	a.bytes -= len(text)
	return text
}

// takeProse is take for Markdown, whose inline images have a share of their own.
func (a *allowance) takeProse(text string) string {
	images := markup.ImageBytes(text)
	if !a.full && a.proseImages+images > imageBytes {
		images = 0
	}
	a.proseImages += images
	a.bytes += images
	return a.take(text, TextBytes+images)
}

// rich reports whether there is room for Markdown and JSON trees, which cost far more than their text.
func (a *allowance) rich() bool { return a.bytes > -4*pageBytes }

func some[T any](a *allowance, items []T) []T {
	if a.full {
		return items
	}
	return items[:min(len(items), listedAtMost)]
}
