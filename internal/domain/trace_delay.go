package domain

import "time"

// usualDelay allows for an exporter's batching and retries, and for clocks that differ a little.
const usualDelay = 5 * time.Minute

// WasDelayed reports whether the trace came long after it happened, as imported history does.
func (t Trace) WasDelayed() bool { return t.ReceivedAt.Sub(t.StartedAt).Abs() > usualDelay }
