package audit_test

import (
	"fmt"
	"testing"

	"divergent/internal/domain"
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

func (r *releases) choices(query string) map[string][]string {
	r.T.Helper()
	return DataOf[domain.CompareChoices](r.T, r.Call(r.Lead, "GET /api/audit/compare/choices?"+query, "")).By
}

// runMany is run for more traces than are worth scoring one by one.
func (r *releases) runMany(version, name string, count int) {
	var spans []Span
	var scores []map[string]any
	for range count {
		r.sent++
		span := Chat(r.sent, fmt.Sprint("question ", r.sent), "answer")
		span.Resource = Attributes{"service.version": version}
		spans = append(spans, span)
		scores = append(scores, map[string]any{"trace_id": TraceID(r.sent), "name": name, "value": 3})
	}
	r.SendSpans(spans...)
	reply := r.Call(r.Lead, "PUT /api/scores", AsJSON(map[string]any{"scores": scores}))
	Equal(r.T, "the status of scoring", reply.Status, 200)
}

func TestComparesChoicesComeFromTheTracesWithTheScore(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		r := &releases{World: w}
		r.run("1.9", w.Lead, "stars", 1, 2, 3, 4)
		r.run("1.10", w.Lead, "stars", 1, 3, 4)
		r.runMany("7.0", "other", 400)
		r.runMany("8.0", "other", 400)
		r.runMany("8.0", "other", 400)

		older := r.choices("name=stars")
		Equal(t, "versions of the older score", older["version"], []string{"1.9", "1.10"})
		Equal(t, "its topics", older["attr:topic"], []string{"1", "0"})
		Equal(t, "under a filter", r.choices("name=stars&version=1.9"), map[string][]string{"attr:topic": {"1", "0"}})
		Equal(t, "behind a large release", r.choices("name=other")["version"], []string{"8.0", "7.0"})
		Equal(t, "for no score", len(r.choices("name=unused")), 0)
		v := visitor{World: w, cookie: w.SignIn(t, w.Lead.Secret)}
		Equal(t, "the sides", v.sidesOn("name=stars"), []string{"1.9", "1.10"})
	})
}

func TestASessionsOpeningTurnGivesChoicesToo(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for i, agent := range []string{"new", "old"} {
			opening := turnOf(agent, uint64(2*i+1))
			opening.Attributes["agent"] = agent
			w.SendSpans(opening, turnOf(agent, uint64(2*i+2)))
			score := domain.SessionJudgement{Session: agent, Name: "reward", Value: domain.Number(1)}
			Must(w.Lead.SetSessionScore(ctx, score))(t)
		}
		r := &releases{World: w}
		Equal(t, "the agents", r.choices("name=reward")["attr:agent"], []string{"new", "old"})
		v := visitor{World: w, cookie: w.SignIn(t, w.Lead.Secret)}
		Contains(t, textOf(v.open(inProject+"/audit/compare?name=reward")), "can be compared by:agent")
	})
}

func TestASideSaysHowItsCountsDiffer(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	r := &releases{World: w}
	r.run("v1", w.Lead, "stars", 1, 3, 4, 2, 3)
	r.run("v1", w.Lead, "stars", 1, 2)
	r.run("v2", w.Lead, "stars", 1, 4, 5, 4)
	v := visitor{World: w, cookie: w.SignIn(t, w.Lead.Secret)}
	Contains(t, textOf(v.open(inProject+"/audit/compare?name=stars")),
		"The mean of 3 inputs. Their 4 items include repeats, which are averaged first. "+
			"Of 5 scored traces, only those count whose input has a final label on each side.",
		"The mean of 3 inputs. See the 3 scored traces.")
}
