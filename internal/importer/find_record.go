package importer

import (
	"cmp"
	"context"
	"path/filepath"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/importer/records"
)

// recordFinder remembers the last record looked for, which a row's other labels are also of.
type recordFinder struct {
	record           string
	traceID, session string
	failure          error
}

// findRecord points a score at what its record became when it was imported.
func (s *sender) findRecord(ctx context.Context, score *format.Score) error {
	if s.finder.record != score.Record {
		s.finder = recordFinder{record: score.Record}
		s.finder.failure = s.patiently(ctx, func() error { return s.lookUp(ctx, &s.finder) })
	}
	score.TraceID = s.finder.traceID
	score.SessionID = s.finder.session
	return s.finder.failure
}

// lookUp tries the id as a record's, then as a conversation's, then as a trace's own.
func (s *sender) lookUp(ctx context.Context, wanted *recordFinder) error {
	id := domain.Clip(wanted.record, 60)
	errAmbiguous := domain.Invalid("id", "%q is shared by several records in this project; "+
		"name the file that the labels are for, or import them together with the records' content", id)

	traces, err := s.api.Traces(ctx, domain.TraceQuery{Filter: s.recordsWith(records.IDKey, wanted.record), Limit: 2})
	if err != nil {
		return err
	}
	if len(traces.Traces) > 1 {
		return errAmbiguous
	}
	if len(traces.Traces) == 1 {
		wanted.traceID = traces.Traces[0].ID
		return nil
	}

	query := domain.TraceQuery{Filter: s.recordsWith(records.ConversationIDKey, wanted.record), Limit: 2}
	lastTurns, err := s.api.Traces(ctx, query)
	if err != nil {
		return err
	}
	for _, turn := range lastTurns.Traces {
		if wanted.session != "" && wanted.session != domain.OrZero(turn.SessionID) {
			return errAmbiguous
		}
		wanted.session = domain.OrZero(turn.SessionID)
	}
	if wanted.session != "" {
		return nil
	}

	wanted.traceID, err = domain.ParseTraceID("id", wanted.record)
	if err != nil {
		from := cmp.Or(s.options.Mapping.LabelsFor, "any file")
		return domain.Errorf(domain.NotFound, "no record with the id %q has been imported here from %s", id, from)
	}
	return nil
}

func (s *sender) recordsWith(key, id string) domain.Filter {
	filter := domain.Filter{Attr: []string{key + "=" + id}}
	if file := s.options.Mapping.LabelsFor; file != "" {
		filter.Attr = append(filter.Attr, domain.ImportKey+"="+filepath.Base(file))
	}
	return filter
}
