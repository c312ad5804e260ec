package domain

import (
	"encoding/json"
	"regexp"
	"strings"
)

// Words that stand for authors in filters.
const (
	Me       = "me"
	People   = "people"
	Machines = "machines"
)

// OwnText is the q_in that narrows a search to a trace's own input and output.
const OwnText = "own"

// Limits on a filter.
const (
	MaxScoreFilters = 20
	MaxQueryLength  = 1000
)

// Filter selects traces, as the caller wrote it. Its parts combine with AND.
type Filter struct {
	Q            string       `query:"q" json:"q,omitzero" required:"false" doc:"Words that are all in the trace's spans, or in one note or comment; or a trace id. Quote a phrase, and end a prefix with *."`
	QIn          string       `query:"q_in" json:"q_in,omitzero" required:"false" enum:"own" doc:"own, to search only the trace's own input and output."`
	Since        string       `query:"since" json:"since,omitzero" required:"false" doc:"Received after: 30m, 1h, 7d, a date, or an ISO 8601 time."`
	Until        string       `query:"until" json:"until,omitzero" required:"false" doc:"Received before: 30m, 1h, 7d, a date, or an ISO 8601 time."`
	StartedSince string       `query:"started_since" json:"started_since,omitzero" required:"false" doc:"Started at or after: 30m, 1h, 7d, a date, or an ISO 8601 time."`
	StartedUntil string       `query:"started_until" json:"started_until,omitzero" required:"false" doc:"Started before: 30m, 1h, 7d, a date, or an ISO 8601 time."`
	Name         string       `query:"name" json:"name,omitzero" required:"false" doc:"The root span's name."`
	Session      string       `query:"session" json:"session,omitzero" required:"false" doc:"A session id."`
	User         string       `query:"user" json:"user,omitzero" required:"false" doc:"A user id."`
	Environment  string       `query:"environment" json:"environment,omitzero" required:"false" doc:"A deployment environment."`
	Service      string       `query:"service" json:"service,omitzero" required:"false" doc:"The service.name of any span."`
	Model        string       `query:"model" json:"model,omitzero" required:"false" doc:"A model that any span asked for or was answered by."`
	Version      string       `query:"version" json:"version,omitzero" required:"false" doc:"The service.version of any span."`
	Tag          Texts        `query:"tag,explode" json:"tag,omitzero" required:"false" doc:"A tag that the app gave the trace."`
	Attr         Texts        `query:"attr,explode" json:"attr,omitzero" required:"false" doc:"KEY=VALUE, for a resource attribute, an attribute of the root span, or a library's metadata."`
	MinDuration  string       `query:"min_duration" json:"min_duration,omitzero" required:"false" doc:"Took at least this long: 500ms, 2s or 1m."`
	MinTokens    Count        `query:"min_tokens" json:"min_tokens,omitzero" required:"false" doc:"Used at least this many tokens, in and out: 1500 or 12k."`
	Errors       bool         `query:"errors" json:"errors,omitzero" required:"false" doc:"true, for traces with a span that ended in an error."`
	Score        ScoreFilters `query:"score,explode" json:"score,omitzero" required:"false" doc:"A test that any score of that name passes, like helpfulness>=0.5, verdict==good or correct==false."`
	ScoreBy      string       `query:"score_by" json:"score_by,omitzero" required:"false" doc:"Whose scores the score tests look at: an author's id or name, me, people or machines."`
	ScoredBy     string       `query:"scored_by" json:"scored_by,omitzero" required:"false" doc:"An author who scored the trace: an id, a name or me."`
	UnscoredBy   string       `query:"unscored_by" json:"unscored_by,omitzero" required:"false" doc:"An author who didn't score the trace: an id, a name or me."`
	Mode         string       `query:"mode" json:"mode,omitzero" required:"false" doc:"A failure mode that a note on the trace has, in any letter case."`
	ModeBy       string       `query:"mode_by" json:"mode_by,omitzero" required:"false" doc:"Whose notes count for a mode: an author's id or name, me, people or machines."`
	Queue        string       `query:"queue" json:"queue,omitzero" required:"false" doc:"The id of a queue that holds the trace."`
	NotInQueue   string       `query:"not_in_queue" json:"not_in_queue,omitzero" required:"false" doc:"The id of a queue that doesn't hold the trace."`
	Disputed     bool         `query:"disputed" json:"disputed,omitzero" required:"false" doc:"true, for traces on which people disagree and no lead has ruled."`
}

