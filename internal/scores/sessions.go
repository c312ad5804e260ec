package scores

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// SetSessionScore sets the caller's score of one name on a whole session so far, and reports whether it is new.
func (s Service) SetSessionScore(
	ctx context.Context,
	caller domain.Caller,
	request domain.SessionJudgement,
) (score domain.Score, created bool, err error) {
	judgement, err := request.Judgement().Clean()
	if err != nil {
		return score, false, err
	}
	score, err = store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Score, error) {
		session, err := traces.FindSession(tx, domain.SessionRef{Session: request.Session})
		if err != nil {
			return domain.Score{}, err
		}
		target := session.Target(tx)
		old := Mine(tx, target, judgement.Name)
		created = old == nil
		return Set(tx, target, judgement, old)
	})
	return score, created, err
}

// About lists the visible scores of one target, oldest first.
func About(tx *store.Tx, target store.Target) []domain.Score {
	return scoresWhere(tx, tx.IndexFor("scores", target.Part), tx.About(target))
}

// OfSessions lists the visible scores of some sessions as wholes, by session id.
func OfSessions(tx *store.Tx, ids []string) map[string][]domain.Score {
	parts := make([]string, len(ids))
	for i, id := range ids {
		parts[i] = string(domain.SessionPart(id))
	}
	bySession := map[string][]domain.Score{}
	wanted := store.Where(`s.part IN (?) AND `+store.OfSession, db.In(parts))
	for _, score := range scoresWhere(tx, tx.UsingIndex("scores_by_session"), wanted) {
		bySession[*score.SessionID] = append(bySession[*score.SessionID], score)
	}
	return bySession
}

// VerdictsOn gives the visible scores and rulings of one target.
func VerdictsOn(tx *store.Tx, target store.Target) domain.Verdicts {
	return domain.Verdicts{
		Scores:  About(tx, target),
		Rulings: RulingsAbout(tx, target),
		Blind:   tx.HidesOthersOn(target.Trace),
	}
}
