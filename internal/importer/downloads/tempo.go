package downloads

import (
	"divergent/internal/client"
	"divergent/internal/ingest/otlp"
)

// tempo reads what Tempo's API returns and Grafana downloads: OTLP in an envelope of its own. An item is a resource.
var tempo = tool{
	name:  "Tempo",
	lists: []string{"batches", "trace", "resourceSpans"},
	isItem: func(resource object) bool {
		return resource.mentions("scopeSpans") || resource.mentions("instrumentationLibrarySpans")
	},
	isFile: func(envelope object) bool { return envelope.mentions("batches") || envelope.mentions("trace") },
	newReader: func(out *output) func(item) error {
		return func(resource item) error {
			request, err := otlp.TracesFromJSON([]byte(`{"resourceSpans":[` + resource.raw + `]}`))
			if err == nil {
				out.sink.Request(out.at, client.Traces, request)
			}
			return err
		}
	},
}
