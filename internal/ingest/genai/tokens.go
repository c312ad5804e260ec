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
	if cache > input || f.count(totalTokens) == input+cache+f.counts[outputTokens] || openLLMetryOmitsCache(span) {
		return input + cache
	}
	return input
}

// withAnthropicCache adds the cache to a count that was copied from Anthropic's
// own usage, which leaves it out. A count that differs has had it added already.
func withAnthropicCache(input int64, usage node) int64 {
	if input != jsonCount(usage.Get("input_tokens")) {
		return input
	}
	return addCounts(
		input,
		addCounts(jsonCount(usage.Get("cache_read_input_tokens")), jsonCount(usage.Get("cache_creation_input_tokens"))),
	)
}
