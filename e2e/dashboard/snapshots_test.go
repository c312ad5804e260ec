package dashboard_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestASnapshotFreezesWhatTheFiltersOnScreenKeep(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	sendReleases(t, m)
	b := m.leadTab()
	const makeIt = `button:text-is("Make a snapshot")`
	typeVersion := func(version string) {
		b.click("text=More filters")
		b.fill("#slice [name=version]", version)
	}

	b.open("/audit/snapshots")
	typeVersion("v2")
	b.click(`a:text-is("the traces that match the filters above")`)
	b.at("/traces.version=v2")
	b.counts(rows, 12)

	b.expectStatus("422")
	b.open("/audit/snapshots")
	b.fill("#slice [name=model]", "nonesuch")
	b.fill("[name=snapshot_name]", "Second release")
	b.click(makeIt)
	b.sees(".problem", "no trace")
	b.holds("#slice [name=model]", "nonesuch")

	b.fill("#slice [name=model]", "")
	typeVersion("v2")
	b.click(makeIt)
	b.sees("tbody tr", "Second release", "Version v2")
	b.at("version=v2")

	typeVersion("") // which the address still has
	b.fill("[name=snapshot_name]", "Everything")
	b.click(makeIt)
	b.sees(`tbody tr:has-text("Everything")`, "All traces")

	made := testkit.Must(m.lead.Snapshots(t.Context()))(t).Snapshots
	testkit.Equal(t, "what was frozen", []any{made[0].Items, made[0].Filter, made[1].Items, made[1].Filter},
		[]any{24, domain.Filter{}, 12, domain.Filter{Version: "v2"}})
}
