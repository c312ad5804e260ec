package domain

// OtherText is text in an attribute or an event that no known convention explains.
type OtherText struct {
	SpanID    string `json:"span_id"`
	SpanName  string `json:"span_name"`
	Key       string `json:"key" doc:"The attribute's key, after the event's name if it is an event's."`
	Text      string `json:"text"`
	Truncated bool   `json:"truncated,omitzero" doc:"Set if the text is cut short. The span has all of it."`
}
