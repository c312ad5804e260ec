package words

import "divergent/internal/domain"

// MeanOf says in words what a mean is of, such as "share of yes".
func MeanOf(m domain.Measure) string {
	switch {
	case m.Value.IsNull():
		return "mean"
	case m.Value == domain.Bool(true):
		return "share of yes"
	case m.Value == domain.Bool(false):
		return "share of no"
	default:
		return "share of " + m.Value.String()
	}
}

// SourceOf says whose values are measured.
func SourceOf(m domain.Measure) string {
	if m.Judge == nil {
		return "people's final labels"
	}
	return m.Judge.Name
}

// VerdictTitle is the verdict as a heading.
func VerdictTitle(v domain.Verdict) string {
	return map[domain.Verdict]string{
		domain.Better: "Better", domain.Worse: "Worse", domain.Same: "As good", domain.Unknown: "Can't tell yet",
	}[v]
}

// BasisOf says what a difference was worked out from.
func BasisOf(d domain.Difference) string {
	if d.Paired {
		return "paired over " + Count(d.Inputs, "input")
	}
	return "unpaired, " + Count(d.Inputs, "input")
}
