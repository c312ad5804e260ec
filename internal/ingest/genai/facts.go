package genai

import (
	"cmp"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// Facts are what is read from a span at ingest. Their strings may point into the encoded span.
type Facts struct {
	Kind         domain.SpanKind
	Status       domain.SpanStatus
	Model        string // the one that answered, else the one asked for
	RequestModel string // the one asked for, if known

	InputTokens, OutputTokens int64 // -1 when unknown

	SessionID, UserID, Environment, Service string

	TraceName string // what the app calls the whole trace, if not by its root's name
}

// fact is something that an attribute can state.
type fact uint8

const (
	kindName fact = iota
	responseModel
	requestModel
	sessionID
	userID
	environment
	service
	traceName
	inputTokens // this and those down to thinkingTokens are counts
	outputTokens
	totalTokens
	cacheReadTokens
	cacheWriteTokens
	thinkingTokens
	onTool // this and the next three give a kind just by being there, to a span that names none
	onRetrieval
	onAgent
	onGeneration
	marker // states nothing, but calls for its convention's amend and readers
	factCount
)

type factKeys [factCount][]string

// rule says what an attribute states. Of two that state the same, the higher trust wins.
type rule struct {
	fact       fact
	convention uint8
	trust      int16
}

// rules merges the conventions' keys, so that one pass over a span's attributes serves them all.
var rules = func() map[string]rule {
	merged := map[string]rule{}
	trust := int16(0)
	for i, convention := range slices.Backward(conventions) {
		for _, key := range convention.contentKeys {
			merged[key] = rule{fact: marker, convention: uint8(i)}
		}
		for stated, keys := range convention.keys {
			for _, key := range slices.Backward(keys) {
				trust++
				merged[key] = rule{fact(stated), uint8(i), trust}
			}
		}
	}
	return merged
}()

// keyShapes marks the length and the last letter of each key in rules. Most
// attributes have another shape, and testing that is quicker than hashing them.
var keyShapes = func() (shapes [128 * 32]bool) {
	for key := range rules {
		shapes[shapeOf(key)] = true
	}
	return shapes
}()

func shapeOf(key string) int {
	if key == "" {
		return 0
	}
	return len(key)%128*32 + int(key[len(key)-1])%32
}

// findings holds the most trusted statement of each fact so far.
type findings struct {
	labels      [inputTokens]string
	counts      [onTool]int64
	trust       [factCount]int16
	conventions conventionSet // those that were seen
}

func (f *findings) gather(attributes otlp.Attributes) {
	for i := range attributes {
		if !keyShapes[shapeOf(attributes[i].Key)] {
			continue
		}
		rule, known := rules[attributes[i].Key]
		if !known {
			continue
		}
		f.conventions |= 1 << rule.convention
		if rule.fact != marker && rule.trust > f.trust[rule.fact] && f.record(rule, attributes[i].Value) {
			f.trust[rule.fact] = rule.trust
		}
	}
}

// record keeps a value if it is usable, so that an empty or NaN one hides no other.
func (f *findings) record(rule rule, value otlp.Value) bool {
	if rule.fact >= onTool {
		return present(value)
	}
	if rule.fact >= inputTokens {
		count := tokenCount(value)
		if count != unknown {
			f.counts[rule.fact] = count
		}
		return count != unknown
	}
	stated := label(value)
	if rule.fact == kindName {
		stated = string(conventions[rule.convention].kind(stated))
	}
	if stated != "" {
		f.labels[rule.fact] = stated
	}
	return stated != ""
}

func (f *findings) count(of fact) int64 {
	if f.trust[of] == 0 {
		return unknown
	}
	return f.counts[of]
}

func (f *findings) kind() domain.SpanKind {
	switch {
	case f.labels[kindName] != "":
		return domain.SpanKind(f.labels[kindName])
	case f.trust[onTool] > 0:
		return domain.KindTool
	case f.trust[onRetrieval] > 0:
		return domain.KindRetrieval
	case f.trust[onAgent] > 0:
		return domain.KindAgent
	case f.trust[onGeneration] > 0:
		return domain.KindGeneration
	default:
		return domain.KindSpan
	}
}

// label reads a name or an id, which apps also send as a number.
func label(value otlp.Value) string {
	if value.Kind == otlp.Array || value.Kind == otlp.Map {
		return ""
	}
	return text(value)
}

// Read finds a span's facts without parsing its messages.
func Read(span *otlp.Span) Facts {
	var own, inherited findings
	own.gather(span.Attributes)
	if span.Source != nil {
		inherited.gather(span.Source.Resource)
	}
	facts := Facts{
		Kind:         own.kind(),
		Status:       statusOf(span.StatusCode),
		Model:        own.labels[responseModel],
		RequestModel: own.labels[requestModel],
		InputTokens:  own.inputWithCache(span),
		OutputTokens: own.count(outputTokens),
		SessionID:    cmp.Or(own.labels[sessionID], inherited.labels[sessionID]),
		UserID:       cmp.Or(own.labels[userID], inherited.labels[userID]),
		Environment:  cmp.Or(own.labels[environment], inherited.labels[environment]),
		Service:      cmp.Or(own.labels[service], inherited.labels[service]),
		TraceName:    own.labels[traceName],
	}
	for convention := range own.conventions.each {
		if convention.amend != nil {
			facts = convention.amend(span, facts)
		}
	}
	facts.Model = cmp.Or(facts.Model, facts.RequestModel)
	facts.OutputTokens = plausible(own.outputWithThinking(facts.InputTokens, facts.OutputTokens))
	facts.InputTokens = plausible(facts.InputTokens)
	if facts.InputTokens <= 0 && facts.OutputTokens <= 0 {
		facts = withUsageOfEvents(span, facts)
	}
	return facts
}

func statusOf(code int) domain.SpanStatus {
	switch code {
	case otlp.StatusOK:
		return domain.StatusOK
	case otlp.StatusError:
		return domain.StatusError
	default:
		return domain.StatusUnset
	}
}

// StatusMessage says why a span ended as it did. Many libraries leave a failed
// span's status without a message, and record the cause elsewhere.
func StatusMessage(span *otlp.Span) string {
	stated := cmp.Or(span.StatusMessage, text(span.Attributes.Get(langfuseStatusMessage)))
	if stated != "" || Read(span).Status != domain.StatusError {
		return stated
	}
	var exception otlp.Attributes
	for _, event := range span.Events {
		if domain.IsException(event.Name) {
			exception = event.Attributes // the last is the one that wasn't survived
		}
	}
	return strings.TrimSpace(cmp.Or(text(exception.Get("exception.message")),
		text(first(span.Attributes, "error.message", "exception.message", "error.type")),
		text(exception.Get("exception.type"))))
}
