package genai

import (
	"math"
	"strconv"

	"github.com/tidwall/gjson"

	"divergent/internal/ingest/otlp"
)

const (
	unknown   = -1
	maxTokens = 1e12 // beyond any real call, and small enough that a trace's sum can't overflow
)

func plausible(count int64) int64 {
	if count < 0 || count > maxTokens {
		return unknown
	}
	return count
}

func tokenCount(value otlp.Value) int64 {
	switch value.Kind {
	case otlp.Int:
		return plausible(value.Int64())
	case otlp.Double:
		return wholeCount(value.Float64())
	case otlp.String:
		if number, err := strconv.ParseFloat(value.Text(), 64); err == nil {
			return wholeCount(number)
		}
	}
	return unknown
}

func jsonCount(value node) int64 {
	if value.Type != gjson.Number {
		return unknown
	}
	return wholeCount(value.Num)
}

func wholeCount(number float64) int64 {
	if number != math.Trunc(number) || number < 0 || number > maxTokens {
		return unknown // NaN fails the first test
	}
	return int64(number)
}

// addCounts is unknown only if both are.
func addCounts(a, b int64) int64 {
	if a == unknown || b == unknown {
		return max(a, b)
	}
	return a + b
}

// inputWithCache is the input with cache reads and writes counted once. Most
// libraries include them already. The others are known by their scope, or give
// themselves away by figures that add up no other way.
func (f *findings) inputWithCache(span *otlp.Span) int64 {
	input := f.count(inputTokens)
	cache := f.counts[cacheReadTokens] + f.counts[cacheWriteTokens]
	if input == unknown || cache == 0 {
		return input
	}
	surplus := f.count(totalTokens) - input - f.counts[outputTokens]
	isInTotal := surplus == cache || surplus == cache+f.counts[thinkingTokens]
	if cache > input || isInTotal || openLLMetryOmitsCache(span) {
		return input + cache
	}
	return input
}

// outputWithThinking is the output with thinking counted once. Most providers include it already. Gemini
// and xAI send it apart or only in the total, which shows in figures that add up no other way.
func (f *findings) outputWithThinking(input, output int64) int64 {
	thinking := f.count(thinkingTokens)
	if thinking > max(output, 0) {
		output = addCounts(output, thinking)
	}
	return restOfTotal(input, output, f.count(totalTokens))
}

// restOfTotal is the output, with whatever the total has beyond it and the input.
func restOfTotal(input, output, total int64) int64 {
	if input == unknown || total <= addCounts(input, output) {
		return output
	}
	return total - input
}

// outputInTotal is restOfTotal for usage that is sent as a JSON object.
func outputInTotal(input int64, usage node) int64 {
	return restOfTotal(input, jsonCount(usage.Get("output_tokens")), jsonCount(usage.Get("total_tokens")))
}

// withUsageOfEvents counts the calls that a span's events and log records describe, for a span with no usage itself.
func withUsageOfEvents(span *otlp.Span, facts Facts) Facts {
	for _, event := range span.Events {
		if event.Name != detailsEvent {
			continue
		}
		call := Read(&otlp.Span{Attributes: eventDetails(event), Source: span.Source})
		facts.InputTokens = min(addCounts(facts.InputTokens, call.InputTokens), maxTokens)
		facts.OutputTokens = min(addCounts(facts.OutputTokens, call.OutputTokens), maxTokens)
	}
	return facts
}

// withAnthropicCache adds the cache to a count that was copied from Anthropic's
// own usage, which leaves it out. A count that differs has had it added already.
func withAnthropicCache(input int64, usage node) int64 {
	if input != jsonCount(usage.Get("input_tokens")) {
		return input
	}
	read := jsonCount(usage.Get("cache_read_input_tokens"))
	written := jsonCount(usage.Get("cache_creation_input_tokens"))
	return addCounts(input, addCounts(read, written))
}
