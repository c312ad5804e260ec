package traces_test

import (
	"testing"

	. "divergent/internal/testkit/apitest"

	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	"divergent/internal/traces/search"
)

// The hash behind search isn't secret, so someone could make a value whose term is another org's. This plants one.
func TestATermSharedWithAnotherOrgFindsNothingOfIts(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		other := w.NewOrg("other")
		database := Must(db.Open(ctx, w.Location))(t)
		defer database.Close()
		Check(t, database.Write(ctx, db.Interactive, func(tx *db.Tx) error {
			org := tx.Int(`SELECT org FROM traces`)
			trace := tx.Int(`SELECT trace FROM traces`)
			terms := search.For(tx.Int(`SELECT id FROM orgs WHERE name = 'other'`))
			terms.Add(search.Session, "crafted")
			tx.DeleteTerms(org, []int64{trace})
			tx.AddTerms(org, []db.TraceTerms{{Trace: trace, Terms: terms.List()}})
			return nil
		}))
		for _, filter := range []domain.Filter{{Session: "crafted"}, {Session: "crafted", UnscoredBy: "me"}} {
			Equal(t, "activity", len(Must(other.Lead.Activity(ctx, filter))(t).Buckets), 0)
		}
	})
}
