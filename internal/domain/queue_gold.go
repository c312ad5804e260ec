package domain

// ItemRole says what an item is for.
type ItemRole string

// The roles. Gold and practice items have known answers, and test the reviewer.
const (
	OrdinaryItem ItemRole = ""
	GoldItem     ItemRole = "gold"
	PracticeItem ItemRole = "practice"
)

// NewGold makes a trace, a span or a pair a gold item of a queue, and adds it if it isn't there.
type NewGold struct {
	Trace      string   `json:"trace" doc:"A trace id."`
	SpanID     string   `json:"span_id,omitzero" required:"false"`
	OtherTrace string   `json:"other_trace,omitzero" required:"false" doc:"In a queue of pairs: the trace that the answers call b."`
	Answers    []Answer `json:"answers,omitzero" required:"false" doc:"The right answers, each with why as its comment. They are stored as rulings; by default, the rulings that stand."`
	Practice   bool     `json:"practice,omitzero" required:"false" doc:"true, to use it in the practice round and not mix it in."`
}

// Clean checks the request, and puts its span id in lower case.
func (g NewGold) Clean(criteria []string) (_ NewGold, err error) {
	g.SpanID, err = ParseOptionalSpanID("span_id", g.SpanID)
	if err != nil {
		return g, err
	}
	return g, checkAnswers("answers", g.Answers, criteria)
}

// Gold is what is known of a gold item.
type Gold struct {
	Practice bool     `json:"practice"`
	Answers  []Answer `json:"answers" doc:"The rulings on the queue's questions, each with why as its comment."`
}

// PracticeTries is how often a reviewer may take the practice round before a lead has to let them go on.
const PracticeTries = 3

// PracticeRound is how far a reviewer is with the practice round.
type PracticeRound struct {
	Items    int `json:"items"`
	Answered int `json:"answered"`
	Try      int `json:"try" doc:"From 1."`
}

// Feedback tells a reviewer how they did on a practice item.
type Feedback struct {
	Misses  []Miss           `json:"misses"`
	Outcome *PracticeOutcome `json:"outcome" doc:"After the round's last item."`
}

// Miss is a wrong answer.
type Miss struct {
	Name  string `json:"name"`
	Given Value  `json:"given"`
	Right Value  `json:"right"`
	Why   string `json:"why"`
}

// PracticeOutcome is how one try at the practice round ended.
type PracticeOutcome struct {
	Right     int  `json:"right"`
	Answers   int  `json:"answers"`
	Passed    bool `json:"passed"`
	TriesLeft int  `json:"tries_left"`
}

// Accuracy is the share of a reviewer's first answers to gold items that were right, with its 95% interval.
type Accuracy struct {
	Items int     `json:"items"`
	Share float64 `json:"share"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}
