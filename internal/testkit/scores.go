package testkit

import (
	"maps"

	"divergent/internal/domain"
)

// ScoreCopy is a reader's copy of an org's scores, by id.
type ScoreCopy map[string]domain.Score

// Apply follows one change of the feed.
func (c ScoreCopy) Apply(change domain.Change) {
	switch change.Op {
	case domain.ScoreUpserted:
		c[*change.ScoreID] = *change.Score
	case domain.ScoreDeleted:
		delete(c, *change.ScoreID)
	default:
		maps.DeleteFunc(c, func(_ string, score domain.Score) bool { return score.TraceID == change.TraceID })
	}
}
