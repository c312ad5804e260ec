package traces

import (
	"math"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// SessionSelection is a filter on sessions, ready to run. What it says of a trace itself, such as its words and its
// errors, must hold of one turn. Each test of how it was reviewed may be passed by a different one, since a session's
// own scores and queue items are on its last turn. A filter for what is missing must hold of all.
type SessionSelection struct {
	wanted, unwanted []*Selection
}

// SelectSessions checks a filter, and readies it for sessions.
func SelectSessions(tx *store.Tx, filter domain.Filter) (*SessionSelection, error) {
	if _, err := Select(tx, filter); err != nil {
		return nil, err
	}
	wanted, unwanted := splitFilter(filter)
	selected := &SessionSelection{}
	for i, each := range slices.Concat(wanted, unwanted) {
		turns, err := Select(tx, each)
		if err != nil {
			return nil, err
		}
		if i < len(wanted) {
			selected.wanted = append(selected.wanted, turns)
		} else {
			selected.unwanted = append(selected.unwanted, turns)
		}
	}
	return selected, nil
}

// splitFilter lists the filters that some turn must pass, of which there is at least one, and those that none may.
// Tests of reviews come first, since few traces are reviewed, and the first filter is the one that is walked.
func splitFilter(filter domain.Filter) (wanted, unwanted []domain.Filter) {
	for _, test := range filter.Score {
		wanted = append(wanted, domain.Filter{Score: []string{test}, ScoreBy: filter.ScoreBy})
	}
	wanted = append(wanted,
		domain.Filter{ScoredBy: filter.ScoredBy},
		domain.Filter{Queue: filter.Queue},
		domain.Filter{Disputed: filter.Disputed},
	)
	if filter.Mode != "" {
		wanted = append(wanted, domain.Filter{Mode: filter.Mode, ModeBy: filter.ModeBy})
	}
	unwanted = []domain.Filter{{ScoredBy: filter.UnscoredBy}, {Queue: filter.NotInQueue}}

	ofTurn := filter
	ofTurn.Score = nil
	ofTurn.ScoreBy = ""
	ofTurn.ScoredBy = ""
	ofTurn.UnscoredBy = ""
	ofTurn.Queue = ""
	ofTurn.NotInQueue = ""
	ofTurn.Mode = ""
	ofTurn.ModeBy = ""
	ofTurn.Disputed = false
	wanted = slices.DeleteFunc(wanted, domain.Filter.IsEmpty)
	if len(wanted) == 0 || !ofTurn.IsEmpty() {
		wanted = append(wanted, ofTurn)
	}
	return wanted, slices.DeleteFunc(unwanted, domain.Filter.IsEmpty)
}

// SessionCursor is a place in a list of sessions. A session's place is that of its newest matching turn.
type SessionCursor struct {
	Newest int64 // turns after this came since the first page, and don't move their sessions
	Before int64
}

// FirstSessions is the start of the list as it is now.
func FirstSessions(tx *store.Tx) SessionCursor {
	newest := Keys(tx, &Selection{After: math.MinInt64, Before: math.MaxInt64}, NewestFirst, 1)
	if len(newest) == 0 {
		return SessionCursor{}
	}
	return SessionCursor{Newest: newest[0], Before: newest[0] + 1}
}

// PlacedSession is a session, with the key of the turn that gives it its place in a list.
type PlacedSession struct {
	*Session
	Place int64
}

// List finds the next sessions that the selection keeps, up to a limit.
func (s *SessionSelection) List(tx *store.Tx, from SessionCursor, limit int) (found []PlacedSession) {
	inSessions := store.Where(`s.project = ? AND s.session_id <> ''`, tx.Project)
	walked := s.wanted[0].Among("traces s", "traces_in_sessions", inSessions)
	walked.Before = min(walked.Before, from.Before)
	listedAlready := *s.wanted[0]
	listedAlready.After = max(listedAlready.After, from.Before-1)
	listedAlready.Before = min(listedAlready.Before, from.Newest+1)
	rest := &SessionSelection{wanted: s.wanted[1:], unwanted: slices.Concat(s.unwanted, []*Selection{&listedAlready})}

	seen := map[string]bool{}
	// Most pages are full after a few turns for each session. One that isn't goes on in larger steps.
	for step := min(4*limit, db.MaxList); len(found) < limit; step = min(4*step, db.MaxList) {
		keys := Keys(tx, walked, NewestFirst, step)
		ids, places := unseenSessions(tx, keys, seen)
		for batch := range slices.Chunk(ids, limit) {
			for _, session := range rest.Keeps(tx, batch) {
				found = append(found, PlacedSession{session, places[session.ID]})
			}
			if len(found) >= limit {
				return found[:limit]
			}
		}
		if len(keys) < step {
			break
		}
		walked.Before = keys[len(keys)-1]
	}
	return found
}

// SessionsOf lists the ids of some traces' sessions, each once.
func SessionsOf(tx *store.Tx, keys []int64) []string {
	ids, _ := unseenSessions(tx, keys, map[string]bool{})
	return ids
}

// unseenSessions lists the sessions of some traces, newest first, with the newest of those traces in each.
func unseenSessions(tx *store.Tx, keys []int64, seen map[string]bool) (ids []string, newest map[string]int64) {
	newest = map[string]int64{}
	tx.Each(`SELECT trace, session_id FROM traces `+tx.UsingIndex("traces_in_sessions")+`
		WHERE project = ? AND trace IN (?) AND session_id <> '' ORDER BY trace DESC`,
		db.Args(tx.Project, db.In(keys)), func(row db.Row) error {
			var key int64
			var id string
			err := row.Scan(&key, &id)
			if !seen[id] {
				seen[id] = true
				newest[id] = key
				ids = append(ids, id)
			}
			return err
		})
	return ids, newest
}

// Keeps loads those of some sessions that the selection keeps, in the same order.
func (s *SessionSelection) Keeps(tx *store.Tx, ids []string) (kept []*Session) {
	loaded := LoadSessions(tx, ids)
	for _, id := range ids {
		if loaded[id] != nil {
			kept = append(kept, loaded[id])
		}
	}
	for _, turns := range s.unwanted {
		kept = slices.DeleteFunc(kept, hasTurnIn(tx, turns, kept))
	}
	for _, turns := range s.wanted {
		passes := hasTurnIn(tx, turns, kept)
		kept = slices.DeleteFunc(kept, func(session *Session) bool { return !passes(session) })
	}
	return kept
}

// hasTurnIn returns a test of whether a selection keeps any turn of one of some sessions.
func hasTurnIn(tx *store.Tx, selected *Selection, sessions []*Session) func(*Session) bool {
	isKept := keptTurns(tx, selected, sessions)
	return func(session *Session) bool { return slices.ContainsFunc(session.Turns, isKept) }
}

// keptTurns returns a test of whether a selection keeps a turn of one of some sessions.
func keptTurns(tx *store.Tx, selected *Selection, sessions []*Session) func(Turn) bool {
	var keys []int64
	for _, session := range sessions {
		keys = append(keys, session.Keys()...)
	}
	keys = slices.DeleteFunc(keys, func(key int64) bool { return key <= selected.After || key >= selected.Before })
	kept := map[int64]bool{}
	for batch := range slices.Chunk(keys, db.MaxList) {
		for _, key := range Keeps(tx, selected, batch) {
			kept[key] = true
		}
	}
	return func(turn Turn) bool { return kept[turn.Key] }
}
