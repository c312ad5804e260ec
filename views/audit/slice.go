package audit

import (
	"context"
	"net/url"
	"slices"

	"divergent/internal/domain"
	"divergent/views/filters"
)

// sliceFields are always in view. The other filters are one click away.
var sliceFields = []filters.Field{
	{Name: "since", Label: "Since", Source: "time", Example: "any time"},
	{Name: "until", Label: "Until", Source: "time", Example: "now"},
	{Name: "model", Label: "Model", Source: "model", Example: "any"},
	{Name: "environment", Label: "Environment", Source: "environment", Example: "any"},
	{Name: "service", Label: "Service", Source: "service", Example: "any"},
}

func hasName(name string) func(filters.Field) bool {
	return func(field filters.Field) bool { return field.Name == name }
}

func moreSliceFields() []filters.Field {
	fields := []filters.Field{{Name: "q", Label: "Has the words", Source: "none"}}
	for _, field := range filters.Single() {
		if field.Name == "name" { // which here is the score's
			field.Name = "trace_name"
		}
		if !slices.ContainsFunc(sliceFields, hasName(field.Name)) {
			fields = append(fields, field)
		}
	}
	return append(fields, filters.Field{Name: "score_by", Label: "That score is by", Source: "scorer", Example: "anyone"})
}

// withoutFields is the part of the slice that its form has no field for, and must hand on as it is.
func (f Frame) withoutFields() url.Values {
	rest := domain.EncodeQuery(f.Query)
	for _, field := range slices.Concat(sliceFields, moreSliceFields(), filters.Repeated()) {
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
	inView := url.Values{"queue": {whole.Queue}}
	for _, field := range sliceFields {
		inView[field.Name] = domain.EncodeQuery(whole)[field.Name]
	}
	isInView := func(without domain.Filter) bool {
		for name := range inView {
			if domain.EncodeQuery(without).Get(name) != inView.Get(name) {
				return true
			}
		}
		return false
	}
	for _, chip := range filters.Chips(ctx, whole, "") {
		if isInView(chip.Without) {
			continue
		}
		rest := f
		rest.Query.AuditScope = chip.Without.Scope(f.Query.Name)
		rest.Query.DataType = f.Query.DataType
		chips = append(chips, sliceChip{chip.Label, chip.Value, rest.url(f.Tab)})
	}
	return chips
}
