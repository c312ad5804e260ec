package layout

import (
	"maps"
	"net/url"
	"slices"

	"divergent/internal/domain"
)

// URL joins a path, a query and more names and values, leaving out the empty ones.
func URL(path string, query url.Values, more ...string) string {
	all := url.Values{}
	maps.Copy(all, query)
	for pair := range slices.Chunk(more, 2) {
		all.Del(pair[0])
		if pair[1] != "" {
			all.Set(pair[0], pair[1])
		}
	}
	if len(all) == 0 {
		return path
	}
	return path + "?" + all.Encode()
}

// TracesURL is the list under a filter.
func TracesURL(filter domain.Filter) string { return URL("/traces", domain.EncodeQuery(filter)) }

// TraceURL is a trace, or one of its spans. The filter travels with it, for previous and next.
func TraceURL(traceID, spanID string, filter domain.Filter) string {
	return URL("/traces/"+traceID, domain.EncodeQuery(filter), "span", spanID)
}

func TargetURL(traceID string, spanID *string) string {
	return TraceURL(traceID, domain.OrZero(spanID), domain.Filter{})
}

// QueueURL is a queue's page, or something under it.
func QueueURL(queueID, rest string) string { return "/queues/" + url.PathEscape(queueID) + rest }

// QueueItemsURL is a queue's page, at one page of its items in one state.
func QueueItemsURL(queueID, state, after string) string {
	return URL(QueueURL(queueID, ""), nil, "state", state, "after", after)
}

func ItemURL(queueID, itemID, action string) string {
	return QueueURL(queueID, "/items/"+itemID+"/"+action)
}

// SessionURL is a session, at one of its turns or else at its start.
func SessionURL(id, traceID string) string { return URL("/sessions", nil, "id", id, "turn", traceID) }

func HistoryURL(traceID, name, author string) string {
	return URL("/audit/history", nil, "trace", traceID, "name", name, "author", author)
}

// TracesURLWith is the list under a filter with some of its parts changed.
func TracesURLWith(filter domain.Filter, changes ...string) string {
	return URL("/traces", domain.EncodeQuery(filter), changes...)
}

func TracesURLOnly(name, value string) string { return URL("/traces", url.Values{name: {value}}) }
