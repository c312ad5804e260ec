package queues

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// candidate may become an item.
type candidate struct {
	target
	traceID    string
	quietAt    int64 // of a session
	otherTrace int64 // side b; 0 unless it is a pair
}

func candidateOf(judged store.Target) candidate {
	return candidate{target: target{judged.Trace, judged.Part}, traceID: judged.TraceID}
}

// AddItems fills a queue. Naming a trace or a span that doesn't exist adds nothing.
func (s Service) AddItems(
	ctx context.Context,
	caller domain.Caller,
	queueID string,
	request domain.NewItems,
) (total domain.Added, _ error) {
	candidates, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (candidates []candidate, _ error) {
		queue, err := FindOpen(tx, queueID)
		if err != nil {
			return nil, err
		}
		if queue.Kind == domain.PairQueue {
			candidates, total.Unmatched, err = findPairs(tx, request)
			return candidates, err
		}
		return findCandidates(tx, queue, request)
	})
	if err != nil {
		return total, err
	}
	if request.DryRun {
		count := func(tx *store.Tx, queue *Row) (domain.Added, error) {
			counted := countNew(tx, queue, candidates)
			counted.Unmatched = total.Unmatched
			return counted, nil
		}
		return store.Read(ctx, s.Store, caller, inQueue(queueID, count))
	}

	if request.Sample != nil {
		shuffle(candidates, request.Seed)
	}
	ctx = context.WithoutCancel(ctx) // half a sample isn't a random one
	chosen := domain.Choice{By: &caller.Author, Filter: request.Filter, Sample: request.Sample, Seed: request.Seed}
	chosen.Compare = request.Compare
	chosen.At = store.TimeOf(s.Store.Options.Now().UnixMicro())
	for batch := range slices.Chunk(candidates, itemsAtOnce) {
		add := func(tx *store.Tx, queue *Row) (domain.Added, error) {
			fresh, present := splitByPresence(tx, queue, batch)
			noteDrawn(tx, queue, present, chosen)
			added := insertItems(tx, queue, fresh, chosen)
			return domain.Added{Added: added, Already: len(batch) - len(fresh)}, queue.checkOpen()
		}
		added, err := store.Write(ctx, s.Store, caller, store.LockTracesAndReviewsInBulk, inQueue(queueID, add))
		if err != nil {
			return total, err
		}
		total.Added += added.Added
		total.Already += added.Already
	}
	return total, nil
}

func findCandidates(tx *store.Tx, queue *Row, request domain.NewItems) (candidates []candidate, _ error) {
	named, err := request.Targets()
	if err != nil {
		return nil, err
	}
	if err := request.CheckKind(queue.Kind); err != nil {
		return nil, err
	}
	if queue.ofSessions() {
		return findSessions(tx, queue, request)
	}
	if request.Filter != nil {
		return drawFromFilter(tx, request)
	}
	for _, each := range named {
		trace, err := traces.FindTarget(tx, each.Trace, each.Span)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, candidateOf(trace.Target(domain.SpanPart(each.Span))))
	}
	return candidates, nil
}

func countNew(tx *store.Tx, queue *Row, candidates []candidate) (count domain.Added) {
	for batch := range slices.Chunk(candidates, db.MaxList) {
		fresh, _ := splitByPresence(tx, queue, batch)
		count.Added += len(fresh)
	}
	count.Already = len(candidates) - count.Added
	return count
}

func keysOf(candidates []candidate) []int64 {
	keys := make([]int64, len(candidates))
	for i, each := range candidates {
		keys[i] = each.trace
	}
	return keys
}

// splitByPresence parts the candidates that are new to a queue, each once, from the items that it has for the rest.
func splitByPresence(tx *store.Tx, queue *Row, candidates []candidate) (fresh []candidate, present []*itemRow) {
	candidates = oriented(tx, candidates)
	items := itemsFor(tx, queue, candidates)
	seen := map[target]bool{}
	for _, each := range candidates {
		if item := items[each.key()]; item != nil {
			present = append(present, item)
		} else if !seen[each.key()] {
			fresh = append(fresh, each)
		}
		seen[each.key()] = true
	}
	return fresh, present
}

var itemColumns = []string{
	"project", "queue", "position", "id", "trace", "trace_id", "part", "needed", "chosen", "drawn", "telling", "quiet_at",
	"other_trace",
}

// insertItems appends items, and stops their traces from expiring. It needs both locks.
func insertItems(tx *store.Tx, queue *Row, candidates []candidate, chosen domain.Choice) (added int) {
	keys := db.Column[int64](tx, `UPDATE traces SET retained_from = NULL WHERE project = ? AND trace IN (?)
		RETURNING trace`, tx.Project, db.In(wholeKeysOf(tx, candidates)))
	sides := domain.OrZero(chosen.Compare)
	telling := tellsOfScores(tx, domain.OrZero(chosen.Filter)) || tellsOfScores(tx, sides.A) || tellsOfScores(tx, sides.B)
	var values []any
	for _, each := range candidates {
		if !each.isAmong(keys) {
			continue // it has gone since it was chosen
		}
		if each.part.IsPair() {
			traces.KeepPairs(tx, each.pair())
		}
		added++
		position := queue.lastPosition + int64(added)
		values = append(values, tx.Project, queue.ID, position, newItemID(), each.trace, each.traceID, string(each.part),
			int64(queue.ReviewsPerItem), tx.ToJSON(withHow(chosen, each.part)), drawRecord(tx, chosen), telling, each.quietAt,
			domain.Optional(each.otherTrace))
	}
	tx.Insert("queue_items", itemColumns, values)
	if queue.Overlap < 1 {
		setReviewsNeeded(tx, queue, queue.lastPosition)
	}
	traces.AddHold(tx, traces.Queued, keys...)
	alertRules(tx, queue, keys)
	queue.lastPosition += int64(added)
	queue.Counts.Items += added
	saveCounts(tx, queue)
	return added
}

// newItemID is random, unlike other ids. One that told when it was made would give gold items away.
func newItemID() string {
	var random [10]byte
	_, _ = rand.Read(random[:]) // it never fails
	return "item_" + hex.EncodeToString(random[:])
}

func withHow(chosen domain.Choice, part domain.TracePart) domain.Choice {
	switch {
	case chosen.How != "":
	case chosen.Filter != nil:
		chosen.How = domain.ChosenFilter
	case chosen.Compare != nil:
		chosen.How = domain.ChosenCompare
	case part.SpanID() != nil:
		chosen.How = domain.ChosenSpan
	default:
		chosen.How = domain.ChosenSelected
	}
	return chosen
}

// selectedBy is the choice of an item that the caller picks by hand, now.
func selectedBy(tx *store.Tx) domain.Choice {
	return domain.Choice{By: &tx.Caller.Author, At: store.TimeOf(tx.Now)}
}
