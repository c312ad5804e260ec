package api_test

import (
	"strings"
	"testing"

	. "divergent/internal/testkit/apitest"
)

func TestNoRouteBreaksOnOddText(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		for _, odd := range []string{"%00", "a%FFb", "%27%22%3F", "ABC%C3%A9DEF"} {
			for _, e := range examples {
				for name := range s.ids {
					if strings.Contains(e.request, name) && e.route != "list_scores" {
						changed := e
						changed.request = strings.ReplaceAll(e.request, name, odd)
						if reply := s.try(w.Lead, changed); reply.Status != 404 && reply.Status != 422 {
							t.Errorf("%s: %d %s", changed.request, reply.Status, reply.Body)
						}
					}
				}
			}
			for _, e := range examples {
				for _, parameter := range queryParameters(w, e.route) {
					changed := e
					changed.request, _, _ = strings.Cut(e.request, "?")
					changed.request += "?" + parameter + "=" + odd
					if parameter != "name" && strings.Contains(e.request, "name=") {
						changed.request += "&name=verdict"
					}
					if reply := s.try(w.Lead, changed); reply.Status >= 500 {
						t.Errorf("%s: %d %s", changed.request, reply.Status, reply.Body)
					}
				}
			}
		}
	})
}
