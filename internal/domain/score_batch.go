package domain

import "time"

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
