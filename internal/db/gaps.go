package db

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
)

// secure_delete zeroes a row where it is, but not where it was: when SQLite
// repacks a page, the old bytes stay in the gap between the page's pointers and
// its rows. So after a deletion every page is visited, and its gap zeroed.
type gapPass struct {
	restart atomic.Bool

	mu         sync.Mutex
	pages      int64 // in the file at the last deletion; later ones can't hold its text
	last, left int64 // the page visited last, and how many more to visit
}

const (
	pagesPerCall  = 2048
	pagesPerWrite = 128
	// Below this, a page that starts with another's number can't be taken for a b-tree page.
	maxGapPages = 2 << 24
)

// NoteDeletion has ZeroGaps visit every page once more.
func (db *DB) NoteDeletion() { db.gaps.restart.Store(!db.postgres) }

// ZeroGaps visits the next few pages that are due, and reports whether it changed any.
func (db *DB) ZeroGaps(ctx context.Context) (changed bool, err error) {
	db.gaps.mu.Lock()
	defer db.gaps.mu.Unlock()
	if db.gaps.left == 0 && !db.gaps.restart.Load() {
		return false, nil
	}
	var dirty []int64
	err = db.Read(ctx, func(tx *Tx) error {
		for pages := range slices.Chunk(db.gaps.next(pagesToVisit(tx)), pagesPerWrite) {
			eachDirtyPage(tx, pages, func(number int64, _ []byte) { dirty = append(dirty, number) })
		}
		return nil
	})
	for pages := range slices.Chunk(dirty, pagesPerWrite) {
		if err == nil {
			err = db.Write(ctx, Bulk, func(tx *Tx) error {
				cleaned := map[int64][]byte{}
				eachDirtyPage(tx, pages, func(number int64, page []byte) { cleaned[number] = page })
				for number, page := range cleaned {
					tx.Exec(`UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?`, page, number)
				}
				return nil
			})
		}
	}
	if err != nil {
		db.NoteDeletion() // or these pages would be passed over
	}
	return len(dirty) > 0, err
}

// pagesToVisit is the size of the file, or 0 if its pages can't be told apart by their first byte.
func pagesToVisit(tx *Tx) int64 {
	// Someone may have turned auto_vacuum on, whose pointer maps start as b-tree pages do.
	if pages := tx.Int(`PRAGMA page_count`); pages < maxGapPages && tx.Int(`PRAGMA auto_vacuum`) == 0 {
		return pages
	}
	return 0
}

// next goes round the file from where it last stopped, so that steady deletion starves no page.
func (p *gapPass) next(pagesInFile int64) (due []int64) {
	if p.restart.Swap(false) || pagesInFile == 0 {
		p.pages, p.left = pagesInFile, pagesInFile
	}
	for ; p.left > 0 && len(due) < pagesPerCall; p.left-- {
		p.last = p.last%p.pages + 1
		due = append(due, p.last)
	}
	return due
}

// eachDirtyPage gives visit a cleaned copy of each page that has anything in its gap.
func eachDirtyPage(tx *Tx, pages []int64, visit func(number int64, cleaned []byte)) {
	tx.Each(`SELECT pgno, data FROM sqlite_dbpage WHERE pgno IN (?)`, Args(In(pages)), func(row Row) error {
		var number int64
		var page []byte
		err := row.Scan(&number, &page)
		if gap := gapOf(page); bytes.Count(gap, []byte{0}) < len(gap) {
			clear(gap)
			visit(number, page)
		}
		return err
	})
}

// gapOf is a b-tree page's unallocated region, as in https://sqlite.org/fileformat2.html#b_tree_pages.
func gapOf(page []byte) []byte {
	const interiorIndex, interiorTable, leafIndex, leafTable = 2, 5, 10, 13
	var header int
	switch {
	case len(page) == 0:
		return nil
	case page[0] == interiorIndex || page[0] == interiorTable:
		header = 12
	case page[0] == leafIndex || page[0] == leafTable:
		header = 8
	default:
		return nil
	}
	start := header + 2*int(binary.BigEndian.Uint16(page[3:]))
	end := int(binary.BigEndian.Uint16(page[5:]))
	if start > end || end > len(page) {
		return nil
	}
	return page[start:end]
}
