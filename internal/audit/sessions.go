package audit

// A session is one item, though its authors may have judged it as far as different turns.

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores"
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

// describeSessionDispute shows the conversation's first question, where a turn's dispute has its own.
func describeSessionDispute(tx *store.Tx, dispute *domain.Dispute, last *traces.Row) {
	session := traces.SessionUpTo(tx, last)
	if session == nil {
		return
	}
	shown := traces.PresentSessions(tx, session)[0]
	dispute.StartedAt = shown.StartedAt
	dispute.InputPreview = shown.InputPreview
}

// sessionsByTurn is sessionTurns, the other way round.
func sessionsByTurn(tx *store.Tx, scope domain.AuditScope) map[int64][]domain.TracePart {
	byTurn := map[int64][]domain.TracePart{}
	for part, turn := range sessionTurns(tx, scope) {
		byTurn[turn] = append(byTurn[turn], part)
	}
	return byTurn
}

// sessionRow is all that was said of a session, with its turns as far as the one that stands for it.
// It is nil if nothing was said under the scope's name.
func sessionRow(tx *store.Tx, last *traces.Row, part domain.TracePart, scope domain.AuditScope) *domain.ExportRow {
	row := newRow(last, nil)
	row.SessionID = part.SessionID()
	row.Scores = slices.DeleteFunc(scores.About(tx, last.Target(part)), func(score domain.Score) bool {
		return !scope.Keeps(score.Name, score.DataType)
	})
	row.Rulings = slices.DeleteFunc(scores.RulingsAbout(tx, last.Target(part)), func(ruling domain.Ruling) bool {
		return !scope.Keeps(ruling.Name, ruling.DataType)
	})
	row.CantJudge = slices.DeleteFunc(queues.AbstentionsOn(tx, last.Key), func(said domain.Abstention) bool {
		return said.SessionID == nil || !keepsAbstention(scope, said)
	})
	if scope.Name != "" && len(row.Scores)+len(row.Rulings)+len(row.CantJudge) == 0 {
		return nil
	}
	row.FinalLabels = finalLabels(row)

	keys := []int64{last.Key}
	if session := traces.SessionUpTo(tx, last); session != nil {
		keys = session.Keys()
	}
	for turn := range traces.Retell(tx, keys) {
		row.Turns = append(row.Turns, domain.ExportTurn{TraceID: turn.Trace.HexID(), Story: turn.Story})
		row.Damaged = row.Damaged || turn.Story.Conversation.Damaged
	}
	if len(row.Turns) > 0 {
		row.Input = row.Turns[0].Conversation.Input
		row.Output = row.Turns[len(row.Turns)-1].Conversation.Output
	}
	return row
}
