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
		view, err := traces.FindView(tx, query.View)
		if err != nil {
			return page, err
		}
		query.Filter, query.Sort = view.Under(query.Filter, query.Sort)
		selected, err := traces.SelectSessions(tx, query.Filter)
		if err != nil {
			return page, err
		}
		sessions, older, err := selected.Page(tx, query)
		if err != nil {
			return page, err
		}
		page = domain.SessionPage{Sessions: present(tx, sessions, query.Scores), Older: older}
		matches := selected.Matches(tx, sessions)
		for i, listed := range page.Sessions {
			page.Sessions[i].Match = matches[listed.ID]
		}
		return page, nil
	})
}

func present(tx *store.Tx, sessions []*traces.Session, withScores bool) (listed []domain.ListedSession) {
	var ids []string
	for _, session := range traces.PresentSessions(tx, sessions...) {
		ids = append(ids, session.ID)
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
