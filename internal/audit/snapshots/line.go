package snapshots

import (
	"slices"

	"divergent/internal/domain"
)

// sourcesOf lists the traces whose content is in a row.
func sourcesOf(row *domain.ExportRow) []string {
	ids := []string{row.TraceID}
	for _, turn := range row.Turns {
		ids = append(ids, turn.TraceID)
	}
	for _, pair := range row.Pairs {
		ids = append(ids, pair.OtherTraceID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
