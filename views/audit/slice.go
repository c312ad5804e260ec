package audit

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"divergent/internal/domain"
	"divergent/views/filters"
)

var (
	// startedFields go by when traces happened, as the trends do. Imported traces were all received at once.
	startedFields = []filters.Field{
		{Name: "started_since", Label: "Started since", Source: "time", Example: "any time"},
		{Name: "started_until", Label: "Started until", Source: "time", Example: "now"},
	}
	// changedFields are the history's, where since and until go by its events' own times.
	changedFields = []filters.Field{
		{Name: "since", Label: "Changed since", Source: "time", Example: "any time"},
		{Name: "until", Label: "Changed until", Source: "time", Example: "now"},
	}
	sourceFields = []filters.Field{
		{Name: "model", Label: "Model", Source: "model", Example: "any"},
		{Name: "environment", Label: "Environment", Source: "environment", Example: "any"},
		{Name: "service", Label: "Service", Source: "service", Example: "any"},
	}
	sliceFields = slices.Concat(startedFields, sourceFields)

	// receivedLabels tell since and until from the times that are in view.
	receivedLabels = map[string]string{"since": "Received since", "until": "Received until"}
)

// fieldsInView always show. The other filters are one click away.
func (f Frame) fieldsInView() []filters.Field {
	if f.Tab == historyTab {
		return slices.Concat(changedFields, sourceFields)
	}
	return sliceFields
}

func hasName(name string) func(filters.Field) bool {
	return func(field filters.Field) bool { return field.Name == name }
}

func (f Frame) moreFields() []filters.Field {
	fields := []filters.Field{{Name: "q", Label: "Has the words", Source: "none"}}
	for _, field := range filters.Single() {
		if field.Name == "name" { // which here is the score's
			field.Name = "trace_name"
		}
		field.Label = cmp.Or(receivedLabels[field.Name], field.Label)
		if !slices.ContainsFunc(f.fieldsInView(), hasName(field.Name)) {
			fields = append(fields, field)
		}
	}
	return append(fields, filters.Field{Name: "score_by", Label: "That score is by", Source: "scorer", Example: "anyone"})
}

// withoutFields is the part of the slice that its form has no field for, and must hand on as it is.
func (f Frame) withoutFields() url.Values {
	rest := domain.EncodeQuery(f.Query)
	for _, field := range slices.Concat(f.fieldsInView(), f.moreFields(), filters.Repeated()) {
		rest.Del(field.Name)
	}
	for _, name := range []string{"name", "queue", "errors", "disputed"} {
		rest.Del(name)
	}
	return rest
}

// sliceChip is a filter in force whose field isn't in view, with the address of the tab without it.
type sliceChip struct{ label, value, without string }

func (f Frame) chips(ctx context.Context) (chips []sliceChip) {
	whole := f.Query.Filter()
	for _, chip := range filters.Chips(ctx, whole, "") {
		name := nameThatDiffers(whole, chip.Without)
		if name == "queue" || slices.ContainsFunc(f.fieldsInView(), hasName(name)) {
			continue
		}
		rest := f
		rest.Query.AuditScope = chip.Without.Scope(f.Query.Name)
		rest.Query.DataType = f.Query.DataType
		chips = append(chips, sliceChip{cmp.Or(receivedLabels[name], chip.Label), chip.Value, rest.url(f.Tab)})
	}
	return chips
}

// nameThatDiffers is the parameter of which a filter has lost a value.
func nameThatDiffers(whole, without domain.Filter) string {
	rest := domain.EncodeQuery(without)
	for name, values := range domain.EncodeQuery(whole) {
		if len(rest[name]) < len(values) {
			return name
		}
	}
	return ""
}
