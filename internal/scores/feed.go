package scores

import (
	"context"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Publish appends to the project's feed. The counter is a row and not a sequence: it
// changes under the reviews lock, so seqs rise in commit order and have no gaps.
// Only an upsert's score is whole. Of others it gives the ids that the change names.
func Publish(tx *store.Tx, op domain.ChangeOp, trace int64, score domain.Score) {
	tx.Exec(`UPDATE projects SET feed_seq = feed_seq + 1 WHERE id = ?`, tx.Project)
	tx.Exec(`INSERT INTO score_changes (`+scoreColumns+`, op, dated_at, seq)
		VALUES (`+scorePlaces+`, ?, ?, (SELECT feed_seq FROM projects WHERE id = ?))`,
		append(changeValues(tx, op, trace, score), tx.Project)...)
}

// publishAll is Publish for many scores that have been set.
func publishAll(tx *store.Tx, set []entry) {
	columns := slices.Concat(scoreColumnList, []string{"op", "dated_at", "seq"})
	rows := make([]any, 0, len(set)*len(columns))
	seq := FeedSeq(tx)
	for _, e := range set {
		seq++
		rows = append(append(rows, changeValues(tx, domain.ScoreUpserted, e.target.Trace, e.score)...), seq)
	}
	tx.Insert("score_changes", columns, rows)
	tx.Exec(`UPDATE projects SET feed_seq = ? WHERE id = ?`, seq, tx.Project)
}

// changeValues dates the change now, and keeps an imported score's own date beside that.
func changeValues(tx *store.Tx, op domain.ChangeOp, trace int64, score domain.Score) []any {
	var datedAt any
	if op == domain.ScoreUpserted && score.UpdatedAt.UnixMicro() != tx.Now {
		datedAt = score.UpdatedAt.UnixMicro()
	}
	score.UpdatedAt = store.TimeOf(tx.Now)
	return append(scoreValues(tx, trace, score), string(op), datedAt)
}

func FeedSeq(tx *store.Tx) int64 {
	return tx.Int(`SELECT feed_seq FROM projects WHERE id = ?`, tx.Project)
}

// Changes lists the feed after a seq. It answers cursor_expired rather than leave one out.
func (s Service) Changes(
	ctx context.Context,
	caller domain.Caller,
	query domain.ChangeQuery,
) (domain.ChangePage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.ChangePage, error) {
		result := domain.ChangePage{Next: query.After}
		var latest, pruned int64
		tx.Get(`SELECT feed_seq, feed_pruned FROM projects WHERE id = ?`, db.Args(tx.Project), &latest, &pruned)
		if query.After < pruned || query.After > latest {
			return result, domain.Errorf(
				domain.CursorExpired,
				"after must be from %d to %d, which is all that the feed holds; read the scores again and follow from their snapshot_seq",
				pruned,
				latest,
			)
		}
		result.Changes = db.All(tx, scanChange, `SELECT `+shownOfScore+`, s.seq, s.op, COALESCE(s.dated_at, s.updated_at)
			FROM score_changes s LEFT JOIN authors k ON k.id = s.author
			WHERE s.project = ? AND s.seq > ? ORDER BY s.seq LIMIT ?`, tx.Project, query.After, query.Limit)
		if count := len(result.Changes); count > 0 {
			result.Next = result.Changes[count-1].Seq
		}
		return result, nil
	})
}

func scanChange(row db.Row) (change domain.Change, _ error) {
	var datedAt int64
	score, err := scanScoreAnd(row, &change.Seq, &change.Op, &datedAt)
	change.TraceID = score.TraceID
	change.ScoreID = domain.Optional(score.ID)
	change.At = score.UpdatedAt
	if change.Op == domain.ScoreUpserted {
		score.UpdatedAt = store.TimeOf(datedAt)
		change.Score = &score
	}
	return change, err
}

// OldChanges finds how far the feed's front is older than the cutoff, looking at so many changes.
func OldChanges(tx *store.Tx, cutoff int64, limit int) int64 {
	return tx.Int(`SELECT COALESCE(max(seq), 0) FROM (SELECT seq, updated_at FROM score_changes WHERE project = ?
		ORDER BY seq LIMIT ?) front WHERE updated_at <= ?`,
		tx.Project, limit, cutoff)
}

func PruneFeed(tx *store.Tx, cutoff int64) (more bool) {
	through := OldChanges(tx, cutoff, store.BatchRows)
	if through == 0 {
		return false
	}
	tx.Exec(`UPDATE projects SET feed_pruned = ? WHERE id = ?`, through, tx.Project)
	return tx.Affected(`DELETE FROM score_changes WHERE project = ? AND seq <= ?`, tx.Project, through) == store.BatchRows
}
