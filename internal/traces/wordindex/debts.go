// Package wordindex keeps the index that finds traces by their words, in tables that both engines share.
//
// A write doesn't touch the index. It records a debt, and leaves its terms in memory, where searches see them at
// once. Many writes' terms are then sealed into one segment, and small segments are merged. A debt whose terms aren't
// in memory, after a crash or from another server, is worked out again from the stored spans.
package wordindex

import (
	"encoding/binary"
	"math/rand/v2"

	"divergent/internal/db"
	"divergent/internal/store"
	"divergent/internal/traces/search/postings"
)

// Owed is the terms of a trace's spans from one block on.
type Owed struct {
	postings.Entry
	FromBlock int64
}

// ReadTerms works out the terms of a stored trace's spans, from one block on.
type ReadTerms func(tx *store.Tx, trace, fromBlock int64) postings.Terms

// Add makes some spans searchable, from when the transaction commits.
func Add(tx *store.Tx, owed []Owed) {
	if len(owed) == 0 {
		return
	}
	batch := &postings.Batch{Project: tx.Project, ID: insertDebt(tx, owed, tx.Now)}
	for _, each := range owed {
		batch.Entries = append(batch.Entries, each.Entry)
	}
	tx.Store.RecentWords.Add(batch)
}

func insertDebt(tx *store.Tx, owed []Owed, createdAt int64) (id int64) {
	var spans []byte
	for _, each := range owed {
		spans = binary.AppendVarint(binary.AppendVarint(spans, each.Trace), each.FromBlock)
	}
	id = rand.Int64()
	tx.Exec(`INSERT INTO word_debts (project, debt, created_at, spans) VALUES (?, ?, ?, ?)`,
		tx.Project, id, createdAt, spans)
	return id
}

// debtsUpTo gives the terms of the debts that were recorded by some time, and keeps them all in memory.
func debtsUpTo(tx *store.Tx, createdAt int64, read ReadTerms) (batches []*postings.Batch) {
	query := `SELECT debt FROM word_debts WHERE project = ? AND created_at <= ?`
	for _, id := range db.Column[int64](tx, query, tx.Project, createdAt) {
		batch := tx.Store.RecentWords.Get(id)
		if batch == nil {
			batch = workOut(tx, id, read)
		}
		batches = append(batches, batch)
	}
	return batches
}

func workOut(tx *store.Tx, debt int64, read ReadTerms) *postings.Batch {
	var spans []byte
	tx.Get(`SELECT spans FROM word_debts WHERE project = ? AND debt = ?`, db.Args(tx.Project, debt), &spans)
	next := func() int64 {
		value, size := binary.Varint(spans)
		spans = spans[max(size, 1):]
		return value
	}
	batch := &postings.Batch{Project: tx.Project, ID: debt}
	for len(spans) > 1 {
		trace, fromBlock := next(), next()
		batch.Entries = append(batch.Entries, postings.Entry{Trace: trace, Terms: read(tx, trace, fromBlock)})
	}
	if !tx.Failed() {
		tx.Store.RecentWords.Add(batch)
	}
	return batch
}
