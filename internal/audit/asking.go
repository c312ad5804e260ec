package audit

import (
	"maps"
	"slices"
	"strings"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/queues"
	"divergent/internal/store"
)

// A draw is a random sample only for the scores that its queue asks. If a drawn item
// has a label of another name, that is because somebody chose to give it one.

// queuesAsking lists, for each score's name, the queues that ask it.
func queuesAsking(tx *store.Tx) map[string][]string {
	byName := map[string][]string{}
	for _, queue := range queues.All(tx) {
		for _, name := range queue.Criteria {
			byName[name] = append(byName[name], queue.ID)
		}
	}
	return byName
}

// askedTogether is some names that the very same queues ask, and so have the same draws.
type askedTogether struct{ names, queues []string }

func groupByQueues(asking map[string][]string) (groups []askedTogether) {
	places := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(asking)) {
		key := strings.Join(asking[name], " ")
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, askedTogether{queues: asking[name]})
		}
		group := &groups[places[key]]
		group.names = append(group.names, name)
	}
	return groups
}

// withAnswers notes which names each of a queue's items was reviewed for. A question
// that was added to the queue later was never asked of the items that were done by then.
func withAnswers(tx *store.Tx, queue string, items []drawnItem) []drawnItem {
	const query = `SELECT position, name FROM queue_answers
		WHERE project = ? AND queue = ? AND position IN (?) AND NOT withdrawn`
	for batch := range slices.Chunk(items, db.MaxList) {
		byPosition := map[int64]*drawnItem{}
		for i := range batch {
			byPosition[batch[i].position] = &batch[i]
		}
		positions := slices.Sorted(maps.Keys(byPosition))
		tx.Each(query, db.Args(tx.Project, queue, db.In(positions)), func(row db.Row) error {
			var position int64
			var name string
			if err := row.Scan(&position, &name); err != nil {
				return err
			}
			byPosition[position].answered = append(byPosition[position].answered, name)
			return nil
		})
	}
	return items
}

// reviewedFor keeps the items whose reviews answered a name.
func reviewedFor(name string, items []drawnItem) (targets []figures.Target) {
	for _, item := range items {
		if slices.Contains(item.answered, name) {
			targets = append(targets, item.Target)
		}
	}
	return targets
}
