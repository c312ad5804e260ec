package rollup

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/traces/search"
)

// Version is stored with each trace. Raise it in a release that reads spans into different
// rows, summaries or search terms, and stored traces are read again in the background.
const Version int64 = 2

// maxLabels bounds the services, and the models, that one trace can be found by.
const maxLabels = 256

// Summary is a trace, as far as some of its spans tell.
type Summary struct {
	Start, End                       int64
	Spans, Errors                    int
	Name, Session, User, Environment Pick
	Input, Output                    Pick // their values are previews
	Services, Models                 []string
	Traits                           Traits
}

// Pick is a value that the trace takes from one of its spans, with that span's claim to give it.
type Pick struct {
	Claim
	Value    string
	Question string // of an output that a model call gave: the preview of what that call was asked
	Hash     int64  // of an input: equal for equal inputs, and 0 if it has no text
}

// Claim orders spans: by rank, then by two times, then by id. Rank 0 is no claim.
type Claim struct {
	Rank          int64
	First, Second int64
	Span          SpanID
}

// compare puts the stronger claim first.
func (c Claim) compare(other Claim) int {
	return cmp.Or(cmp.Compare(other.Rank, c.Rank), cmp.Compare(c.First, other.First),
		cmp.Compare(c.Second, other.Second), cmp.Compare(c.Span, other.Span))
}

// offer takes the stronger pick. On a tie it is the same span, read again with more of its log records.
func (p *Pick) offer(other Pick) {
	if other.Rank > 0 && other.compare(p.Claim) <= 0 {
		*p = other
	}
}

// earliest favours the span that starts first and, of those, the one that encloses the others.
func earliest(rank int64, row *Row) Claim { return Claim{rank, row.Start, -row.End, row.ID} }

// latest favours the span that ends last and, of those, the one that encloses the others.
func latest(rank int64, row *Row) Claim { return Claim{rank, -row.End, row.Start, row.ID} }

// Add takes in one span.
func (s *Summary) Add(row *Row, facts genai.Facts) {
	claim := earliest(1, row)
	if row.Parent == 0 {
		claim.Rank++
	}
	s.Name.offer(Pick{Claim: claim, Value: row.Name})
	if facts.TraceName != "" { // a name that the app chose beats the root's
		s.Name.offer(Pick{Claim: earliest(claim.Rank+2, row), Value: domain.Label(facts.TraceName)})
	}
	offerLabel := func(pick *Pick, value string) {
		if value != "" && claim.compare(pick.Claim) < 0 {
			*pick = Pick{Claim: claim, Value: domain.Label(value)}
		}
	}
	offerLabel(&s.Session, facts.SessionID)
	offerLabel(&s.User, facts.UserID)
	offerLabel(&s.Environment, facts.Environment)
	s.Services = withLabel(s.Services, facts.Service)
	s.Models = withLabel(withLabel(s.Models, facts.Model), facts.RequestModel)
	s.cover(row.Start, row.End)
	s.Spans++
	if row.Status == domain.StatusError {
		s.Errors++
	}
}

// Merge takes in the summary of other spans of the same trace.
func (s *Summary) Merge(other *Summary) {
	theirs := other.picks()
	for i, pick := range s.picks() {
		pick.offer(*theirs[i])
	}
	for _, service := range other.Services {
		s.Services = withLabel(s.Services, service)
	}
	for _, model := range other.Models {
		s.Models = withLabel(s.Models, model)
	}
	s.Traits = s.Traits.merged(other.Traits)
	s.cover(other.Start, other.End)
	s.Spans += other.Spans
	s.Errors += other.Errors
}

func (s *Summary) picks() [6]*Pick {
	return [...]*Pick{&s.Name, &s.Session, &s.User, &s.Environment, &s.Input, &s.Output}
}

// cover widens the trace's time. A span with no times at all leaves it alone.
func (s *Summary) cover(start, end int64) {
	if start != 0 && (s.Start == 0 || start < s.Start) {
		s.Start = start
	}
	s.End = max(s.End, end)
}

// withLabel adds to a sorted set, without changing the slice that it was given.
func withLabel(set []string, label string) []string {
	if label == "" || slices.Contains(set, label) {
		return set
	}
	label = domain.Label(label)
	at, found := slices.BinarySearch(set, label)
	if found || at >= maxLabels {
		return set
	}
	set = slices.Insert(slices.Clip(set), at, label)
	return set[:min(len(set), maxLabels)]
}

// Terms are the values that the trace can be filtered by.
func (s *Summary) Terms(project int64) []int64 {
	terms := search.For(project)
	terms.Add(search.Name, s.Name.Value)
	terms.Add(search.Session, s.Session.Value)
	terms.Add(search.User, s.User.Value)
	terms.Add(search.Environment, s.Environment.Value)
	for _, service := range s.Services {
		terms.Add(search.Service, service)
	}
	for _, model := range s.Models {
		terms.Add(search.Model, model)
	}
	s.Traits.addTerms(terms)
	if s.Errors > 0 {
		terms.Add(search.Errors, "true")
	}
	return terms.List()
}
