package traces_test

import (
	"testing"

	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
	"divergent/internal/traces/search"
)

// The hash behind search isn't secret, so someone could make a value whose term is another project's. This plants one.
func TestATermSharedWithAnotherOrgFindsNothingOfIts(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		other := w.NewOrg("other")
		database := Must(db.Open(ctx, w.Location))(t)
		defer database.Close()
		Check(t, database.Write(ctx, db.Interactive, func(tx *db.Tx) error {
			project := tx.Int(`SELECT project FROM traces`)
			trace := tx.Int(`SELECT trace FROM traces`)
			terms := search.For(tx.Int(`SELECT id FROM projects WHERE name = 'other'`))
			terms.Add(search.Session, "crafted")
			tx.DeleteTerms(project, []int64{trace})
			tx.AddTerms(project, []db.TraceTerms{{Trace: trace, Terms: terms.List()}})
			return nil
		}))
		for _, filter := range []domain.Filter{{Session: "crafted"}, {Session: "crafted", UnscoredBy: "me"}} {
			Equal(t, "activity", len(Must(other.Lead.Activity(ctx, domain.ActivityQuery{Filter: filter}))(t).Buckets), 0)
		}
	})
}
