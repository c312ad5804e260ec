package domain

// PairOutcome says which side of some pairs won, and whether the choices can be trusted.
type PairOutcome struct {
	Wins
	Undecided int         `json:"undecided" doc:"Pairs on which people are split, with no ruling. They are in no other count."`
	Judges    []JudgeWins `json:"judges" doc:"The same by each machine's own preferences."`
	Sides     SideHabits  `json:"sides"`
	Compared  *FilterPair `json:"compared,omitzero" doc:"For a lead, in one queue: filters that tell sides a and b apart."`
}

// Wins counts pairs by the side that was preferred.
type Wins struct {
	A       int    `json:"a"`
	B       int    `json:"b"`
	Ties    int    `json:"ties"`
	WinRate Rate   `json:"win_rate" doc:"The share that b won, of the pairs that either side won."`
	Reading string `json:"reading"`
}

// JudgeWins is Wins as one machine has it.
type JudgeWins struct {
	Author Author `json:"author"`
	Wins
}

// Rate is a share of N, with its 95% interval. All three are null if N is 0.
type Rate struct {
	N     int      `json:"n"`
	Share *float64 `json:"share"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

// SideHabits says whether people choose by where an answer is shown. It goes by first answers in queues.
type SideHabits struct {
	Left      Rate        `json:"left" doc:"The share of choices, ties aside, that went to the answer on the left."`
	Reviewers []SideHabit `json:"reviewers"`
	Reading   string      `json:"reading"`
}

// SideHabit is one person's part of SideHabits.
type SideHabit struct {
	Author  Author  `json:"author"`
	Left    Rate    `json:"left"`
	Favours *string `json:"favours" enum:"left,right" doc:"null unless the interval leaves out a half."`
}

// ExportedPair is a pair of which the row's trace is side a, with all that was said of it.
type ExportedPair struct {
	OtherTraceID string           `json:"other_trace_id"`
	OtherOutput  *Content         `json:"other_output"`
	Preferences  []Score          `json:"preferences"`
	Rulings      []Ruling         `json:"rulings"`
	CantJudge    []Abstention     `json:"cant_judge"`
	FinalLabels  map[string]Value `json:"final_labels" doc:"By name: a, b, tie, or null where there is none."`
}
