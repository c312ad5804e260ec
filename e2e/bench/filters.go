package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// search is a page to ask for: some conditions, from some way down the list.
type search struct {
	conditions []int
	depth      int // percent
	sort       domain.Sort
}

var sorts = []domain.Sort{domain.ByReceived, domain.ByStarted, domain.ByDuration, domain.ByTokens}

// inEachSort gives the positions in a list that is newest first, in the order of each sort.
func inEachSort(newestFirst []*trace, summaries map[string]domain.Trace) map[domain.Sort][]int {
	listed := make([]domain.Trace, len(newestFirst))
	positions := make([]int, len(newestFirst))
	for position, t := range newestFirst {
		listed[position] = summaries[t.id]
		positions[position] = position
	}
	orders := map[domain.Sort][]int{}
	for _, sort := range sorts {
		orders[sort] = slices.SortedStableFunc(slices.Values(positions), func(a, b int) int {
			return sort.Compare(listed[a], listed[b])
		})
	}
	return orders
}

// searches pairs every two conditions that can go together, and takes each alone to deep pages and in each sort.
func searches(conditions []condition) (all []search) {
	for _, depth := range []int{0, 50, 99} {
		for _, sort := range sorts {
			all = append(all, search{nil, depth, sort})
			for i := range conditions {
				if sort == domain.ByReceived || depth == 0 {
					all = append(all, search{[]int{i}, depth, sort})
				}
			}
		}
	}
	for i, first := range conditions {
		for j, second := range conditions[:i] {
			if first.parameter != second.parameter || first.parameter == "score" {
				all = append(all, search{[]int{j, i}, 0, domain.ByReceived})
			}
		}
	}
	return all
}

// timeSearches times each search by name, having checked that it answers exactly as it should.
func (d *dataset) timeSearches() map[string]timings {
	summaries := d.summaries()
	conditions := d.conditions(summaries)
	listed := make([]*trace, len(d.newestFirst))
	kept := make([][]bool, len(conditions))
	for position, listing := range d.newestFirst {
		listed[position] = d.sent.byID[listing.id]
		for i, condition := range conditions {
			kept[i] = append(kept[i], condition.keeps(listed[position]))
		}
	}
	orders := inEachSort(listed, summaries)
	paths := map[string]string{}
	for _, s := range searches(conditions) {
		query := url.Values{}
		names := []string{}
		start := len(listed) * s.depth / 100
		for _, i := range s.conditions {
			query.Add(conditions[i].parameter, conditions[i].value)
			names = append(names, "`"+conditions[i].name+"`")
		}
		name := cmp.Or(strings.Join(names, " and "), "no filter")
		order := orders[s.sort]
		if s.sort != domain.ByReceived {
			query.Set("sort", string(s.sort))
			name += ", by " + string(s.sort)
		}
		if s.depth > 0 {
			query.Set("before", listed[order[start-1]].id)
			name += fmt.Sprintf(", %d%% deep", s.depth)
		}
		var want []*trace
		for _, position := range order[start:] {
			if len(want) == pageSize {
				break
			}
			if !slices.ContainsFunc(s.conditions, func(i int) bool { return !kept[i][position] }) {
				want = append(want, listed[position])
			}
		}
		paths[name] = "/api/traces?" + query.Encode()
		got := d.sent.named(d.get(paths[name]))
		expect(slices.Equal(got, want), "%s gave %d traces that are not the %d expected, on %s", name, len(got),
			len(want), d.engine)
	}
	// Taking turns keeps one stall of the machine from landing on a single search, and its pages from staying cached.
	took := map[string]timings{}
	for range d.repeats {
		for name, path := range paths {
			took[name] = append(took[name], timed(func() { d.get(path) }))
		}
	}
	return took
}

func measureFilters(b *bench) {
	const limit, shown = 20 * time.Millisecond, 8
	for _, engine := range b.engines {
		timeAt := func(spans int) map[string]timings {
			return once(b, func() map[string]timings {
				d := b.scored(engine, spans)
				log.Printf("filtering %s spans on %s", show(spans), engine)
				return d.timeSearches()
			}, "searches", engine, spans)
		}
		small := timeAt(b.smallest())
		large := timeAt(b.largest())
		growth := func(name string) times { return ratio(large[name].p95(), small[name].p95()) }
		slowest := slices.SortedFunc(maps.Keys(large), func(a, b string) int {
			return cmp.Compare(large[b].p95(), large[a].p95())
		})
		grown := slices.SortedFunc(maps.Keys(large), func(a, b string) int { return cmp.Compare(growth(b), growth(a)) })
		tooSlow, doubled, mediansDoubled := 0, 0, 0
		for name, took := range large {
			if took.p95() >= limit {
				tooSlow++
			}
			if growth(name) >= 2 {
				doubled++
			}
			if ratio(took.median(), small[name].median()) >= 2 {
				mediansDoubled++
			}
		}
		table := func(title string, names []string) {
			var rows [][]any
			for _, name := range names[:shown] {
				rows = append(rows,
					[]any{name, small[name], large[name], ratio(large[name].median(), small[name].median()), growth(name)})
			}
			b.table(
				[]string{
					title,
					show(b.smallest()) + " spans",
					show(b.largest()) + " spans",
					"Growth of the median",
					"Growth of p95",
				},
				rows,
			)
		}
		b.heading("Filters on " + string(engine))
		b.text(
			"%s searches, timed %d times each: every filter, every pair, sorts and deep pages, with common, rare and absent values. "+
				"The middle one's p95 is %s; %d take 20 ms or more. At the larger size the p95 of %d doubles, and the median of %d.",
			show(len(large)),
			b.repeats,
			show(large[slowest[len(slowest)/2]].p95()),
			tooSlow,
			doubled,
			mediansDoubled,
		)
		table("Slowest", slowest)
		if engine == testkit.SQLite {
			b.target("Slowest filter, pair or deep page at "+show(b.largest())+" spans", "p95 under 20 ms",
				large[slowest[0]].p95(), tooSlow == 0)
		}
		if b.smallest() == b.largest() {
			continue
		}
		table("Most growth", grown)
		if engine == testkit.SQLite {
			b.target("Most growth in the p95 of one of those from "+show(b.smallest())+" spans", "under 2x",
				growth(grown[0]), doubled == 0)
		}
	}
}
