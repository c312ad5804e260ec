package queues

// How a queue of sessions is filled. An item is on its session's last turn, and is known by its part alone.

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// key is the same for every row about one target. A session's may be on any of its turns.
func (t target) key() target {
	if t.part.IsSession() {
		t.trace = 0
	}
	return t
}

func (q *Row) ofSessions() bool { return q.Kind == domain.SessionQueue }

// findSessions lists the sessions that a request names, or draws.
func findSessions(tx *store.Tx, queue *Row, request domain.NewItems) ([]candidate, error) {
	if request.Filter != nil {
		drawn, err := drawSessions(tx, queue, *request.Filter, request.Sample, request.Seed)
		if len(drawn) > domain.MaxItemsPerCall {
			return nil, domain.Invalid("filter", "takes more than %d sessions; narrow it, or give a sample",
				domain.MaxItemsPerCall)
		}
		return drawn, err
	}
	var named []*traces.Session
	for _, id := range request.Sessions {
		session, err := traces.FindSession(tx, domain.SessionRef{Session: id})
		if err != nil {
			return nil, domain.Errorf(domain.NotFound, "no trace has the session id %q", domain.Clip(id, 80))
		}
		named = append(named, session)
	}
	return sessionCandidates(tx, named, queue.quietPeriod(true)), nil
}

// drawSessions takes a share of the sessions that a filter keeps, oldest first. It stops once it has too many.
func drawSessions(
	tx *store.Tx,
	queue *Row,
	filter domain.Filter,
	share *float64,
	seed domain.Seed,
) (drawn []candidate, _ error) {
	selected, err := traces.SelectSessions(tx, filter)
	if err != nil {
		return nil, err
	}
	for from := traces.FirstSessions(tx); len(drawn) <= domain.MaxItemsPerCall; {
		page := selected.List(tx, from, itemsAtOnce)
		var sessions []*traces.Session
		for _, placed := range page {
			sessions = append(sessions, placed.Session)
			from.Before = placed.Place
		}
		drawn = append(drawn, sampleSessions(tx, queue, sessions, share, seed)...)
		if len(page) < itemsAtOnce {
			break
		}
	}
	slices.Reverse(drawn)
	return drawn, nil
}

func sampleSessions(
	tx *store.Tx,
	queue *Row,
	sessions []*traces.Session,
	share *float64,
	seed domain.Seed,
) []candidate {
	isLeft := func(session *traces.Session) bool {
		return !takes(nil, domain.SessionPart(session.ID), share, seed)
	}
	return sessionCandidates(tx, slices.DeleteFunc(sessions, isLeft), queue.quietPeriod(false))
}

// sessionsByRule draws the rule's sample of the sessions that some traces are turns of.
func sessionsByRule(tx *store.Tx, queue *Row, keys []int64) ([]candidate, error) {
	selected, err := traces.SelectSessions(tx, queue.Rule.Filter)
	if err != nil {
		return nil, err
	}
	matching := selected.Keeps(tx, traces.SessionsOf(tx, keys))
	slices.Reverse(matching)
	return sampleSessions(tx, queue, matching, queue.Rule.Sample, queue.Rule.Seed), nil
}

func sessionCandidates(tx *store.Tx, sessions []*traces.Session, quietPeriod int64) (candidates []candidate) {
	for batch := range slices.Chunk(sessions, db.MaxList) {
		var lastTurns []int64
		for _, session := range batch {
			lastTurns = append(lastTurns, session.Last().Key)
		}
		rows := traces.ByKey(tx, lastTurns)
		for _, session := range batch {
			last := domain.OrZero(rows[session.Last().Key])
			candidates = append(candidates, candidate{
				target:  target{last.Key, domain.SessionPart(session.ID)},
				traceID: last.HexID(),
				quietAt: lastActive(tx, session) + quietPeriod,
			})
		}
	}
	return candidates
}

func partsOf(candidates []candidate) []string {
	parts := make([]string, len(candidates))
	for i, each := range candidates {
		parts[i] = string(each.part)
	}
	return parts
}

func asCandidates(items []*itemRow) []candidate {
	candidates := make([]candidate, len(items))
	for i, item := range items {
		candidates[i].target = item.target
	}
	return candidates
}

// sameAs keeps the rows, aliased i, that are about some candidates. It also names the index that finds such items.
func sameAs(queue *Row, candidates []candidate) (rows *store.Conditions, itemIndex string) {
	if queue.ofSessions() {
		rows = store.Where(`i.part IN (?) AND i.part LIKE 'session:%'`, db.In(partsOf(candidates)))
		return rows, "queue_items_by_session"
	}
	return store.Where(`i.trace IN (?)`, db.In(keysOf(candidates))), "queue_items_by_trace"
}

// SessionItems finds the turn that each of a queue's sessions is reviewed up to.
func SessionItems(tx *store.Tx, queueID string) map[domain.TracePart]int64 {
	turns := map[domain.TracePart]int64{}
	queue, err := Find(tx, queueID)
	if err != nil || !queue.ofSessions() {
		return turns
	}
	for _, item := range db.All(tx, scanTarget, `SELECT trace, part FROM queue_items
		WHERE project = ? AND queue = ? AND position > 0`, tx.Project, queue.ID) {
		turns[item.part] = item.trace
	}
	return turns
}
