package audit_test

import (
	"testing"

	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// sidesOn reads Before and After from a page of Compare.
func (v visitor) sidesOn(query string) (sides []string) {
	for node := range v.open(inProject + "/audit/compare?" + query).Descendants() {
		if attribute(node, "list") == "side-values" {
			sides = append(sides, attribute(node, "value"))
		}
	}
	return sides
}

func TestCompareOpensOnTheLatestVersionsWhicheverCameLast(t *testing.T) {
	t.Parallel()
	for _, arrivals := range [][]string{{"1.8", "1.9", "1.10"}, {"1.10", "1.9", "1.8"}} {
		w := NewWorld(t, SQLite)
		r := &releases{World: w}
		for _, version := range arrivals {
			r.run(version, w.Lead, "stars", 1, 2, 3, 4)
		}
		r.run("1.8", w.Lead, "stars", 4, 2, 3, 4)
		v := visitor{World: w, cookie: w.SignIn(t, w.Lead.Secret)}
		Equal(t, "the sides", v.sidesOn("name=stars"), []string{"1.9", "1.10"})
	}
}
