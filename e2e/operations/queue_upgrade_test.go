package operations_test

import (
	"database/sql"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// The recording has no lease, no item sent back and no "can't judge", so these write them as format 1 did.
var workInFormat1 = []string{
	`DELETE FROM queue_work WHERE position <= 3`,
	`UPDATE queue_items SET reviews = 0, done = FALSE WHERE position <= 3`,
	formerWork("1", "leased", "0", "Look again", `[{"name":"sample.correct","value":true}]`),
	formerWork("2", "leased", "9000000000000000", "", `[]`),
	formerWork("3", "submitted", "9000000000000000", "", `[{"name":"sample.correct","value":null,"comment":"Welsh"}]`),
}

func formerWork(position, state, leaseUntil, note, answers string) string {
	return `INSERT INTO queue_work (org, queue, position, author, state, lease_until, claimed_at, updated_at, took,
			flagged, reason, note, answers)
		SELECT org, id, ` + position + `, (SELECT id FROM api_keys WHERE hash IS NOT NULL), '` + state + `', ` + leaseUntil + `,
			1, 1, 0, FALSE, '', '` + note + `', '` + answers + `' FROM queues`
}

func TestWorkInProgressSurvivesTheUpgrade(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database, recorded := restore(t, "testdata/format-1.zip", engine)
		withSQL(t, database, func(pool *sql.DB) {
			for _, statement := range workInFormat1 {
				testkit.Must(pool.Exec(statement))(t)
			}
		})
		server := testkit.Serve(t, database, keepForGood...)
		lead := server.Client(recorded.Key)
		ctx := t.Context()
		queue := testkit.Must(lead.Queues(ctx))(t).Queues[0]
		testkit.Equal(t, "new settings", []float64{queue.Overlap, queue.PassMark}, []float64{1, 0.8})

		items := testkit.Must(lead.Items(ctx, queue.ID, domain.ItemQuery{Limit: 3}))(t).Items
		testkit.Equal(t, "reviews needed", items[0].Needed, queue.ReviewsPerItem)
		testkit.Equal(t, "the lease", items[1].Work[0].State, domain.Leased)
		progress := testkit.Must(lead.Progress(ctx, queue.ID))(t)
		testkit.Equal(t, "waiting, and can't judge", []int{progress.Waiting, progress.CantJudge}, []int{1, 1})
		testkit.Contains(t, string(get(t, server.Site, "/api/export?format=csv", recorded.Key).Body), "cant_judge,,Welsh")

		item := testkit.Must(lead.Claim(ctx, queue.ID))(t).Item
		testkit.Equal(t, "the item sent back", []any{item.ID, item.SentBack, *item.Note},
			[]any{items[0].ID, true, "Look again"})
	})
}

func TestAStoredRuleGoesOnSearchingOnlyOwnText(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database, recorded := restore(t, "testdata/format-1.zip", engine)
		withSQL(t, database, func(pool *sql.DB) {
			const rule = `"rule":{"filter":{"q":"\"filter\":{\"q\": 4* refund","errors":true},"max_items":1}`
			testkit.Must(pool.Exec(`UPDATE queues SET settings = replace(settings, '"rule":null', '` + rule + `')`))(t)
		})
		lead := testkit.Serve(t, database, keepForGood...).Client(recorded.Key)
		testkit.Equal(t, "the rule", testkit.Must(lead.Queues(t.Context()))(t).Queues[0].Rule.Filter,
			domain.Filter{Q: `"filter":{"q": 4  refund`, QIn: domain.OwnText, Errors: true})
	})
}
