package sessions

import (
	"context"

	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// Sessions lists one page of the sessions that a filter keeps. Each is summed up from all its turns.
func (s Service) Sessions(
	ctx context.Context,
	caller domain.Caller,
	query domain.SessionQuery,
) (domain.SessionPage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (page domain.SessionPage, _ error) {
		selected, err := traces.SelectSessions(tx, query.Filter)
		if err != nil {
			return page, err
		}
		from := traces.FirstSessions(tx)
		if query.Before != "" {
			if err := store.ParseCursor("before", "c", query.Before, &from.Newest, &from.Before); err != nil {
				return page, err
			}
		}
		placed, more := store.Page(selected.List(tx, from, query.Limit+1), query.Limit)
		if more {
			page.Older = store.MakeCursor("c", from.Newest, placed[len(placed)-1].Place)
		}
		page.Sessions = present(tx, placed, query.Scores)
		return page, nil
	})
}

func present(tx *store.Tx, placed []traces.PlacedSession, withScores bool) (listed []domain.ListedSession) {
	var sessions []*traces.Session
	var ids []string
	for _, each := range placed {
		sessions = append(sessions, each.Session)
		ids = append(ids, each.ID)
	}
	for _, session := range traces.PresentSessions(tx, sessions...) {
		listed = append(listed, domain.ListedSession{Session: session})
	}
	if withScores {
		bySession := scores.OfSessions(tx, ids)
		for i, id := range ids {
			listed[i].Scores = append([]domain.Score{}, bySession[id]...)
		}
	}
	return listed
}

// Scores returns a session with what has been said of it as a whole.
func (s Service) Scores(
	ctx context.Context,
	caller domain.Caller,
	view domain.SessionView,
) (domain.JudgedSession, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.JudgedSession, error) {
		_, judged, err := open(tx, view)
		return judged, err
	})
}

// open finds a session, and has the rest of the transaction see it from the viewpoint asked for.
func open(tx *store.Tx, view domain.SessionView) (_ *traces.Session, judged domain.JudgedSession, _ error) {
	session, err := traces.FindSession(tx, view.SessionRef)
	if err != nil {
		return nil, judged, err
	}
	if err := tx.SeeFrom(view.Viewpoint); err != nil {
		return nil, judged, err
	}
	judged.Session = traces.PresentSessions(tx, session)[0]
	judged.Verdicts = scores.VerdictsOn(tx, session.Target(tx))
	return session, judged, nil
}
