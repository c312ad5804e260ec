// Package history records who changed what.
package history

import (
	"context"
	"math"
	"strings"

	"divergent/internal/api"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
}

// Event is a row of history. Its values are JSON.
type Event struct {
	Op                     domain.HistoryOp
	Author                 string
	TraceID, Name          string
	Part                   domain.TracePart
	OldValue, NewValue     string
	OldComment, NewComment string
	ScoresDeleted          *int64
}

// Record appends to the history, as the caller's doing. It needs the reviews lock.
//
// An event's time is its key, so it is moved past any that was stored in the
// same instant, or by a server whose clock is slightly ahead.
func Record(tx *store.Tx, e Event) {
	tx.Exec(`INSERT INTO history (`+strings.Join(columns, ", ")+`)
		VALUES (`+nextFreeTime+`, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, e.appendTo(aroundNow(tx), tx)...)
}

// RecordAll is Record for many events.
func RecordAll(tx *store.Tx, events []Event) {
	rows := make([]any, 0, len(events)*len(columns))
	at := tx.Int(`SELECT `+nextFreeTime, aroundNow(tx)...)
	for i, e := range events {
		rows = e.appendTo(append(rows, at+int64(i)), tx)
	}
	tx.Insert("history", columns, rows)
}

var columns = []string{
	"at", "project", "op", "actor", "author", "trace_id", "part", "name",
	"old_value", "new_value", "old_comment", "new_comment", "scores_deleted",
}

// appendTo adds the values of every column after the first.
func (e Event) appendTo(values []any, tx *store.Tx) []any {
	return append(values, tx.Project, string(e.Op), tx.Caller.Author.ID, e.Author, e.TraceID, string(e.Part), e.Name,
		e.OldValue, e.NewValue, e.OldComment, e.NewComment, e.ScoresDeleted)
}

// nextFreeTime takes aroundNow as its parameters.
const nextFreeTime = `COALESCE((SELECT at + 1 FROM history WHERE project = ? AND at BETWEEN ? AND ?
	ORDER BY at DESC LIMIT 1), ?)`

func aroundNow(tx *store.Tx) []any {
	return db.Args(tx.Project, tx.Now, tx.Now+store.ClockSlack, tx.Now)
}

// History lists one page of events, newest first.
func (s Service) History(
	ctx context.Context,
	caller domain.Caller,
	query domain.HistoryQuery,
) (domain.HistoryPage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.HistoryPage, _ error) {
		wanted, index, err := historyConditions(tx, query)
		if err != nil {
			return result, err
		}
		filter := query.TraceFilter()
		toRead := query.Limit
		if !filter.IsEmpty() {
			toRead = mostExamined
		}
		authors := tx.AuthorsByID()
		events := db.All(tx, func(row db.Row) (shown domain.HistoryEvent, err error) {
			var e Event
			var at int64
			var actor string
			err = row.Scan(&at, &shown.Op, &actor, &e.Author, &e.TraceID, &e.Part, &e.Name, &e.OldValue, &e.NewValue,
				&e.OldComment, &e.NewComment, &shown.ScoresDeleted)
			shown.At = store.TimeOf(at)
			shown.Actor = authors[actor]
			shown.Author = authors[e.Author]
			shown.TraceID = domain.Optional(e.TraceID)
			shown.Name = domain.Optional(e.Name)
			shown.SpanID = e.Part.SpanID()
			shown.SessionID = e.Part.SessionID()
			shown.OtherTraceID = e.Part.OtherTraceID()
			shown.OldValue = jsonOrNull(e.OldValue)
			shown.NewValue = jsonOrNull(e.NewValue)
			shown.OldComment = domain.Optional(e.OldComment)
			shown.NewComment = domain.Optional(e.NewComment)
			return shown, err
		}, `SELECT at, op, actor, author, trace_id, part, name, old_value, new_value, old_comment, new_comment,
			scores_deleted
			FROM history `+index+` WHERE `+wanted.SQL()+` ORDER BY at DESC LIMIT ?`, wanted.With(toRead+1)...)
		events, more := store.Page(events, toRead)
		if more {
			result.Next = cursorAfter(events)
		}
		if !filter.IsEmpty() {
			events, err = onTraces(tx, events, filter)
		}
		result.Events, more = store.Page(events, query.Limit)
		if more {
			result.Next = cursorAfter(result.Events)
		}
		return result, err
	})
}

func cursorAfter(events []domain.HistoryEvent) *string {
	return store.MakeCursor("h", events[len(events)-1].At.UnixMicro())
}

func historyConditions(tx *store.Tx, query domain.HistoryQuery) (wanted *store.Conditions, index string, err error) {
	after := int64(math.MinInt64)
	before := int64(math.MaxInt64)
	if query.After != "" {
		if err := store.ParseCursor("after", "h", query.After, &before); err != nil {
			return nil, "", err
		}
	}
	if err := tx.TimeRange(query.Since, query.Until, &after, &before); err != nil {
		return nil, "", err
	}
	wanted = store.Where(`project = ? AND at > ? AND at < ?`, tx.Project, after, before)
	// From the least selective to the most, whose index is then the one used.
	if query.Name != "" {
		wanted.And(`name = ?`, domain.Label(query.Name))
		index = tx.UsingIndex("history_by_name")
	}
	if query.Actor != "" {
		wanted.And(`actor IN (?)`, db.In(tx.AuthorIDs(query.Actor)))
		index = tx.UsingIndex("history_by_actor")
	}
	if query.Author != "" {
		wanted.And(`author IN (?)`, db.In(tx.AuthorIDs(query.Author)))
		index = tx.UsingIndex("history_by_author")
	}
	if query.Trace != "" {
		err = keepTrace(wanted, query.Trace)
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

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "list_history", Pattern: "GET /api/audit/history", Needs: domain.ToAudit,
		Summary: "List who changed what, newest first",
	}, api.WithQuery(s.History))
}
