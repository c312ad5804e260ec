package dashboard_test

import (
	"testing"
)

func TestOneClickSwapsTheSidesThatAreOnScreen(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	sendReleases(t, m)
	b := m.leadTab()
	b.open("/audit/compare")
	b.sees("#verdict", "v2 is worse than v1")
	b.click(`button:text-is("Swap")`)
	b.sees("#verdict", "v1 is better than v2", "+58.3 points")

	b.fill(".sides [name=b]", "v3")
	b.click(`button:text-is("Swap")`)
	b.at("a=v3&b=v2")
}
