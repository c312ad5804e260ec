package store

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// publish appends to the org's feed. The counter is a row and not a sequence: it
// changes under the reviews lock, so seqs rise in commit order and have no gaps.
func (tx *tx) publish(op domain.ChangeOp, trace int64, traceID string, score *domain.Score) {
	var scoreID, snapshot, comment string
	if score != nil {
		scoreID = score.ID
	}
	if op == domain.ScoreUpserted {
		bare := *score
		bare.Comment = nil
		snapshot, comment = tx.toJSON(bare), domain.OrZero(score.Comment)
	}
	seq := tx.Int(`UPDATE orgs SET feed_seq = feed_seq + 1 WHERE id = ? RETURNING feed_seq`, tx.org)
	tx.Exec(`INSERT INTO score_changes (org, seq, op, trace, trace_id, score_id, at, score, comment) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.org, seq, string(op), trace, traceID, scoreID, tx.now, snapshot, comment)
}

func (tx *tx) feedSeq() int64 { return tx.Int(`SELECT feed_seq FROM orgs WHERE id = ?`, tx.org) }

// Changes lists the feed after a seq. It answers cursor_expired rather than leave one out.
func (s *Store) Changes(ctx context.Context, caller domain.Caller, query domain.ChangeQuery) (domain.ChangePage, error) {
	return read(ctx, s, caller, func(tx *tx) (domain.ChangePage, error) {
		result := domain.ChangePage{Next: query.After}
		var latest, pruned int64
		tx.Get(`SELECT feed_seq, feed_pruned FROM orgs WHERE id = ?`, db.Args(tx.org), &latest, &pruned)
		if query.After < pruned || query.After > latest {
			return result, domain.Errorf(domain.CursorExpired,
				"after must be from %d to %d, which is all that the feed holds; read the scores again and follow from their snapshot_seq", pruned, latest)
		}
		result.Changes = db.All(tx.Tx, scanChange, `SELECT seq, op, trace_id, score_id, at, score, comment FROM score_changes
			WHERE org = ? AND seq > ? ORDER BY seq LIMIT ?`, tx.org, query.After, query.Limit)
		if count := len(result.Changes); count > 0 {
			result.Next = result.Changes[count-1].Seq
		}
		return result, nil
	})
}

func scanChange(row db.Row) (change domain.Change, err error) {
	var scoreID, snapshot, comment string
	var at int64
	if err = row.Scan(&change.Seq, &change.Op, &change.TraceID, &scoreID, &at, &snapshot, &comment); err != nil {
		return change, err
	}
	change.ScoreID, change.At = domain.Optional(scoreID), timeOf(at)
	if err = fromJSON(snapshot, &change.Score); change.Score != nil {
		change.Score.Comment = domain.Optional(comment)
	}
	return change, err
}

// oldChanges finds how far the feed's front is older than the cutoff, looking at so many changes.
func (tx *tx) oldChanges(cutoff int64, limit int) int64 {
	return tx.Int(`SELECT COALESCE(max(seq), 0) FROM (SELECT seq, at FROM score_changes WHERE org = ? ORDER BY seq LIMIT ?) front WHERE at <= ?`,
		tx.org, limit, cutoff)
}

func (tx *tx) pruneFeed(cutoff int64) (more bool) {
	through := tx.oldChanges(cutoff, sweepRows)
	if through == 0 {
		return false
	}
	tx.Exec(`UPDATE orgs SET feed_pruned = ? WHERE id = ?`, through, tx.org)
	return tx.Affected(`DELETE FROM score_changes WHERE org = ? AND seq <= ?`, tx.org, through) == sweepRows
}
