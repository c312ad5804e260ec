package store

// VisibleItems keeps the items of one queue, aliased s, that the caller may know to be in it. One that was chosen
// by its scores would give them away, so it is hidden while its trace is under blind review in another queue.
func (tx *Tx) VisibleItems(queueID string) *Conditions {
	visible := Where(`s.project = ? AND s.queue = ?`, tx.Project, queueID)
	if tx.Blinded() {
		blindElsewhere := Exists(`queue_items i ` + tx.UsingIndex("queue_items_by_trace") + `
			WHERE i.project = s.project AND i.trace = s.trace AND i.queue <> s.queue AND NOT i.done
			AND (SELECT q.blind FROM queues q WHERE q.project = i.project AND q.id = i.queue)`)
		visible.And(`NOT (s.telling AND ` + blindElsewhere + `)`)
	}
	return visible
}
