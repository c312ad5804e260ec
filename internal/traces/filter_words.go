package traces

import (
	"slices"
	"strings"
	"unicode/utf8"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
	"divergent/internal/traces/wordindex"
)

// narrowByWords keeps the traces that have the words of q in their spans or in a remark, or that it names by an id.
func (s *Selection) narrowByWords(tx *store.Tx, filter domain.Filter) error {
	if utf8.RuneCountInString(filter.Q) > domain.MaxQueryLength {
		return domain.Invalid("q", "can be up to %d characters", domain.MaxQueryLength)
	}
	if filter.QIn != "" && filter.QIn != domain.OwnText {
		return domain.Invalid("q_in", "must be own, or left out to search the whole trace")
	}
	if strings.TrimSpace(filter.Q) == "" {
		return nil
	}
	wording, err := ReadWording("q", filter.Q)
	if err != nil {
		return err
	}
	s.words = &wordSearch{query: wording.Query, onlyOwn: filter.QIn == domain.OwnText, read: map[int64]*domain.Match{}}
	if !s.words.onlyOwn {
		s.words.byID = idSources(tx, filter.Q)
		s.remarks = searchRemarks(tx, wording)
	}
	return nil
}

// wordSearch finds the traces that have some words in their spans. It remembers what it has looked up and read.
type wordSearch struct {
	query   search.Query
	onlyOwn bool
	byID    []source // a trace in any of these is found whatever its words

	index  *wordindex.Lookup
	usedIn *db.Tx                  // the index's transaction, after which its segments may be merged away
	isSure bool                    // whether the index alone settles it
	read   map[int64]*domain.Match // nil for a trace that turned out not to match
}

// keys lists the traces that have the words and are in the selection's other sources, up to a limit.
func (w *wordSearch) keys(tx *store.Tx, selected *Selection, order Direction, limit int) (found []int64) {
	if w.query.IsEmpty() {
		return nil
	}
	if w.usedIn != tx.Tx {
		w.usedIn = tx.Tx
		var needs []search.Need
		needs, w.isSure = w.query.Needs(w.onlyOwn)
		w.index = wordindex.Find(tx, needs, ReadTerms)
	}
	sieve := sieve{sources: selected.sources, order: order, step: min(max(limit, firstSieveStep), db.MaxList)}
	for sieve.candidates = range w.index.Stretches(tx, selected.After, selected.Before, order == NewestFirst) {
		for len(sieve.candidates) > 0 {
			found = append(found, w.confirm(tx, sieve.next(tx), limit-len(found))...)
			if len(found) >= limit {
				return found
			}
		}
	}
	return found
}

// confirm leaves those of some traces that do match, up to a limit.
func (w *wordSearch) confirm(tx *store.Tx, keys []int64, limit int) (matching []int64) {
	const fewestAtOnce, mostAtOnce = 16, 128
	if w.isSure {
		return keys[:min(len(keys), limit)]
	}
	for len(keys) > 0 && len(matching) < limit {
		some := keys[:min(len(keys), max(limit-len(matching), fewestAtOnce), mostAtOnce)]
		keys = keys[len(some):]
		unread := slices.DeleteFunc(slices.Clone(some), w.hasRead)
		w.readAll(tx, WithKeys(tx, unread))
		for _, key := range some {
			if w.read[key] != nil {
				matching = append(matching, key)
			}
		}
	}
	return matching[:min(len(matching), limit)]
}

func (w *wordSearch) hasRead(key int64) bool {
	_, wasRead := w.read[key]
	return wasRead
}

// readAll looks for the words in some traces. The small ones are fetched together.
func (w *wordSearch) readAll(tx *store.Tx, rows []*Row) {
	if len(rows) == 0 {
		return
	}
	const mostBytesAhead = 64 << 10
	sizes := StoredBytes(tx, KeysOf(rows))
	small := slices.DeleteFunc(slices.Clone(rows), func(row *Row) bool { return sizes[row.Key] > mostBytesAhead })
	readers := readAhead(tx, small, func(wanted []*Row) map[int64]*heldContent { return holdSpans(tx, wanted) })
	for _, row := range rows {
		reader := readers[row.Key]
		if reader == nil {
			reader = SpansOf(tx, row)
		}
		passage, isMatch := reader.match(w.query, reading{onlyOwn: w.onlyOwn, onlyForPassage: w.isSure})
		if tx.Failed() {
			return
		}
		if !isMatch && !w.isSure {
			passage = nil
		}
		w.read[row.Key] = passage
	}
}

// matchesIn gives the passage in each of some traces' spans, where there is one.
func (w *wordSearch) matchesIn(tx *store.Tx, rows []*Row) map[int64]*domain.Match {
	w.readAll(tx, slices.DeleteFunc(slices.Clone(rows), func(row *Row) bool { return w.hasRead(row.Key) }))
	return w.read
}
