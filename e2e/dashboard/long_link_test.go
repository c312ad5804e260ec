package dashboard_test

import (
	"net/url"
	"strings"
	"testing"

	"divergent/internal/testkit"
)

// Such a link is too long for a header, so each step takes another way.
func TestALongSearchSurvivesSigningIn(t *testing.T) {
	m := newTeam(t)
	search := strings.Repeat("配送", 300)
	m.send(testkit.Chat(1, search, "found"))
	b := newTab(t, m.URL)
	b.expectStatus("401")
	b.open("/traces?q=" + url.QueryEscape(search))
	b.signIn(m.LeadKey)
	b.holds(`input[name="q"]`, search)
	b.counts(rows, 1)
}