// ScoreFilters are score tests as written. In JSON, one test may stand for a list of one.
type ScoreFilters []string

// UnmarshalJSON reads a string or a list of strings.
func (s *ScoreFilters) UnmarshalJSON(data []byte) error {
	var one *string
	if json.Unmarshal(data, &one) == nil && one != nil {
		*s = ScoreFilters{*one}
	} else if json.Unmarshal(data, (*[]string)(s)) != nil {
		return Invalid("score", "must be a test like helpfulness>=0.5, or a list of them")
	}
	return nil
}

// TraceQuery selects a page of traces.
type TraceQuery struct {
	Filter
	View   string `query:"view" json:"view,omitzero" doc:"A saved view's name or id, for its filters and sort. Others that are given go on top."`
	Sort   Sort   `query:"sort" json:"sort,omitzero" enum:"received,started,duration,tokens" doc:"The order, largest first: received (the default), started, duration or tokens."`
	Limit  int    `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"200" default:"50" doc:"A whole number from 1 to 200."`
	Before string `query:"before" json:"before,omitzero" doc:"The older of the page before, or a trace id."`
	After  string `query:"after" json:"after,omitzero" doc:"A trace id, for only the traces received after it."`
	Scores bool   `query:"scores" json:"scores,omitzero" doc:"true, to list each trace's scores with it."`
}

// SpanQuery selects a page of a trace's spans.
type SpanQuery struct {
	Limit int    `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"1000" default:"200" doc:"A whole number from 1 to 1000."`
	After string `query:"after" json:"after,omitzero" doc:"The spans_next of the page before."`
}

// The tests that aren't comparisons.
const (
	OpRange = "~" // name~0.2..0.4: at least Value, and less than Below
	OpType  = ":" // name:numeric: any value of Value's type
)

// ScoreTest is a parsed score filter.
type ScoreTest struct {
	Name  string
	Op    string // >= <= > < == != OpRange or OpType
	Value Value
	Below float64
}

var scoreTest = regexp.MustCompile(`(?s)^\s*([A-Za-z0-9._-]{1,64})\s*(>=|<=|==|!=|>|<|~|:)\s*([^=<>\s].*?)\s*$`)

// ParseScoreTest reads a score filter.
func ParseScoreTest(text string) (ScoreTest, error) {
	invalid := func(reason string) (ScoreTest, error) {
		return ScoreTest{}, Invalid("score", "%q %s", Clip(text, 80), reason)
	}
	match := scoreTest.FindStringSubmatch(text)
	if match == nil {
		return invalid(
			"must be a name, one of >= <= > < == != and a value, like helpfulness>=0.5, verdict==good or correct==false",
		)
	}
	test := ScoreTest{Name: match[1], Op: match[2]}
	operand := match[3]
	var err error
	switch quote := operand[0]; {
	case test.Op == OpType:
		test.Value.Type = DataType(strings.ToLower(operand))
		if test.Value.Type == Numeric || test.Value.Type == Boolean || test.Value.Type == Categorical {
			return test, nil
		}
		return invalid("must name a type after the colon: numeric, boolean or categorical. To compare values, use ==")
	case test.Op == OpRange:
		from, to, _ := strings.Cut(operand, "..")
		low, lowErr := ParseValue(from, Numeric)
		high, highErr := ParseValue(to, Numeric)
		if lowErr != nil || highErr != nil {
			return invalid("must give a range of numbers, like helpfulness~0.2..0.4")
		}
		test.Value, test.Below = low, high.Number
	case len(operand) >= 2 && (quote == '"' || quote == '\'') && operand[len(operand)-1] == quote:
		test.Value = Category(operand[1 : len(operand)-1])
		err = test.Value.Check()
	default:
		test.Value, err = ParseValue(operand, "")
	}
	if err != nil {
		return invalid("can't be read: its " + err.Error())
	}
	if test.Value.Type != Numeric && test.Op != "==" && test.Op != "!=" {
		return invalid("compares a boolean or a category, which take only == and !=")
	}
	return test, nil
}

// String writes the test so that ParseScoreTest reads it back.
func (t ScoreTest) String() string {
	operand := t.Value.String()
	if t.Op == OpType {
		operand = string(t.Value.Type)
	} else if t.Op == OpRange {
		operand += ".." + Number(t.Below).String()
	} else if bare, err := ParseScoreTest(t.Name + t.Op + operand); err != nil || bare != t {
		operand = `"` + operand + `"`
	}
	return t.Name + t.Op + operand
}
