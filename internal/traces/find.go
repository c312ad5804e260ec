package traces

import (
	"context"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// FindInTrace lists the spans that hold some text, in any letter case: in their
// name, id, status, attribute values, events or log records.
func (s Service) FindInTrace(ctx context.Context, caller domain.Caller, traceID, text string) (domain.Found, error) {
	wanted := search.Fold(strings.TrimSpace(text))
	if wanted == "" {
		return domain.Found{}, domain.Invalid("q", "is required: the text to find")
	}
	isLarge, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (bool, error) {
		trace, err := Find(tx, traceID)
		return err == nil && takesLongToRead(tx, trace), err
	})
	if err != nil {
		return domain.Found{}, err
	}
	if isLarge {
		done, err := s.Store.DB.AwaitLongTurn(ctx)
		if err != nil {
			return domain.Found{}, err
		}
		defer done()
	}
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Found, error) {
		trace, err := Find(tx, traceID)
		if err != nil {
			return domain.Found{}, err
		}
		return findText(tx, trace, wanted), nil
	})
}

// takesLongToRead is true from about a megabyte of content, as far as can be told without reading it.
func takesLongToRead(tx *store.Tx, trace *Row) bool {
	const manySpans, manyBlocks, manyStoredBytes = 1000, 4, 256 << 10
	var blocks int64 // which tell of content that repeats, and so takes little room
	tx.SurviveDamage(trace.HexID(), func() {
		blocks = tx.Int(`SELECT count(*) FROM span_blocks WHERE project = ? AND trace = ?`, tx.Project, trace.Key)
	})
	bytes := StoredBytes(tx, []int64{trace.Key})[trace.Key]
	return trace.Spans > manySpans || blocks > manyBlocks || bytes > manyStoredBytes
}

func findText(tx *store.Tx, trace *Row, wanted string) (found domain.Found) {
	spans := SpansOf(tx, trace)
	_, found.Damaged = spans.SurvivingRows()
	for span := range spans.SpansFrom(0) {
		if id := span.row.ID.String(); id == wanted || search.SpanHolds(&span.Span, wanted) {
			found.Spans = append(found.Spans, id)
		}
		found.Damaged = found.Damaged || span.Damaged
	}
	return found
}
