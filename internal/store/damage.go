package store

import "log/slog"

// ReportDamage names a damaged trace in the log, once.
func (s *Store) ReportDamage(traceID string, cause error) {
	if _, known := s.damaged.LoadOrStore(traceID, true); !known {
		slog.Error("a trace is damaged", "trace", traceID, "error", cause)
	}
}

// SurviveDamage runs reads of one trace, and reports whether damage cut them short. The transaction then goes on.
func (tx *Tx) SurviveDamage(traceID string, reads func()) (damaged bool) {
	if _, known := tx.Store.damaged.Load(traceID); known && tx.EndsOnDamage() {
		return true
	}
	err := tx.Tx.SurviveDamage(reads)
	if err != nil {
		tx.Store.ReportDamage(traceID, err)
	}
	return err != nil
}
