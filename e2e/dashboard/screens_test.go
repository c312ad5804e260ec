package dashboard_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/testkit/browser"
	"divergent/web"
)

// pageRoutes lists the dashboard's GET routes, with their parameters filled in.
func pageRoutes(parameters map[string]string) (paths []string) {
	for _, path := range web.Pages() {
		for name, value := range parameters {
			path = strings.ReplaceAll(path, name, value)
		}
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths
}

// screen is a page, and what to do there before looking at it.
type screen struct {
	path  string
	click string
	shows string
}

func sampleScreens(m team) []screen {
	ctx := m.t.Context()
	testkit.Must(m.lead.LoadSample(ctx))(m.t)
	queue := "/queues/" + testkit.Must(m.lead.Queues(ctx))(m.t).Queues[0].ID
	failed := testkit.Must(m.lead.Traces(ctx, domain.TraceQuery{Filter: domain.Filter{Errors: true}}))(m.t).Traces[0]
	trace := "/traces/" + failed.ID
	noted := testkit.Must(m.lead.Notes(ctx, domain.NoteQuery{}))(m.t).Notes[0]
	testkit.Must(m.lead.CreateProject(ctx, domain.NewProject{Name: "Support bot"}))(m.t)
	login := testkit.Must(m.lead.StartLogin(ctx, domain.LoginRequest{Computer: "laptop"}))(m.t)
	return []screen{
		{path: "/traces", shows: ".activity svg"},
		{"/traces?errors=true", `summary:has-text("Filter")`, ".filter-fields"},
		{"/traces", "#selection button", "#dialog .outcome b"},
		{path: "/traces?q=nothingmatches"},
		{trace, ".step summary", ".step[open]"},
		{trace, ".tree-row:last-child", ".span-head"},
		{trace, score("sample.correct") + "[value=true]", score("sample.correct") + ".saved"},
		{trace, `[aria-label="Delete this trace"]`, "dialog[open]"},
		{path: "/sessions"},
		{path: "/sessions?id=" + *failed.SessionID},
		{
			path: "/queues",
		},
		{path: queue},
		{queue + "/edit", "[name=rule]", ".panel.revealed"},
		{queue + "/review", "#show-spans", "#tree"},
		{
			path: "/audit?name=sample.correct",
		},
		{"/audit?name=sample.helpfulness", "text=Confusion matrices", "details[open]"},
		{path: "/audit/compare?name=sample.correct"},
		{path: "/audit/disputes"},
		{path: "/audit/reviewers"},
		{path: "/audit/modes"},
		{"/audit/modes", "#mode-counts th a", "#mode"},
		{path: "/traces/" + noted.TraceID, shows: ".note .quote"},
		{path: "/audit/history"},
		{path: "/home"},
		{"/audit/items?name=sample.correct&by=people", `button:has-text("Add to a queue")`, "dialog[open]"},
		{"/audit/snapshots", "text=More filters", "details[open]"},
		{
			path: "/settings/keys",
		},
		{path: "/settings/criteria?edit=sample.tone"},
		{path: "/settings/connect"},
		{path: "/settings/tools"},
		{path: "/signin"},
		{path: "/join/token"},
		{path: domain.InvitePath(testkit.Must(m.lead.CreateInvite(ctx, domain.NewInvite{}))(m.t).Token)},
		{path: domain.LinkPath(testkit.Must(m.lead.CreateLink(ctx, m.reviewer("Reviewer A").ID))(m.t).Token)},
		{path: "/account"},
		{path: "/settings/projects"},
		{tracePath(404), ".projects summary", ".projects .popover"}, // where it covers no other control
		{"/settings/keys", "text=Invite a reviewer", "dialog[open]"},
		{"/settings/keys", `[aria-label="Revoke Reviewer A"]`, "dialog[open]"},
		{path: "/cli"},
		{path: domain.LoginPath(login.Code)},
		{path: "/nowhere"},
	}
}

func (b *tab) show(s screen) {
	b.t.Helper()
	b.open(s.path)
	if s.click != "" {
		b.click(s.click)
	}
	if s.shows != "" {
		b.check(b.Locator(s.shows).First().WaitFor())
	}
}

func TestEveryScreenIsAccessibleAndFits(t *testing.T) {
	t.Parallel()
	for name, look := range map[string]struct {
		scheme *playwright.ColorScheme
		width  int
	}{"light": {playwright.ColorSchemeLight, 1440}, "dark": {playwright.ColorSchemeDark, 2560}, "phone": {playwright.ColorSchemeLight, 390}} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			axe := string(testkit.Must(os.ReadFile(testkit.Must(browser.Tool("node_modules/axe-core/axe.min.js"))(t)))(t))
			b := m.leadTab()
			b.expectStatus("404")
			b.check(b.AddInitScript(playwright.Script{Content: &axe}))
			b.check(b.EmulateMedia(playwright.PageEmulateMediaOptions{ColorScheme: look.scheme}))
			b.check(b.SetViewportSize(look.width, 900))
			examine := func(what string) {
				b.evaluate(`scrollTo(0, 0)`) // or a control that has slid under the top bar counts as crowded
				// preload would have axe fetch the style sheets again, which it needs only for rules on orientation.
				found := b.evaluate(
					`async () => (await axe.run({preload: false, resultTypes: ["violations"], rules: {"target-size": {enabled: true}}})).violations
					.map((rule) => rule.id + ": " + rule.nodes.slice(0, 3).map((node) => node.html.slice(0, 160) + " " + node.failureSummary).join("\n")).join("\n")`,
				)
				testkit.Equal(t, "what axe finds on "+what, found, "")
				testkit.Equal(t, "sideways scrolling on "+what,
					b.evaluate(`document.documentElement.scrollWidth > innerWidth`), any(false))
			}
			b.open("/traces")
			examine("the first-run page")
			b.evaluate(`document.querySelector("#help").showModal()`)
			examine("the help")
			for _, s := range sampleScreens(m) {
				b.show(s)
				examine(s.path + " " + s.click)
			}
			b.open("/import")
			examine("the import page")
			b.chooseFile("answers.csv", spreadsheet)
			b.mapSpreadsheet()
			examine("an import's columns")
			b.click("[data-start-import]")
			b.sees("#import-outcome", "Imported")
			examine("what came of an import")
		})
	}
}
