package history

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// mostExamined is how many events one page looks through for those on a filter's traces.
const mostExamined = db.MaxList

const traceIDLength = 32

var startOfTraceID = regexp.MustCompile(`^[0-9a-f]{8,31}$`)

// keepTrace takes a trace's id, or the start of it that lists show.
func keepTrace(wanted *store.Conditions, id string) error {
	id = strings.ToLower(strings.TrimSpace(id))
	if startOfTraceID.MatchString(id) {
		missing := traceIDLength - len(id)
		wanted.And(`trace_id BETWEEN ? AND ?`, id+strings.Repeat("0", missing), id+strings.Repeat("f", missing))
		return nil
	}
	id, err := domain.ParseTraceID("trace", id)
	if err != nil {
		return domain.Invalid("trace", "must be a trace id of 32 hex characters, or its first 8 or more")
	}
	wanted.And(`trace_id = ?`, id)
	return nil
}

// onTraces keeps the events on the traces that a filter keeps.
func onTraces(tx *store.Tx, events []domain.HistoryEvent, filter domain.Filter) ([]domain.HistoryEvent, error) {
	selected, err := traces.Select(tx, filter)
	if err != nil {
		return nil, err
	}
	var ids [][]byte
	for _, event := range events {
		if id, _ := hex.DecodeString(domain.OrZero(event.TraceID)); len(id) > 0 {
			ids = append(ids, id)
		}
	}
	idOf := map[int64]string{}
	var keys []int64
	for _, trace := range traces.ByID(tx, ids) {
		idOf[trace.Key] = trace.HexID()
		keys = append(keys, trace.Key)
	}
	isKept := map[string]bool{}
	for _, key := range traces.Keeps(tx, selected, keys) {
		isKept[idOf[key]] = true
	}
	return slices.DeleteFunc(events, func(event domain.HistoryEvent) bool {
		return !isKept[domain.OrZero(event.TraceID)]
	}), nil
}
