package scores_test

import (
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestACriterionHasATitleAndADirection(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const put = "PUT /api/criteria/rude"
		plain := w.Call(w.Lead, put, `{"data_type":"boolean"}`)
		Contains(t, string(plain.Body), `"title":null`, `"higher_is_better":true`)
		w.Call(w.Lead, put, `{"data_type":"boolean","title":"失礼ですか？","higher_is_better":false}`)
		Contains(t, string(w.Call(w.Lead, "GET /api/criteria", "").Body), `"title":"失礼ですか？"`, `"higher_is_better":false`)
		tooLong := `{"data_type":"boolean","title":"` + strings.Repeat("é", 201) + `"}`
		Refused(t, w.Call(w.Lead, put, tooLong), 422, domain.InvalidRequest, "title")
	})
}
