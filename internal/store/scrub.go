package store

import (
	"context"
)

// NoteDeletion has the copies that SQLite keeps of deleted rows looked for in its log.
func (s *Store) NoteDeletion() {
	s.unscrubbed.Store(true)
}

// Scrub empties SQLite's log, if anything was deleted since it last was.
func (s *Store) Scrub(ctx context.Context) error {
	if !s.unscrubbed.Swap(false) {
		return nil
	}
	err := s.DB.Scrub(ctx)
	if err != nil {
		s.unscrubbed.Store(true)
	}
	return err
}
