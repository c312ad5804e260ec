package postings

import (
	"sync"
	"time"
)

// Batch is the entries that one write added to a project.
type Batch struct {
	Project, ID int64
	Entries     []Entry

	added  time.Time
	terms  int
	sealed bool
}

// Recent holds the batches that this process has written, until they are in a segment.
// It only saves work: the database says which batches are owed, and their spans can be read again.
type Recent struct {
	// Sealing is held by whoever is making a segment of these.
	Sealing sync.Mutex

	mu      sync.Mutex
	batches map[int64]*Batch
	terms   int // in those that aren't sealed
}

// Add keeps a batch.
func (r *Recent) Add(batch *Batch) {
	batch.added = time.Now()
	for _, entry := range batch.Entries {
		batch.terms += entry.Count()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.batches == nil {
		r.batches = map[int64]*Batch{}
	}
	if r.batches[batch.ID] == nil {
		r.batches[batch.ID] = batch
		r.terms += batch.terms
	}
}

// Get returns nil for a batch that isn't here.
func (r *Recent) Get(id int64) *Batch {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.batches[id]
}

// Terms counts the terms that wait for a segment.
func (r *Recent) Terms() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.terms
}

// Waiting lists, for each project, the batches that wait for a segment.
func (r *Recent) Waiting() map[int64][]*Batch {
	r.mu.Lock()
	defer r.mu.Unlock()
	waiting := map[int64][]*Batch{}
	for _, batch := range r.batches {
		if !batch.sealed {
			waiting[batch.Project] = append(waiting[batch.Project], batch)
		}
	}
	return waiting
}

// MarkSealed notes that some batches need no segment any more. They stay
// until DropSealed, for the searches whose view of the database is from before.
func (r *Recent) MarkSealed(batches []*Batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, batch := range batches {
		if !batch.sealed {
			batch.sealed = true
			r.terms -= batch.terms
		}
	}
}

// DropSealed lets go of the batches that were marked.
func (r *Recent) DropSealed() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, batch := range r.batches {
		if batch.sealed {
			delete(r.batches, id)
		}
	}
}

// Age is how long the batch has been here.
func (b *Batch) Age() time.Duration { return time.Since(b.added) }
