package store

import (
	"context"
	"math"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// event is a row of history. Its values are JSON.
type event struct {
	op                     domain.HistoryOp
	author                 string
	traceID, spanID, name  string
	oldValue, newValue     string
	oldComment, newComment string
	scoresDeleted          *int64
}

// record appends to the history, as the caller's doing. Its time is made later than
// every other event's, which needs the reviews lock.
func (tx *tx) record(e event) {
	tx.Exec(`INSERT INTO history (org, at, op, actor, author, trace_id, span_id, name, old_value, new_value, old_comment, new_comment, scores_deleted)
		VALUES (?, COALESCE((SELECT at + 1 FROM history WHERE org = ? AND at >= ? ORDER BY at DESC LIMIT 1), ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.org, tx.org, tx.now, tx.now, string(e.op), tx.caller.Author.ID, e.author, e.traceID, e.spanID, e.name,
		e.oldValue, e.newValue, e.oldComment, e.newComment, e.scoresDeleted)
}

// recordScore records a score being set (no old), changed, or deleted (no current).
func (tx *tx) recordScore(old, current *domain.Score) {
	e, score := event{op: domain.OpScoreChanged}, current
	if old == nil {
		e.op = domain.OpScoreSet
	} else {
		e.oldValue, e.oldComment = old.Value.JSON(), domain.OrZero(old.Comment)
	}
	if current == nil {
		e.op, score = domain.OpScoreDeleted, old
	} else {
		e.newValue, e.newComment = current.Value.JSON(), domain.OrZero(current.Comment)
	}
	e.author, e.traceID, e.spanID, e.name = score.Author.ID, score.TraceID, domain.OrZero(score.SpanID), score.Name
	tx.record(e)
}

// History lists one page of events, newest first.
func (s *Store) History(ctx context.Context, caller domain.Caller, query domain.HistoryQuery) (domain.HistoryPage, error) {
	return read(ctx, s, caller, func(tx *tx) (result domain.HistoryPage, _ error) {
		wanted, index, err := tx.historyConditions(query)
		if err != nil {
			return result, err
		}
		authors := tx.authorsByID()
		events := db.All(tx.Tx, func(row db.Row) (shown domain.HistoryEvent, err error) {
			var e event
			var at int64
			var actor string
			err = row.Scan(&at, &shown.Op, &actor, &e.author, &e.traceID, &e.spanID, &e.name, &e.oldValue, &e.newValue, &e.oldComment, &e.newComment, &shown.ScoresDeleted)
			shown.At, shown.Actor, shown.Author = timeOf(at), authors[actor], authors[e.author]
			shown.TraceID, shown.SpanID, shown.Name = domain.Optional(e.traceID), domain.Optional(e.spanID), domain.Optional(e.name)
			shown.OldValue, shown.NewValue = jsonOrNull(e.oldValue), jsonOrNull(e.newValue)
			shown.OldComment, shown.NewComment = domain.Optional(e.oldComment), domain.Optional(e.newComment)
			return shown, err
		}, `SELECT at, op, actor, author, trace_id, span_id, name, old_value, new_value, old_comment, new_comment, scores_deleted
			FROM history `+index+` WHERE `+wanted.sql()+` ORDER BY at DESC LIMIT ?`, wanted.with(query.Limit+1)...)
		var more bool
		if result.Events, more = page(events, query.Limit); more {
			result.Next = makeCursor("h", result.Events[query.Limit-1].At.UnixMicro())
		}
		return result, nil
	})
}

func (tx *tx) historyConditions(query domain.HistoryQuery) (wanted *conditions, index string, err error) {
	after, before := int64(math.MinInt64), int64(math.MaxInt64)
	if query.After != "" {
		if err := parseCursor("after", "h", query.After, &before); err != nil {
			return nil, "", err
		}
	}
	if err := tx.timeRange(query.Since, query.Until, &after, &before); err != nil {
		return nil, "", err
	}
	wanted = where(`org = ? AND at > ? AND at < ?`, tx.org, after, before)
	// From the least selective to the most, whose index is then the one used.
	if query.Name != "" {
		wanted.and(`name = ?`, domain.Label(query.Name))
		index = tx.UsingIndex("history_by_name")
	}
	if query.Actor != "" {
		wanted.and(`actor = ?`, tx.authorID(query.Actor))
		index = tx.UsingIndex("history_by_actor")
	}
	if query.Author != "" {
		wanted.and(`author = ?`, tx.authorID(query.Author))
		index = tx.UsingIndex("history_by_author")
	}
	if query.Trace != "" {
		query.Trace, err = domain.ParseTraceID("trace", query.Trace)
		wanted.and(`trace_id = ?`, query.Trace)
		index = tx.UsingIndex("history_by_trace")
	}
	return wanted, index, err
}

func jsonOrNull(stored string) []byte {
	if stored == "" {
		return []byte("null")
	}
	return []byte(stored)
}
