package dashboard_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// Only its question is named as the importer would guess. Row 4 has a date that is none.
const spreadsheet = "\ufeffQuestion;What we said;Team;When;Ada thinks;Why\r\n" +
	"Is the pool open?;Until nine.;front desk;2026-03-01;4,5;Short\r\n" +
	"Can I bring a <b>dog</b>?;No.;front desk;2026-03-02;2;Curt\r\n" +
	"Is there parking?;Yes.;garage;sometime;3;\r\n"

func (b *tab) chooseFile(name, content string) {
	b.t.Helper()
	file := playwright.InputFile{Name: name, MimeType: "application/octet-stream", Buffer: []byte(content)}
	b.check(b.field("[data-import-file]").SetInputFiles([]playwright.InputFile{file}))
	b.sees("#import h1", name)
}

func column(name string) string { return `[data-column="` + name + `"] ` }

func (b *tab) pick(selector, label string) {
	b.t.Helper()
	b.check(b.field(selector).Focus())
	testkit.Must(b.Locator(selector).SelectOption(playwright.SelectOptionValues{Labels: &[]string{label}}))(b.t)
}

func (b *tab) mapSpreadsheet() {
	b.t.Helper()
	b.pick(column("What we said")+"[name=use]", "Output")
	b.pick(column("When")+"[name=use]", "Time")
	b.pick(column("Ada thinks")+"[name=use]", "Label")
	b.fill(column("Ada thinks")+"[name=label_name]", "Answer Quality")
	b.fill(column("Ada thinks")+"[name=label_author]", "Ada")
	b.sees("#import-preview .score-chip", "Answer Quality", "4.5", "Ada")
}

func (m team) allTraces(filter domain.Filter) []domain.ListedTrace {
	return testkit.Must(m.lead.Traces(m.t.Context(), domain.TraceQuery{Filter: filter}))(m.t).Traces
}

func TestFromASpreadsheetToAQueue(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	b.sees("h1", "No traces yet")
	b.chooseFile("answers.csv", spreadsheet)
	b.at("/import$")
	b.sees("#import-preview", "Is the pool open?", "Can I bring a <b>dog</b>?")
	b.mapSpreadsheet()
	b.press("Enter") // in a name, where it must not import
	b.check(b.Locator(column("Team") + "[name=filter]").Check())
	b.click(column("Ada thinks") + "summary")
	b.pick(column("Ada thinks")+"[name=label_comment_column]", "Why")
	b.sees("#import-preview", "Until nine.", "1 Mar 2026", "Row 4:")
	testkit.Equal(t, "traces before confirming", len(m.allTraces(domain.Filter{})), 0)

	b.check(b.Locator("[data-start-import]").Dblclick())
	b.sees("#import-outcome", "Imported 2 traces and 2 scores", "1 left out", "Row 4:")
	testkit.Equal(t, "the front desk's", len(m.allTraces(domain.Filter{Attr: []string{"Team=front desk"}})), 2)
	var scores []string
	for _, s := range m.scores(domain.ScoreQuery{}) {
		scores = append(scores, fmt.Sprint(s.Name, " ", s.Value, " ", s.Author.Name, " ", s.Author.Kind, " ", *s.Comment))
	}
	slices.Sort(scores)
	testkit.Equal(
		t,
		"scores",
		scores,
		[]string{"answer_quality 2 Ada person Curt", "answer_quality 4.5 Ada person Short"},
	)

	m.send(testkit.Chat(1, "From the app", "Not imported"))
	b.click("text=Open the traces")
	b.counts("tr[data-row]", 2)
	testkit.Must(b.GoBack())(t)
	b.sees("#import-outcome", "Imported 2 traces", "Row 4:")
	b.click("text=Make a queue of them")
	b.holds("[name=title]", "answers.csv")
	b.click("[name=criteria][value=answer_quality]")
	b.click("text=Create queue")
	b.at("/queues/queue_")
	testkit.Equal(t, "items", testkit.Must(m.lead.Queues(t.Context()))(t).Queues[0].Counts.Items, 2)

	// With its bad row put right, the file is read as it was, and adds only that row.
	b.open("/traces")
	b.click(`a:text-is("Import")`)
	b.at("/import$")
	b.chooseFile("answers.csv", strings.Replace(spreadsheet, "sometime", "2026-03-03", 1))
	b.holds(column("Ada thinks")+"[name=label_author]", "Ada")
	b.click("[data-start-import]")
	b.sees("#import-outcome", "Imported 3 traces", "2 scores there already")
	testkit.Equal(t, "traces", len(m.allTraces(domain.Filter{})), 4)
	b.click("text=Open the traces")
	b.sees(".chips", "Imported from", "answers.csv")
	b.counts("tr[data-row]", 3)
}

