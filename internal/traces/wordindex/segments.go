package wordindex

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"divergent/internal/db"
	"divergent/internal/store"
	"divergent/internal/traces/search/postings"
)

// segment is a row of word_segments.
type segment struct {
	id, firstKey, lastKey int64
	traceCount, pageCount int64
	bytes                 int64
	gone, goneSince       int64
}

func segmentsWhere(tx *store.Tx, condition string, args ...any) []segment {
	scan := func(row db.Row) (s segment, err error) {
		err = row.Scan(&s.id, &s.firstKey, &s.lastKey, &s.traceCount, &s.pageCount, &s.bytes, &s.gone, &s.goneSince)
		return s, err
	}
	return db.All(tx, scan, `SELECT segment, first_key, last_key, trace_count, page_count, bytes, gone, gone_since
		FROM word_segments WHERE project = ? AND `+condition+` ORDER BY first_key`, append(db.Args(tx.Project), args...)...)
}

func (s segment) pageOf(term uint64) int64 {
	return s.id + int64(postings.PageOf(term, int(s.pageCount)))
}

// listPage is the page with the list of traces.
func (s segment) listPage() int64 { return s.id + s.pageCount }

func (s segment) allPages() (pages []int64) {
	for page := s.id; page <= s.listPage(); page++ {
		pages = append(pages, page)
	}
	return pages
}

// readPages leaves a missing page nil, which then reads as damaged.
func readPages(tx *store.Tx, wanted []int64) map[int64][]byte {
	pages := make(map[int64][]byte, len(wanted))
	for some := range slices.Chunk(wanted, db.MaxList) {
		query := `SELECT page, data FROM word_pages WHERE project = ? AND page IN (?)`
		tx.Each(query, db.Args(tx.Project, db.In(some)), func(row db.Row) error {
			var page int64
			var data []byte
			err := row.Scan(&page, &data)
			pages[page] = data
			return err
		})
	}
	for _, page := range wanted {
		if pages[page] == nil {
			tx.NoteMissing(fmt.Sprint("page ", page))
			break
		}
	}
	return pages
}

// readLists gives each segment's traces, in the same order.
func readLists(tx *store.Tx, segments []segment) (lists [][]int64) {
	var wanted []int64
	for _, each := range segments {
		wanted = append(wanted, each.listPage())
	}
	pages := readPages(tx, wanted)
	for _, page := range wanted {
		keys, err := postings.DecodeTraces(pages[page])
		failIfDamaged(tx, err)
		lists = append(lists, keys)
	}
	return lists
}

func (s segment) read(tx *store.Tx) (whole postings.Segment) {
	pages := readPages(tx, s.allPages())
	for page := s.id; page < s.listPage(); page++ {
		whole.Pages = append(whole.Pages, pages[page])
	}
	var err error
	whole.Traces, err = postings.DecodeTraces(pages[s.listPage()])
	failIfDamaged(tx, errors.Join(err, whole.Check()))
	return whole
}

func failIfDamaged(tx *store.Tx, err error) {
	if err != nil {
		tx.Fail(fmt.Errorf("%w: %w", db.ErrDamaged, err))
	}
}

func insertSegment(tx *store.Tx, made postings.Segment) {
	if len(made.Traces) == 0 {
		return
	}
	const idsPerSegment = 2 * postings.MaxPages
	id := rand.Int64() / idsPerSegment * idsPerSegment
	tx.Exec(`INSERT INTO word_segments (project, segment, first_key, last_key, trace_count, page_count, bytes, gone,
		gone_since) VALUES (?, ?, ?, ?, ?, ?, ?, 0, 0)`, tx.Project, id, made.Traces[0], made.Traces[len(made.Traces)-1],
		int64(len(made.Traces)), int64(len(made.Pages)), int64(made.Bytes()))
	var rows []any
	for number, data := range append(made.Pages, postings.EncodeTraces(made.Traces)) {
		rows = append(rows, tx.Project, id+int64(number), data)
	}
	tx.Insert("word_pages", []string{"project", "page", "data"}, rows)
}

// remove deletes a segment, unless another server has, or it has lost traces since it was read.
func (s segment) remove(tx *store.Tx) (removed bool) {
	const unchanged = `DELETE FROM word_segments WHERE project = ? AND segment = ? AND gone = ?`
	if tx.Affected(unchanged, tx.Project, s.id, s.gone) == 0 {
		return false
	}
	s.deletePages(tx)
	return true
}

func (s segment) deletePages(tx *store.Tx) {
	tx.Exec(`DELETE FROM word_pages WHERE project = ? AND page >= ? AND page <= ?`, tx.Project, s.id, s.listPage())
}

// stillStored leaves those of some keys whose traces exist, in order and each once.
func stillStored(tx *store.Tx, keys []int64) (stored []int64) {
	slices.Sort(keys)
	for some := range slices.Chunk(slices.Compact(keys), db.MaxList) {
		stored = append(stored, db.Column[int64](tx, `SELECT trace FROM traces `+tx.UsingIndex("traces_by_arrival")+`
			WHERE project = ? AND trace IN (?) ORDER BY trace`, tx.Project, db.In(some))...)
	}
	return stored
}

// NoteGone counts some traces that are being removed against the segments that have them.
func NoteGone(tx *store.Tx, keys []int64) {
	if len(keys) == 0 {
		return
	}
	tx.Lock(store.WordIndexLock, tx.Project)
	around := segmentsWhere(tx, `first_key <= ? AND last_key >= ?`, slices.Max(keys), slices.Min(keys))
	var lists [][]int64
	_ = tx.Tx.SurviveDamage(func() { lists = readLists(tx, around) }) // the traces must go regardless
	for i, listed := range lists {
		gone := int64(0)
		for _, key := range keys {
			if _, isListed := slices.BinarySearch(listed, key); isListed {
				gone++
			}
		}
		if gone > 0 {
			tx.Exec(`UPDATE word_segments SET gone = gone + ?, gone_since = COALESCE(NULLIF(gone_since, 0), ?)
				WHERE project = ? AND segment = ?`, gone, tx.Now, tx.Project, around[i].id)
		}
	}
}
