package domain

import (
	"cmp"
	"errors"
	"strconv"
	"time"
)

// MaxScoresPerCall bounds the scores that one call sets.
const MaxScoresPerCall = 1000

// NewScore is one of many scores that are set together.
type NewScore struct {
	TraceID string `json:"trace_id,omitzero" required:"false" doc:"Needed unless session_id is given, which then means its last turn."`
	Judgement
	Author    *ImportedAuthor `json:"author,omitzero" required:"false" doc:"Whose score it is, if not the caller's. Needs admin."`
	CreatedAt time.Time       `json:"created_at,omitzero" required:"false" doc:"When it was first given, if not now. Needs admin."`
	UpdatedAt time.Time       `json:"updated_at,omitzero" required:"false" doc:"When it was last changed; created_at by default. Needs admin."`
}

// ImportedAuthor names an author who has no key. One is made for each new name and kind.
type ImportedAuthor struct {
	Name string     `json:"name"`
	Kind AuthorKind `json:"kind" enum:"person,machine"`
}

// NewScores is scores to set together: all, or none.
type NewScores struct {
	Scores []NewScore `json:"scores" maxItems:"1000" doc:"1 to 1,000."`
}

// ScoreCounts says what came of setting scores.
type ScoreCounts struct {
	Created   int `json:"created"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged" doc:"Were there already, and add nothing to the feed or the history."`
}

// SetScores is the scores as they were stored, in the order given.
type SetScores struct {
	ScoreCounts
	Scores []Score `json:"scores"`
}

// NeedsAdmin reports whether the score says whose it is, or when it was given.
func (n NewScore) NeedsAdmin() bool {
	return n.Author != nil || !n.CreatedAt.IsZero() || !n.UpdatedAt.IsZero()
}

// CheckMayImportScores refuses a caller who may not set scores that need admin.
func CheckMayImportScores(caller Caller) error {
	if caller.Can(ToAdminister) {
		return nil
	}
	return Errorf(Forbidden, "importing labels, with their own authors or dates, needs a key with the scope admin; "+
		"this key has %s", caller.Scopes.Join(", "))
}

// Clean checks every score, and spells its ids and dates as they are stored.
func (n NewScores) Clean(now time.Time) (_ NewScores, err error) {
	if len(n.Scores) == 0 || len(n.Scores) > MaxScoresPerCall {
		return n, Invalid("scores", "must list 1 to %d scores, and this is %d", MaxScoresPerCall, len(n.Scores))
	}
	clean := make([]NewScore, len(n.Scores))
	for i, score := range n.Scores {
		clean[i], err = score.Clean(now)
		if err != nil {
			return n, InScore(i, err)
		}
	}
	return NewScores{Scores: clean}, nil
}

// Clean checks the score, and gives it both dates if it has either.
func (n NewScore) Clean(now time.Time) (_ NewScore, err error) {
	n.Judgement, err = n.Judgement.Clean()
	if err != nil {
		return n, err
	}
	if n.TraceID != "" || n.SessionID == "" {
		n.TraceID, err = ParseTraceID("trace_id", n.TraceID)
		if err != nil {
			return n, err
		}
	}
	if n.Author != nil {
		author, err := n.Author.Clean()
		if err != nil {
			return n, err
		}
		n.Author = &author
	}
	created, err := cleanDate("created_at", n.CreatedAt, now)
	if err != nil {
		return n, err
	}
	updated, err := cleanDate("updated_at", n.UpdatedAt, now)
	n.CreatedAt = cmp.Or(created, updated)
	n.UpdatedAt = cmp.Or(updated, created)
	if n.UpdatedAt.Before(n.CreatedAt) {
		n.UpdatedAt = n.CreatedAt
	}
	return n, err
}

func cleanDate(field string, date, now time.Time) (time.Time, error) {
	const mostAhead = 24 * time.Hour // a local time that was read as UTC may be nearly this far ahead
	if date.IsZero() {
		return time.Time{}, nil
	}
	if date.Unix() < 0 || date.After(now.Add(mostAhead)) {
		return date, Invalid(field, "must be between 1970 and today, and this is %s", date.Format(time.DateOnly))
	}
	return date.UTC().Truncate(time.Microsecond), nil
}

// Clean checks the author, and trims the name.
func (a ImportedAuthor) Clean() (_ ImportedAuthor, err error) {
	a.Name, err = CleanName("author.name", a.Name)
	if err == nil && a.Kind != Person && a.Kind != Machine {
		err = Invalid("author.kind", "must be person or machine")
	}
	return a, err
}

// InScore says which of many scores an error is about, counting from 0.
func InScore(index int, err error) error {
	failure, isRefusal := errors.AsType[*Error](err)
	if !isRefusal {
		return err
	}
	place := "scores." + strconv.Itoa(index)
	if failure.Field == "" {
		return &Error{Code: failure.Code, Field: place, Message: place + ": " + failure.Message}
	}
	return &Error{Code: failure.Code, Field: place + "." + failure.Field, Message: place + "." + failure.Message}
}
