package store

// What an annotator may read is decided in this file, and nowhere else. Routes are closed to annotators
// unless they opt in. Those that do reach traces through traces.Find, queues through queues.Find and
// queues.All, and other authors' work through Visible, all of which ask here.

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// MaySeeQueue reports whether a queue exists, as far as the caller is concerned.
func (tx *Tx) MaySeeQueue(queue domain.QueueSettings) bool {
	return !tx.Caller.IsAnnotator() || queue.Names(tx.Caller.Author.ID)
}

// MaySeeItem reports whether the caller may open or answer an item. An annotator must have been given it.
func (tx *Tx) MaySeeItem(queue string, position int64) bool {
	return !tx.Caller.IsAnnotator() || tx.Exists(
		`SELECT 1 FROM queue_work WHERE project = ? AND queue = ? AND position = ? AND author = ?`,
		tx.Project, queue, position, tx.Caller.Author.ID)
}

// MayReadTrace reports whether the caller may read a trace. For an annotator it must be an item
// that they hold or have submitted, or come before one in its session.
func (tx *Tx) MayReadTrace(key int64, session string, startNS int64) bool {
	if !tx.Caller.IsAnnotator() {
		return true
	}
	laterTurns := db.Column[int64](tx, `SELECT trace FROM traces `+tx.UsingIndex("traces_by_session")+`
		WHERE project = ? AND session_id = ? AND session_id <> '' AND start_ns >= ? AND (start_ns > ? OR trace > ?)`,
		tx.Project, session, startNS, startNS, key)
	for keys := range slices.Chunk(append(laterTurns, key), db.MaxList) {
		if tx.worksOnAny("queue_items_by_trace", `i.trace IN (?) AND i.other_trace IS NULL`, db.In(keys)) {
			return true
		}
	}
	return false
}

// ComparesTrace reports whether a trace is a side of a pair that the caller holds or has submitted.
// That lets an annotator read its question and answer, and nothing that would tell its version.
func (tx *Tx) ComparesTrace(key int64) bool {
	return tx.worksOnAny("queue_items_by_trace", `i.trace = ? AND i.other_trace IS NOT NULL`, key) ||
		tx.worksOnAny("queue_items_by_other_trace", `i.other_trace = ?`, key)
}

// worksOnAny reports whether the caller holds or has submitted an item, aliased i, that meets a condition.
func (tx *Tx) worksOnAny(index, condition string, parameter any) bool {
	isTheirs := Exists(`queue_work w WHERE w.project = i.project AND w.queue = i.queue AND w.position = i.position
		AND w.author = ? AND (w.state = 'submitted' OR w.lease_until > ?)`)
	queues := db.Column[string](tx, `SELECT i.queue FROM queue_items i `+tx.UsingIndex(index)+`
		WHERE i.project = ? AND `+condition+` AND `+isTheirs, tx.Project, parameter, tx.Caller.Author.ID, tx.Now)
	mine := tx.queuesInView()
	return slices.ContainsFunc(queues, func(id string) bool { return mine[id] != nil })
}

// seesOnlyOwnWork reports whether everyone else's scores are hidden, whether or not a queue is blind.
func (tx *Tx) seesOnlyOwnWork() bool { return tx.Caller.IsAnnotator() }

// CriteriaInView keeps those that the caller may read. For an annotator, their queues must ask for them.
func (tx *Tx) CriteriaInView(criteria []domain.Criterion) []domain.Criterion {
	if !tx.Caller.IsAnnotator() {
		return criteria
	}
	asked := tx.NamesAsked()
	return slices.DeleteFunc(criteria, func(each domain.Criterion) bool { return !slices.Contains(asked, each.Name) })
}

// NamesAsked lists the score names that the queues in the caller's view ask for, in order.
func (tx *Tx) NamesAsked() (names []string) {
	for _, queue := range tx.queuesInView() {
		names = append(names, queue.Criteria...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// SettingsInView leaves out, for an annotator, who else works a queue and how it is filled.
func (tx *Tx) SettingsInView(queue domain.QueueSettings) domain.QueueSettings {
	if tx.Caller.IsAnnotator() {
		queue.Reviewers = []string{tx.Caller.Author.ID}
		queue.Rule = nil
	}
	return queue
}

func (tx *Tx) queuesInView() map[string]*domain.QueueSettings {
	queues := map[string]*domain.QueueSettings{}
	tx.Each(`SELECT id, settings FROM queues WHERE project = ?`, db.Args(tx.Project), func(row db.Row) error {
		var id, stored string
		if err := row.Scan(&id, &stored); err != nil {
			return err
		}
		var settings domain.QueueSettings
		err := FromJSON(stored, &settings)
		if tx.MaySeeQueue(settings) {
			queues[id] = &settings
		}
		return err
	})
	return queues
}
