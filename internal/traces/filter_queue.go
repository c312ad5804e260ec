package traces

import (
	"divergent/internal/domain"
	"divergent/internal/store"
)

// narrowByQueue keeps the traces that a queue holds or, if they are excluded, all the others.
func (s *Selection) narrowByQueue(tx *store.Tx, queueID string, excluded bool) error {
	if queueID == "" {
		return nil
	}
	if !tx.Exists(`SELECT 1 FROM queues WHERE project = ? AND id = ?`, tx.Project, domain.Label(queueID)) {
		return domain.Errorf(domain.NotFound, "there is no queue with this id")
	}
	s.sources = append(s.sources, source{
		table:    "queue_items s",
		index:    "queue_items_by_queue",
		trace:    "s.trace",
		where:    tx.VisibleItems(queueID),
		excluded: excluded,
	})
	return nil
}
