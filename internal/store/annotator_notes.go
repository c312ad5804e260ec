package store

// FollowsNoteBy holds for a note, aliased s, that comes after one in its thread by an author, its parameter.
var FollowsNoteBy = Exists(`notes mine WHERE mine.project = s.project AND mine.trace = s.trace
	AND mine.thread = s.thread AND mine.id < s.id AND mine.author = ?`)

// VisibleNotes is Visible for rows of notes. It makes the one exception to annotators seeing only their own
// work: they may read what others have answered them, unless a blind queue hides that.
func (tx *Tx) VisibleNotes() *Conditions {
	if !tx.seesOnlyOwnWork() {
		return tx.Visible()
	}
	me := tx.Caller.Author.ID
	answersMe := tx.InTheOpen().And(FollowsNoteBy, me)
	return Where(`s.project = ?`, tx.Project).And(`(`+answersMe.SQL()+` OR s.author = ?)`, answersMe.With(me)...)
}
