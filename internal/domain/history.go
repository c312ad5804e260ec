package domain

import (
	"encoding/json"
	"time"
)

// HistoryOp is the kind of an event in the history.
type HistoryOp string

// The kinds of event.
const (
	OpScoreSet          HistoryOp = "score_set"
	OpScoreChanged      HistoryOp = "score_changed"
	OpScoreDeleted      HistoryOp = "score_deleted"
	OpPreferenceSet     HistoryOp = "preference_set"
	OpPreferenceChanged HistoryOp = "preference_changed"
	OpPreferenceDeleted HistoryOp = "preference_deleted"
	OpRulingSet         HistoryOp = "ruling_set"
	OpRulingDeleted     HistoryOp = "ruling_deleted"
	OpNoteAdded         HistoryOp = "note_added"
	OpNoteChanged       HistoryOp = "note_changed"
	OpNoteDeleted       HistoryOp = "note_deleted"
	OpModeDescribed     HistoryOp = "mode_described"
	OpModeMerged        HistoryOp = "mode_merged"
	OpModeDeleted       HistoryOp = "mode_deleted"
	OpTraceDeleted      HistoryOp = "trace_deleted"
	OpKeyCreated        HistoryOp = "key_created"
	OpKeyRotated        HistoryOp = "key_rotated"
	OpKeyRevoked        HistoryOp = "key_revoked"
	OpRoleChanged       HistoryOp = "role_changed"
	OpOwnerChanged      HistoryOp = "owner_changed"
	OpLinkCreated       HistoryOp = "link_created"
	OpCriterionSet      HistoryOp = "criterion_set"
	OpCriterionDeleted  HistoryOp = "criterion_deleted"
)

// HistoryEvent records who did what, to whose score, with the values before and after.
type HistoryEvent struct {
	Op            HistoryOp       `json:"op"`
	Actor         *Author         `json:"actor" doc:"null for what div admin did."`
	Author        *Author         `json:"author" doc:"Whose score or key it was, or whose ruling was replaced."`
	TraceID       *string         `json:"trace_id"`
	SpanID        *string         `json:"span_id"`
	SessionID     *string         `json:"session_id" doc:"null unless it was a score or a ruling of a whole session."`
	OtherTraceID  *string         `json:"other_trace_id,omitzero" doc:"Side b, if it was about a pair."`
	Name          *string         `json:"name"`
	OldValue      json.RawMessage `json:"old_value"`
	NewValue      json.RawMessage `json:"new_value"`
	OldComment    *string         `json:"old_comment"`
	NewComment    *string         `json:"new_comment"`
	ScoresDeleted *int            `json:"scores_deleted" doc:"For trace_deleted: how many scores went with the trace."`
	At            time.Time       `json:"at"`
}

// HistoryQuery selects a page of the history.
type HistoryQuery struct {
	Trace  string `query:"trace" doc:"A trace id, or its first 8 characters or more."`
	Name   string `query:"name" doc:"A score name."`
	Author string `query:"author" doc:"Whose score or key: an id, a name or me."`
	Actor  string `query:"actor" doc:"Who did it: an id, a name or me."`
	Since  string `query:"since" doc:"After: 30m, 1h, 7d, a date, or an ISO 8601 time."`
	Until  string `query:"until" doc:"Before: 30m, 1h, 7d, a date, or an ISO 8601 time."`
	Limit  int    `query:"limit" minimum:"1" maximum:"200" default:"100" doc:"A whole number from 1 to 200."`
	After  string `query:"after" doc:"The next of the page before."`

	TraceName string `query:"trace_name" doc:"The root span's name."`
	FilterParameters
}

// TraceFilter keeps the traces whose events are wanted. Since and until go by the events' own times.
func (q HistoryQuery) TraceFilter() Filter {
	filter := q.FilterParameters
	filter.Name, filter.Since, filter.Until = q.TraceName, "", ""
	return filter
}

// HistoryPage is one page of the history, newest first.
type HistoryPage struct {
	Events []HistoryEvent `json:"events"`
	Next   *string        `json:"next"`
}
