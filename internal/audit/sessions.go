package audit

// A session is one item, though its authors may have judged it as far as different turns.

import (
	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// sessionTurns gives the turn that stands for each session in a scope: the one
// that its queue asks about or, with no queue, the last that was judged under the name.
func sessionTurns(tx *store.Tx, scope domain.AuditScope) map[domain.TracePart]int64 {
	if scope.Queue != "" {
		return queues.SessionItems(tx, scope.Queue)
	}
	turns := map[domain.TracePart]int64{}
	for _, table := range []string{"scores", "rulings"} {
		wanted := store.Where(`s.project = ? AND s.part > '' AND `+store.OfSession, tx.Project)
		if scope.Name != "" {
			wanted.And(`s.name || '' = ?`, scope.Name)
		}
		tx.Each(`SELECT s.part, s.trace FROM `+table+` s `+tx.UsingIndex(table+"_by_session")+` WHERE `+wanted.SQL(),
			wanted.Args, func(row db.Row) error {
				var part domain.TracePart
				var trace int64
				err := row.Scan(&part, &trace)
				turns[part] = max(turns[part], trace)
				return err
			})
	}
	return turns
}

// describeSessionDispute shows the conversation's start and first question, where a turn's dispute has its own.
func describeSessionDispute(tx *store.Tx, dispute *domain.Dispute, last *traces.Row) {
	if shown, found := sessionUpTo(tx, last); found {
		dispute.StartedAt = shown.StartedAt
		dispute.InputPreview = shown.InputPreview
	}
}

// inputPreview is the question of a trace or, if it is its session that is judged, of the first turn.
func inputPreview(tx *store.Tx, trace *traces.Row, part domain.TracePart) *string {
	if !part.IsSession() {
		return domain.Optional(trace.InputPreview())
	}
	shown, _ := sessionUpTo(tx, trace)
	return shown.InputPreview
}

func sessionUpTo(tx *store.Tx, last *traces.Row) (shown domain.Session, found bool) {
	session := traces.SessionUpTo(tx, last)
	if session == nil {
		return shown, false
	}
	return traces.PresentSessions(tx, session)[0], true
}

// sessionsOf lists the ids of those items that are sessions.
func sessionsOf(items []figures.Measured) (ids []string) {
	for _, item := range items {
		if item.Part.IsSession() {
			ids = append(ids, *item.Part.SessionID())
		}
	}
	return ids
}
