package domain

import (
	"strings"
	"time"
)

// MaxModeLength bounds the name of a failure mode.
const MaxModeLength = 100

// SpellMode is a mode's name on one line, with single spaces.
func SpellMode(name string) string { return strings.Join(strings.Fields(name), " ") }

// CleanModeName spells a mode's name, and checks it.
func CleanModeName(field, name string) (string, error) {
	name = SpellMode(name)
	if name == "" {
		return "", Invalid(field, "needs a mode's name: 1 to %d characters", MaxModeLength)
	}
	return name, checkText(field, name, MaxModeLength)
}

// CleanModeNames is CleanModeName for each of a list.
func CleanModeNames(field string, names []string) (clean []string, _ error) {
	if len(names) > MaxModesPerNote {
		return nil, Invalid(field, "can list up to %d names", MaxModesPerNote)
	}
	for _, name := range names {
		name, err := CleanModeName(field, name)
		if err != nil {
			return nil, err
		}
		clean = append(clean, name)
	}
	return clean, nil
}

// Mode is a way in which the app fails, with how often notes say so.
type Mode struct {
	Name        string  `json:"name"`
	Description *string `json:"description"`
	Traces      int     `json:"traces"`
	Notes       int     `json:"notes"`
	Trend       []int   `json:"trend,omitzero" doc:"With trend=true: its traces in each of the periods."`
}

// ModeQuery asks for the modes of the traces that a filter keeps. Its mode_by says whose notes count.
type ModeQuery struct {
	Filter
	Trend bool `query:"trend" json:"trend,omitzero" doc:"true, to count each mode over time too."`
}

// Modes lists failure modes, commonest first.
type Modes struct {
	Modes    []Mode       `json:"modes"`
	Reviewed int          `json:"reviewed" doc:"Traces that have a note, or that a person has judged or reviewed."`
	Untagged int          `json:"untagged" doc:"Notes that have no mode and are no reply."`
	Periods  []ModePeriod `json:"periods,omitzero" doc:"With trend=true."`
}

// ModePeriod counts the reviewed traces that started in one stretch of time.
type ModePeriod struct {
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until"`
	Reviewed int       `json:"reviewed"`
}

// ModeNames lists the names that a note could be tagged with, commonest first.
type ModeNames struct {
	Names []string `json:"names"`
}

// ModeDescription says what a mode means.
type ModeDescription struct {
	Name        string `json:"name" doc:"1 to 100 characters, in any letter case."`
	Description string `json:"description" required:"false" maxLength:"2000" doc:"Up to 2,000 characters."`
}

// ModeMerge renames a mode, or merges it into one that exists.
type ModeMerge struct {
	From string `json:"from" required:"true" doc:"The mode that goes."`
	Into string `json:"into" required:"true" doc:"Its new name, or the mode that takes its notes."`
}
