package otlp

import (
	"cmp"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protowire"
)

// The fields of a metric that can hold its data points, by number and by their names in JSON.
var (
	metricKinds     = []protowire.Number{5, 7, 9, 10, 11}
	metricKindNames = []string{"gauge", "sum", "histogram", "exponentialHistogram", "summary"}
)

// CountDataPoints counts what a metrics request holds.
func CountDataPoints(request []byte) (points int, err error) {
	const dataPoints = 1
	var inMetrics error
	err = Each(request, func(_ *Origin, metric []byte) {
		for _, kind := range metricKinds {
			fields := readFields(lastField(metric, kind))
			for fields.next() {
				if fields.number == dataPoints {
					points++
				}
			}
			inMetrics = cmp.Or(inMetrics, fields.err)
		}
	})
	return points, errors.Join(err, inMetrics)
}

// MetricsFromJSON gives a metrics request with as many data points as the JSON has. They are empty: none is kept.
func MetricsFromJSON(request []byte) ([]byte, error) {
	if !jsontext.Value(request).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) {
		return nil, errors.New("the body is not JSON")
	}
	var points []byte
	eachIn := func(parent gjson.Result, list string, visit func(gjson.Result)) {
		parent.Get(list).ForEach(func(_, member gjson.Result) bool {
			visit(member)
			return true
		})
	}
	eachIn(gjson.Parse(asString(request)), "resourceMetrics", func(resource gjson.Result) {
		eachIn(resource, "scopeMetrics", func(scope gjson.Result) {
			eachIn(scope, "metrics", func(metric gjson.Result) {
				for _, kind := range metricKindNames {
					eachIn(metric, kind+".dataPoints", func(gjson.Result) { points = appendBytesField(points, 1, nil) })
				}
			})
		})
	})
	metric := appendBytesField(nil, metricKinds[0], points)
	scope := appendBytesField(nil, 2, metric)
	resource := appendBytesField(nil, 2, scope)
	return appendBytesField(nil, 1, resource), nil
}
