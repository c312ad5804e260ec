package traces

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Page lists one page of the sessions that the selection keeps, with the cursor of the next if there is one.
func (s *SessionSelection) Page(tx *store.Tx, query domain.SessionQuery) (_ []*Session, older *string, _ error) {
	if query.Sort.IsByReceived() {
		return s.pageByKey(tx, query)
	}
	return s.pageByMeasure(tx, query)
}

func (s *SessionSelection) pageByKey(
	tx *store.Tx,
	query domain.SessionQuery,
) (page []*Session, older *string, _ error) {
	from := FirstSessions(tx)
	if query.Before != "" {
		if err := store.ParseCursor("before", "c", query.Before, &from.Newest, &from.Before); err != nil {
			return nil, nil, err
		}
	}
	placed, more := store.Page(s.List(tx, from, query.Limit+1), query.Limit)
	if more {
		older = store.MakeCursor("c", from.Newest, placed[len(placed)-1].Place)
	}
	for _, each := range placed {
		page = append(page, each.Session)
	}
	return page, older, nil
}

// rankedSession is a session's place in a sorted list. Its key is that of its newest turn.
type rankedSession struct {
	rank
	id string
}

// sessionRanking sorts sessions by a measure of all their turns.
type sessionRanking struct {
	measure
	newest     int64    // turns after this came since the first page, and don't move their sessions
	candidates []string // if not nil, the only sessions that can be kept
}

func (s *SessionSelection) pageByMeasure(
	tx *store.Tx,
	query domain.SessionQuery,
) (_ []*Session, older *string, _ error) {
	sorted := sessionRanking{measure: measures[query.Sort], newest: FirstSessions(tx).Newest}
	letters := "c" + sorted.cursor
	from := topRank
	if query.Before != "" {
		if err := store.ParseCursor("before", letters, query.Before, &sorted.newest, &from.value, &from.key); err != nil {
			return nil, nil, err
		}
	}
	sorted.candidates = s.candidates(tx)

	var found []*Session
	ranks := map[string]rank{}
	step := query.Limit + 1
	if !query.IsEmpty() {
		step = db.MaxList // each step adds up every session again
	}
	for isLast := false; !isLast && len(found) <= query.Limit; {
		stretch := sorted.next(tx, from, step)
		isLast = len(stretch) < step
		var ids []string
		for _, each := range stretch {
			ids = append(ids, each.id)
			ranks[each.id] = each.rank
			from = each.rank
		}
		found = append(found, s.keepsFirst(tx, ids, query.Limit+1-len(found))...)
	}
	page, more := store.Page(found, query.Limit)
	if more {
		last := ranks[page[len(page)-1].ID]
		older = store.MakeCursor(letters, sorted.newest, last.value, last.key)
	}
	return page, older, nil
}

// candidates lists the only sessions that the selection can keep, or gives nil if they are many.
func (s *SessionSelection) candidates(tx *store.Tx) []string {
	keys, more := store.Page(Keys(tx, s.wanted[0], NewestFirst, sparseRows+1), sparseRows)
	if more {
		return nil
	}
	return append([]string{}, SessionsOf(tx, keys)...)
}

// keepsFirst is Keeps, but stops at a limit.
func (s *SessionSelection) keepsFirst(tx *store.Tx, ids []string, limit int) (kept []*Session) {
	const fewestAtOnce = 64
	for batch := range slices.Chunk(ids, max(limit, fewestAtOnce)) {
		kept = append(kept, s.Keeps(tx, batch)...)
		if len(kept) >= limit {
			return kept[:limit]
		}
	}
	return kept
}

// next lists the sessions that come after a rank, up to a limit.
func (r sessionRanking) next(tx *store.Tx, from rank, limit int) []rankedSession {
	turns := store.Where(`project = ? AND session_id > '' AND session_id <> '' AND trace <= ?`, tx.Project, r.newest)
	if r.candidates != nil {
		turns.And(`session_id IN (?)`, db.In(r.candidates))
	}
	scan := func(row db.Row) (session rankedSession, err error) {
		err = row.Scan(&session.value, &session.key, &session.id)
		return session, err
	}
	return db.All(tx, scan, `SELECT `+r.ofSession+`, max(trace), session_id
		FROM traces `+tx.UsingIndex("traces_by_session")+` WHERE `+turns.SQL()+`
		GROUP BY session_id HAVING (`+r.ofSession+`, max(trace)) < (?, ?)
		ORDER BY 1 DESC, 2 DESC LIMIT ?`, turns.With(from.value, from.key, limit)...)
}
