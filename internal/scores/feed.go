package scores

import (
	"context"

	"divergent/internal/store"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// Publish appends to the org's feed. The counter is a row and not a sequence: it
// changes under the reviews lock, so seqs rise in commit order and have no gaps.
// Only an upsert's score is whole. Of others it gives the ids that the change names.
func Publish(tx *store.Tx, op domain.ChangeOp, trace int64, score domain.Score) {
	score.UpdatedAt = store.TimeOf(tx.Now)
	tx.Exec(`UPDATE orgs SET feed_seq = feed_seq + 1 WHERE id = ?`, tx.Org)
	tx.Exec(`INSERT INTO score_changes (`+scoreColumns+`, op, seq) VALUES (`+scorePlaces+`, ?, (SELECT feed_seq FROM orgs
		WHERE id = ?))`,
		append(scoreValues(tx, trace, score), string(op), tx.Org)...)
}

func FeedSeq(tx *store.Tx) int64 { return tx.Int(`SELECT feed_seq FROM orgs WHERE id = ?`, tx.Org) }

// Changes lists the feed after a seq. It answers cursor_expired rather than leave one out.
func (s Service) Changes(
	ctx context.Context,
	caller domain.Caller,
	query domain.ChangeQuery,
) (domain.ChangePage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.ChangePage, error) {
		result := domain.ChangePage{Next: query.After}
		var latest, pruned int64
		tx.Get(`SELECT feed_seq, feed_pruned FROM orgs WHERE id = ?`, db.Args(tx.Org), &latest, &pruned)
		if query.After < pruned || query.After > latest {
			return result, domain.Errorf(
				domain.CursorExpired,
				"after must be from %d to %d, which is all that the feed holds; read the scores again and follow from their snapshot_seq",
				pruned,
				latest,
			)
		}
		result.Changes = db.All(tx, scanChange, `SELECT `+shownOfScore+`, s.seq, s.op FROM score_changes s
			LEFT JOIN api_keys k ON k.id = s.author
			WHERE s.org = ? AND s.seq > ? ORDER BY s.seq LIMIT ?`, tx.Org, query.After, query.Limit)
		if count := len(result.Changes); count > 0 {
			result.Next = result.Changes[count-1].Seq
		}
		return result, nil
	})
}

func scanChange(row db.Row) (change domain.Change, _ error) {
	score, err := scanScoreAnd(row, &change.Seq, &change.Op)
	change.TraceID, change.ScoreID, change.At = score.TraceID, domain.Optional(score.ID), score.UpdatedAt
	if change.Op == domain.ScoreUpserted {
		change.Score = &score
	}
	return change, err
}

// OldChanges finds how far the feed's front is older than the cutoff, looking at so many changes.
func OldChanges(tx *store.Tx, cutoff int64, limit int) int64 {
	return tx.Int(`SELECT COALESCE(max(seq), 0) FROM (SELECT seq, updated_at FROM score_changes WHERE org = ?
		ORDER BY seq LIMIT ?) front WHERE updated_at <= ?`,
		tx.Org, limit, cutoff)
}

func PruneFeed(tx *store.Tx, cutoff int64) (more bool) {
	through := OldChanges(tx, cutoff, store.BatchRows)
	if through == 0 {
		return false
	}
	tx.Exec(`UPDATE orgs SET feed_pruned = ? WHERE id = ?`, through, tx.Org)
	return tx.Affected(`DELETE FROM score_changes WHERE org = ? AND seq <= ?`, tx.Org, through) == store.BatchRows
}
