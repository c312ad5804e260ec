package domain

import "time"

// Limits on a snapshot.
const (
	MaxSnapshotTraces = 20_000
	MaxSnapshotBytes  = 1 << 30
)

// NewSnapshot asks for the traces that a filter keeps to be frozen.
type NewSnapshot struct {
	Name   string `json:"name" required:"true" doc:"1 to 100 characters."`
	Filter Filter `json:"filter" required:"false" doc:"Trace filters. With none, every trace."`
}

// Snapshot is a set of traces, frozen with their content and labels.
type Snapshot struct {
	ID             string    `json:"id"`
	Name           string    `json:"name"`
	Filter         Filter    `json:"filter"`
	Items          int       `json:"items" doc:"The lines of its export."`
	SHA256         string    `json:"sha256" doc:"Of its export."`
	Removed        int       `json:"removed" doc:"Lines, or sides of pairs, that were taken out because their trace was deleted."`
	OriginalSHA256 string    `json:"original_sha256" doc:"Of its export before any line was taken out."`
	Author         Author    `json:"author"`
	CreatedAt      time.Time `json:"created_at"`
}

// Snapshots lists a project's snapshots, newest first.
type Snapshots struct {
	Snapshots []Snapshot `json:"snapshots"`
}
