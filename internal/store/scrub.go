package store

import (
	"context"
)

// NoteDeletion has the copies that SQLite keeps of deleted rows looked for in its log.
func (s *Store) NoteDeletion() {
	s.unscrubbed.Store(true)
	s.DB.NoteDeletion()
}

// ZeroGaps clears the stale copies that SQLite leaves in its pages.
func (s *Store) ZeroGaps(ctx context.Context) error {
	zeroed, err := s.DB.ZeroGaps(ctx)
	if zeroed {
		s.unscrubbed.Store(true)
	}
	return err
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
