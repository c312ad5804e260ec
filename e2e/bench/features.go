package main

import (
	"bytes"
	"errors"

	"divergent/internal/testkit"
)

func measureFeatures(b *bench) {
	for _, engine := range b.engines {
		for _, spans := range b.sizes {
			t := b.team(b.scored(engine, spans))
			rows, failures := t.timeActions()
			b.heading("Features on " + string(engine) + ", at " + show(spans) + " spans")
			b.text("There are %s people, %s projects and %s notes. The largest queue has up to 90,000 traces.",
				show(t.oneFor(500)), show(t.oneFor(5000)), show(t.oneFor(25)))
			b.table([]string{"Task", "Page", "REST", "CLI", "MCP"}, rows)
			check(failures)
		}
	}
}

// timeActions goes on past one that fails, so that the others still get their figures.
func (t *team) timeActions() (rows [][]any, failures error) {
	lead := t.signIn(t.key)
	var actions []action
	for _, reading := range t.readings() {
		actions = append(actions, t.toRead(reading, lead))
	}
	for _, action := range append(actions, t.writes()...) {
		row := []any{action.name}
		for _, do := range action.ways {
			var took timings
			failures = errors.Join(failures, attempt(func() { took = t.timeAction(action, do) }))
			row = append(row, took)
		}
		rows = append(rows, row)
	}
	return rows, failures
}

func (t *team) timeAction(a action, do func() []byte) (took timings) {
	if do == nil {
		return nil
	}
	// There are nearly a hundred of these, so each gets less time than other work.
	for range turnsWithin(t.repeats, t.patience/8) {
		reply := record(&took, do)
		expect(bytes.Contains(reply, []byte(a.shows)), "%s came without %q: %.300s", a.name, a.shows, reply)
	}
	return took
}

func measureStart(b *bench) {
	var version, first, ready timings
	var idle byteSize
	for range min(b.repeats, 5) {
		s := b.serve(testkit.SQLite)
		ready = append(ready, s.startedIn)
		idle, _ = s.memory()
		for range 5 {
			record(&version, func() []byte { return s.cli("--version") })
			record(&first, func() []byte { return s.cli("whoami") })
		}
		s.stop()
	}
	b.heading("Starting")
	b.table([]string{"`div --version`", "`div whoami`", "`div serve` answers", "Idle memory"},
		[][]any{{version, first, ready, idle}})
	b.target("Idle memory", "under 50 MB", idle, idle < 50*megabyte)
}
