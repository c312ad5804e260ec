package domain

import "time"

// Lots is how many even lots Home deals traces into. Where there are too many scores to read, it reads a few lots.
const Lots = 499

// HomeQuery asks how things stand.
type HomeQuery struct {
	Days int `query:"days" json:"days,omitzero" minimum:"1" maximum:"365" default:"7" doc:"The length of a period: a whole number from 1 to 365."`
}

// Home is the last period beside the one before it, by when traces happened.
type Home struct {
	Before   time.Time      `json:"previous_since"`
	Since    time.Time      `json:"since"`
	Until    time.Time      `json:"until"`
	Quality  []Movement     `json:"quality" doc:"Each name's mean, by people's random samples and by each judge."`
	Trust    []Movement     `json:"trust" doc:"People's alpha, and each judge against the final label."`
	Disputes []OpenDisputes `json:"disputes" doc:"Of any time."`
	NoSample []Unsampled    `json:"no_sample" doc:"Names that people scored in these periods, but on no random sample. They have no rate by people."`
	LeftOut  int            `json:"left_out" doc:"Lines that there was no room for. The audit has them."`
}

// Unsampled is a score that has no rate by people yet.
type Unsampled struct {
	Name  string  `json:"name"`
	Title string  `json:"title"`
	Queue *string `json:"queue" doc:"The id of a queue in which a random sample waits to be reviewed, if there is one."`
}

// What a movement measures, beside ByMatches.
const (
	ByMean  = "mean"
	ByAlpha = "alpha"
	ByKappa = "kappa"
	ByWins  = "win_rate" // of side b, among the pairs that aren't ties
)

// Shift is what can be said of a figure's move.
type Shift string

// The changes. Up and down are for a figure that is neither good nor bad.
const (
	ChangeBetter  Shift = "better"
	ChangeWorse   Shift = "worse"
	ChangeUp      Shift = "up"
	ChangeDown    Shift = "down"
	ChangeChance  Shift = "within_chance"
	ChangeUnknown Shift = "unknown"
)

// Movement is one figure in two periods.
type Movement struct {
	Subject
	Title      string       `json:"title"`
	Measure    string       `json:"measure" enum:"mean,win_rate,alpha,kappa,agreement"`
	ShareOf    Value        `json:"share_of" doc:"For the mean of categories, the one whose share it is."`
	Judge      *Author      `json:"judge" doc:"null for people."`
	DrawnFrom  *Filter      `json:"drawn_from" doc:"For people's mean, the traces that it is a random sample of; for their win rate, the queue of pairs."`
	Lots       int          `json:"lots" doc:"How many of the 499 lots of traces were read."`
	Now        PeriodFigure `json:"now"`
	Previous   PeriodFigure `json:"previous"`
	Difference Measured     `json:"difference"`
	Change     Shift        `json:"change" enum:"better,worse,up,down,within_chance,unknown"`
}

// PeriodFigure is a figure in one period.
type PeriodFigure struct {
	Measured
	Items    int  `json:"items"`
	Disputed int  `json:"disputed" doc:"For people's mean, the items that it leaves out because they have no final label."`
	TooFew   bool `json:"too_few" doc:"Whether there is too little to go on: the items are few, or the interval is missing or errs on the wide side."`
}

// OpenDisputes counts the disputes of one name that have no ruling.
type OpenDisputes struct {
	Name     string   `json:"name"`
	DataType DataType `json:"data_type"`
	Title    string   `json:"title"`
	Open     *int     `json:"open" doc:"null when so many traces are disputed that they weren't all read."`
}
