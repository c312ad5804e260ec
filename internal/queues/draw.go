package queues

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// drawFromFilter takes a share of the traces that a filter keeps, or of their scored spans, oldest first.
func drawFromFilter(tx *store.Tx, request domain.NewItems) ([]candidate, error) {
	selected, err := traces.Select(tx, *request.Filter)
	if err != nil {
		return nil, err
	}
	var candidates []candidate
	for batch := range keysInBatches(tx, selected) {
		if request.SpansWith != "" {
			candidates = append(candidates, drawSpans(tx, batch, request)...)
		} else {
			candidates = append(candidates, draw(tx, batch, request.Sample, request.Seed)...)
		}
		if len(candidates) > domain.MaxItemsPerCall {
			return nil, domain.Invalid("filter", "takes more than %d traces; narrow it, or give a sample",
				domain.MaxItemsPerCall)
		}
	}
	return candidates, nil
}

// keysInBatches yields the traces of a selection, oldest first.
func keysInBatches(tx *store.Tx, selected *traces.Selection) func(yield func([]int64) bool) {
	return func(yield func([]int64) bool) {
		for {
			keys := traces.Keys(tx, selected, traces.OldestFirst, db.MaxList)
			if !yield(keys) || len(keys) < db.MaxList {
				return
			}
			selected.After = keys[len(keys)-1]
		}
	}
}

// draw takes a share of some traces by a hash of their ids and the seed. So a draw can be
// repeated, a larger one with the same seed contains it, and one with another seed is independent.
func draw(tx *store.Tx, keys []int64, share *float64, seed domain.Seed) (candidates []candidate) {
	query := `SELECT trace, trace_id FROM traces ` + tx.UsingIndex("traces_by_arrival") + `
		WHERE project = ? AND trace IN (?) ORDER BY trace`
	tx.Each(query, db.Args(tx.Project, db.In(keys)), func(row db.Row) error {
		var key int64
		var id []byte
		err := row.Scan(&key, &id)
		if takes(id, domain.WholeTrace, share, seed) {
			candidates = append(candidates, candidate{target: target{trace: key}, traceID: hex.EncodeToString(id)})
		}
		return err
	})
	return candidates
}

// drawSpans takes a share of those of some traces' spans that have a score. Each span has a lot of its own.
func drawSpans(tx *store.Tx, keys []int64, request domain.NewItems) (candidates []candidate) {
	const query = `SELECT DISTINCT trace, part, trace_id FROM scores
		WHERE project = ? AND trace IN (?) AND name = ? AND part <> '' ORDER BY trace, part`
	tx.Each(query, db.Args(tx.Project, db.In(keys), request.SpansWith), func(row db.Row) error {
		var span candidate
		if err := row.Scan(&span.trace, &span.part, &span.traceID); err != nil {
			return err
		}
		id, err := hex.DecodeString(span.traceID)
		if span.part.Kind() == domain.OfSpan && takes(id, span.part, request.Sample, request.Seed) {
			candidates = append(candidates, span)
		}
		return err
	})
	return candidates
}

// shuffle puts a sample in a random order that its seed repeats. Items are served
// in order, so those that have been reviewed at any moment are a random sample too.
func shuffle(candidates []candidate, seed domain.Seed) {
	dice := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))
	dice.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
}

// lot turns text into a number from 0 up to 1 that looks random.
func lot(text string) float64 {
	hash := sha256.Sum256([]byte(text))
	return float64(binary.BigEndian.Uint32(hash[:])) / (1 << 32)
}

// drawRecord is what an item keeps of the draw that took it. It is empty for an item that was picked by hand.
func drawRecord(tx *store.Tx, chosen domain.Choice) string {
	if chosen.Filter == nil && chosen.Compare == nil {
		return ""
	}
	return tx.ToJSON(withHow(chosen, ""))
}

// noteDrawn records that a draw took items which had been picked by hand. Without them it would be a biased sample.
func noteDrawn(tx *store.Tx, queue *Row, items []*itemRow, chosen domain.Choice) {
	record := drawRecord(tx, chosen)
	if record == "" || len(items) == 0 {
		return
	}
	tx.Exec(`UPDATE queue_items SET drawn = ? WHERE project = ? AND queue = ? AND position IN (?) AND drawn = ''`,
		record, tx.Project, queue.ID, db.In(positionsOf(items)))
}

func positionsOf(items []*itemRow) []int64 {
	positions := make([]int64, len(items))
	for i, item := range items {
		positions[i] = item.position
	}
	return positions
}

func tracesOf(items []*itemRow) []int64 {
	keys := make([]int64, len(items))
	for i, item := range items {
		keys[i] = item.trace
	}
	return keys
}