func TestASheetsHistoryShowsAtTheTimesThatItGives(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	debugger := testkit.Must(b.Context().NewCDPSession(b.Page))(t)
	testkit.Must(debugger.Send("Emulation.setTimezoneOverride", map[string]any{"timezoneId": "Europe/Berlin"}))(t)
	b.reload()
	b.chooseFile("june.csv", "question,answer,date\nOpen?,Yes,2025-06-17 14:30\nWhere?,Here,2025-06-28 09:00\n")
	b.sees("#import-preview", "17 Jun 2025, 14:30")
	b.pick("[name=zone]", "UTC")
	b.sees("#import-preview", "17 Jun 2025, 16:30")
	b.pick("[name=zone]", "Europe/Berlin")
	b.sees("#import-preview", "17 Jun 2025, 14:30")
	b.click("[data-start-import]")
	b.click("text=Open the traces")
	b.sees(".activity", "2 traces", "first started")
	b.counts(`td.duration:has-text("ms")`, 0)
	b.click(".activity g >> nth=0")
	b.counts("tr[data-row]", 1)
	b.sees("tr[data-row]", "Open?")
	started := m.allTraces(domain.Filter{Q: "open"})[0].StartedAt
	testkit.Equal(t, "its start", started.UTC().Format("15:04"), "12:30")
}

func TestASheetWithoutAHeaderKeepsItsFirstRow(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	b.chooseFile("bare.csv", "Open?,Yes\nWhere?,Here\n")
	b.pick("[name=first_row]", "Is a record")
	b.pick(column("column 1")+"[name=use]", "Input")
	b.sees("#import-preview", "Open?", "Where?")
	b.click("[data-start-import]")
	b.sees("#import-outcome", "Imported 2 traces")
}

func TestAnImportSurvivesALostConnectionAndTheWrongFile(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	b.expectOutage()
	b.chooseFile("photo.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
	b.sees("#import-preview", "Nothing can be imported")
	b.counts("[data-start-import]:disabled", 1)
	testkit.Must(b.GoBack())(t)
	b.sees("h1", "No traces yet")

	b.evaluate(`() => {
		const turns = ["Hello", "Hi", "Bye", "See you"].map((content, i) => ({role: i % 2 ? "assistant" : "user", content}));
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([JSON.stringify({messages: turns})], "chats.jsonl"));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
	}`)
	b.sees("#import-preview", "Hello", "See you")
	b.check(b.Context().SetOffline(true))
	b.check(b.field("[data-start-import]").Focus())
	b.press("Enter")
	b.sees("#import-form .problem", "The connection was lost")
	b.check(b.Context().SetOffline(false))
	b.press("Enter")
	b.sees("#import-outcome", "Imported 2 traces and 1 session")
	b.press("Tab", "Enter")
	b.at("/sessions")
	b.counts("tr[data-row]", 1)
}

func TestAnUploadThatBreaksOffStoresNoHalfRow(t *testing.T) {
	m := newTeam(t)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file := testkit.Must(form.CreateFormFile("file", "large.csv"))(t)
	fmt.Fprintln(file, "id,question,answer")
	const rows = 30
	for id := range rows { // more than any other form may hold
		fmt.Fprintf(file, "%d,Question %d,%s The end.\n", id, id, strings.Repeat("word ", 20_000))
	}
	testkit.Check(t, form.Close())
	cookie := m.SignIn(t, m.LeadKey)
	post := func(body []byte) string {
		headers := []string{"Cookie", cookie, "Content-Type", form.FormDataContentType()}
		return string(testkit.Must(m.Try(http.MethodPost, "/import", "", body, headers...))(t).Body)
	}
	testkit.Contains(t, post(body.Bytes()[:body.Len()-50_000]), "cut off")
	testkit.Contains(t, post(body.Bytes()), "Imported 30 traces")
	traces := m.allTraces(domain.Filter{})
	testkit.Equal(t, "traces", len(traces), rows)
	last := testkit.Must(m.lead.Conversation(t.Context(), traces[0].ID))(t)
	testkit.Contains(t, fmt.Sprintf("%s", last.Output), "The end.")
}
