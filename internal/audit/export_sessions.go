package audit

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// sessionsByTurn is sessionTurns the other way round, with the sessions that nobody could judge.
func sessionsByTurn(tx *store.Tx, scope domain.AuditScope) map[int64][]domain.TracePart {
	turns := sessionTurns(tx, scope)
	if scope.Queue == "" {
		for part, turn := range abstainedSessions(tx, scope.Name) {
			if _, isJudged := turns[part]; !isJudged {
				turns[part] = turn
			}
		}
	}
	byTurn := map[int64][]domain.TracePart{}
	for part, turn := range turns {
		byTurn[turn] = append(byTurn[turn], part)
	}
	return byTurn
}

// abstainedSessions gives the last turn at which someone couldn't judge each session.
func abstainedSessions(tx *store.Tx, name string) map[domain.TracePart]int64 {
	wanted := tx.Visible().And(store.OfSession)
	if name != "" {
		wanted.And(`s.name = ?`, name)
	}
	turns := map[domain.TracePart]int64{}
	query := `SELECT s.part, s.trace FROM abstentions s ` + tx.UsingIndex("abstentions_by_queue") + ` WHERE `
	tx.Each(query+wanted.SQL(), wanted.Args, func(row db.Row) error {
		var part domain.TracePart
		var turn int64
		err := row.Scan(&part, &turn)
		turns[part] = max(turns[part], turn)
		return err
	})
	return turns
}

// sessionRow is all that was said of a session, with its turns as far as the one that stands for it.
// It is nil if nothing was said under the export's name.
func (b *exportBatch) sessionRow(last *traces.Row, part domain.TracePart) *domain.ExportRow {
	scope := b.export.AuditScope
	row := newRow(last, nil)
	row.SessionID = part.SessionID()
	turns := []int64{last.Key}
	if session := traces.LoadSessions(b.Tx, []string{last.Session.Value})[last.Session.Value]; session != nil {
		turns = session.Keys()
	}
	row.Scores = slices.DeleteFunc(scores.About(b.Tx, last.Target(part)), func(score domain.Score) bool {
		return !scope.Keeps(score.Name, score.DataType)
	})
	row.Rulings = slices.DeleteFunc(scores.RulingsAbout(b.Tx, last.Target(part)), func(ruling domain.Ruling) bool {
		return !scope.Keeps(ruling.Name, ruling.DataType)
	})
	for some := range slices.Chunk(turns, db.MaxList) {
		for _, said := range queues.AbstentionsOn(b.Tx, some...) {
			if said.SessionID != nil && keepsAbstention(scope, said) {
				row.CantJudge = append(row.CantJudge, said)
			}
		}
	}
	if scope.Name != "" && !isJudged(row) {
		return nil
	}
	row.FinalLabels = finalLabels(row)

	for turn := range traces.Retell(b.Tx, turns[:slices.Index(turns, last.Key)+1]) {
		row.Turns = append(row.Turns, domain.ExportTurn{TraceID: turn.Trace.HexID(), Story: turn.Story})
		row.Damaged = row.Damaged || turn.Story.Conversation.Damaged
	}
	if len(row.Turns) > 0 {
		row.Input = row.Turns[0].Conversation.Input
		row.Output = row.Turns[len(row.Turns)-1].Conversation.Output
	}
	return row
}
