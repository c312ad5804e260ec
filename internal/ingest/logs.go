package ingest

import (
	"github.com/cespare/xxhash/v2"

	"divergent/internal/domain"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
)

// Log is a GenAI event that was sent as a log record, ready to write.
type Log struct {
	Trace       otlp.TraceID
	Span        rollup.SpanID
	Fingerprint int64 // the same when a request is sent again
	Block       []byte
}

// ReadLogs checks and cleans a whole log request. An error means that none of it should be stored.
func ReadLogs(request []byte, refused Refusals) (logs []Log, err error) {
	// A conversation may hold the same message twice, with the same timestamp. Both count.
	occurrences := map[uint64]uint64{}
	records := signal{otlp.LogIDs, otlp.CleanLog, ReasonNotGenAI}
	err = records.eachRecord(request, refused, func(trace otlp.TraceID, record block.Record) {
		name := otlp.DecodeLog(record.Data).Name
		if !genai.IsEvent(name) && !domain.IsException(name) && name != otlp.UploadEvent {
			refused[ReasonNotGenAI]++
			return
		}
		hash := xxhash.Sum64(record.Data)
		occurrences[hash]++
		record.Origin = &otlp.Origin{} // the span has its own
		logs = append(logs,
			Log{trace, rollup.IDOf(record.Span), int64(hash + occurrences[hash]), block.Encode([]block.Record{record})})
	})
	return logs, err
}
