package snapshots

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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

// isOnlyInAPair reports whether one of a line's sources is neither its own trace nor one of its turns.
func isOnlyInAPair(line []byte, traceID string) bool {
	own := append(gjson.GetBytes(line, "turns.#.trace_id").Array(), gjson.GetBytes(line, "trace_id"))
	return !slices.ContainsFunc(own, func(id gjson.Result) bool { return id.Str == traceID })
}

// withoutPair leaves every other byte of a line as it was frozen.
func withoutPair(line []byte, otherTraceID string) []byte {
	pairs := gjson.GetBytes(line, "pairs")
	var kept []string
	for _, pair := range pairs.Array() {
		if pair.Get("other_trace_id").Str != otherTraceID {
			kept = append(kept, pair.Raw)
		}
	}
	list := "[" + strings.Join(kept, ",") + "]"
	return slices.Concat(line[:pairs.Index], []byte(list), line[pairs.Index+len(pairs.Raw):])
}
