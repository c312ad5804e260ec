package traces

import (
	"slices"
	"strings"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
)

// Session is the traces that share a session id, in order of start. It has at least one.
type Session struct {
	ID    string
	Turns []Turn
}

// Turn is what a session needs to know of each of its traces.
type Turn struct {
	Key        int64
	Start, End int64 // Unix nanoseconds
	ChangedAt  int64 // when its last span came, in Unix microseconds
	Errors     int
	Tokens     rollup.Usage
}

// LoadSessions loads those of some sessions that exist, by id.
func LoadSessions(tx *store.Tx, ids []string) map[string]*Session {
	sessions := map[string]*Session{}
	for batch := range slices.Chunk(ids, db.MaxList) {
		tx.Each(`SELECT session_id, trace, start_ns, end_ns, COALESCE(touched_at, received_at, trace), error_count,
				input_tokens, output_tokens
			FROM traces `+tx.UsingIndex("traces_by_session")+`
			WHERE project = ? AND session_id IN (?) AND session_id <> '' ORDER BY session_id, start_ns, trace`,
			db.Args(tx.Project, db.In(batch)), func(row db.Row) error {
				var id string
				var turn Turn
				var errors int64
				err := row.Scan(&id, &turn.Key, &turn.Start, &turn.End, &turn.ChangedAt, &errors,
					&turn.Tokens.Input, &turn.Tokens.Output)
				turn.Errors = int(errors)
				if sessions[id] == nil {
					sessions[id] = &Session{ID: id}
				}
				sessions[id].Turns = append(sessions[id].Turns, turn)
				return err
			})
	}
	return sessions
}

// FindSession loads a session, or its turns up to one. Whoever may read a turn may read those before it.
func FindSession(tx *store.Tx, ref domain.SessionRef) (*Session, error) {
	if ref.Through != "" {
		return sessionThrough(tx, ref)
	}
	if strings.TrimSpace(ref.Session) == "" {
		return nil, domain.Invalid("session", "is required: a session id")
	}
	// The space around an id may be the app's, or have come with pasting it.
	for _, id := range []string{domain.Label(ref.Session), domain.Label(strings.TrimSpace(ref.Session))} {
		session := LoadSessions(tx, []string{id})[id]
		if session != nil && tx.MayReadTrace(session.Last().Key, id, session.Last().Start) {
			return session, nil
		}
	}
	return nil, domain.Errorf(domain.NotFound,
		"no trace has this session id: the exporter may not have sent one yet, or they have expired")
}

func sessionThrough(tx *store.Tx, ref domain.SessionRef) (*Session, error) {
	if _, err := domain.ParseTraceID("through", ref.Through); err != nil {
		return nil, err
	}
	last, err := Find(tx, ref.Through)
	if err != nil {
		return nil, err
	}
	session := SessionUpTo(tx, last)
	if session == nil || ref.Session != "" && domain.Label(ref.Session) != session.ID {
		return nil, errNotATurn()
	}
	return session, nil
}

func errNotATurn() error {
	return domain.Errorf(domain.NotFound, "this trace is not a turn of that session")
}

// SessionUpTo is a trace and the turns before it, or nil if it has no session.
func SessionUpTo(tx *store.Tx, last *Row) *Session {
	session := LoadSessions(tx, []string{last.Session.Value})[last.Session.Value]
	if session != nil {
		session.Turns = session.Turns[:session.IndexOf(last.Key)+1]
	}
	return session
}

// IndexOf is a trace's place among the turns, or -1.
func (s *Session) IndexOf(key int64) int {
	return slices.IndexFunc(s.Turns, func(turn Turn) bool { return turn.Key == key })
}

// Last is the turn that started last.
func (s *Session) Last() Turn { return s.Turns[len(s.Turns)-1] }

// Keys lists the turns' keys.
func (s *Session) Keys() []int64 {
	keys := make([]int64, len(s.Turns))
	for i, turn := range s.Turns {
		keys[i] = turn.Key
	}
	return keys
}

// Target is the session so far, as something to judge.
func (s *Session) Target(tx *store.Tx) store.Target {
	target := store.Target{Trace: s.Last().Key, Part: domain.SessionPart(s.ID)}
	for _, last := range WithKeys(tx, []int64{target.Trace}) {
		target.TraceID = last.HexID()
	}
	return target
}

// PresentSessions gives sessions as the API shows them, in the same order.
func PresentSessions(tx *store.Tx, sessions ...*Session) []domain.Session {
	var ends []int64
	for _, session := range sessions {
		ends = append(ends, session.Turns[0].Key, session.Last().Key)
	}
	rows := ByKey(tx, ends)
	shown := make([]domain.Session, len(sessions))
	for i, session := range sessions {
		first := rows[session.Turns[0].Key]
		last := rows[session.Last().Key]
		if first != nil && last != nil { // or else the transaction has failed
			shown[i] = session.present(first, last)
		}
	}
	return shown
}

func (s *Session) present(first, last *Row) domain.Session {
	shown := domain.Session{
		ID:            s.ID,
		Turns:         len(s.Turns),
		StartedAt:     first.StartedAt(),
		InputPreview:  domain.Optional(first.InputPreview()),
		OutputPreview: domain.Optional(last.Output.Value),
		UserID:        domain.Optional(first.User.Value),
		LastTraceID:   last.HexID(),
		Sample:        last.Sample,
	}
	var end int64
	for _, turn := range s.Turns {
		end = max(end, turn.End)
		shown.ErrorCount += turn.Errors
		shown.InputTokens += turn.Tokens.Input
		shown.OutputTokens += turn.Tokens.Output
	}
	shown.EndedAt = time.Unix(0, end).UTC()
	return shown
}
