package snapshots

import (
	"slices"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// withEvidence adds to an export's row the models that answered, and what they were given to go on.
func withEvidence(tx *store.Tx, row *domain.ExportRow) (domain.SnapshotLine, error) {
	trace, err := traces.Find(tx, row.TraceID)
	if err != nil {
		return domain.SnapshotLine{}, err
	}
	line := domain.SnapshotLine{ExportRow: *row, StartedAt: trace.StartedAt()}
	spans := traces.SpansOf(tx, trace)
	for _, span := range spans.Rows() {
		shown := span.Present(trace.Start)
		if shown.Model != nil && !slices.Contains(line.Models, *shown.Model) {
			line.Models = append(line.Models, *shown.Model)
		}
		if shown.Kind == domain.KindRetrieval {
			found := spans.Conversation(span.ID, span.ID, domain.ContentQuery{})
			line.Retrieved = append(line.Retrieved,
				domain.Retrieved{SpanID: shown.ID, Query: found.Input, Documents: found.Output})
			line.Damaged = line.Damaged || found.Damaged
		}
	}
	return line, nil
}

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
