package notes_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func note(w *World, by Actor, trace uint64, text string, modes ...string) domain.Note {
	w.T.Helper()
	return Must(by.AddNote(ctx, TraceID(trace), domain.NewNote{Text: text, Modes: modes}))(w.T)
}

func reply(w *World, by Actor, to domain.Note, text string) domain.Note {
	w.T.Helper()
	return Must(by.AddNote(ctx, to.TraceID, domain.NewNote{Text: text, ReplyTo: to.ID}))(w.T)
}

func notesOn(w *World, by Actor, trace uint64) []domain.Note {
	w.T.Helper()
	return Must(by.TraceNotes(ctx, TraceID(trace), domain.Viewpoint{}))(w.T).Notes
}

func textsOnFirst(w *World, by Actor) (texts []string) {
	w.T.Helper()
	for _, note := range notesOn(w, by, 1) {
		texts = append(texts, note.Text)
	}
	return texts
}

func textsIn(page domain.NotePage) (texts []string) {
	for _, note := range page.Notes {
		texts = append(texts, note.Text)
	}
	return texts
}

func TestANoteComesBackAsItWasWritten(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "Can I return boots?", "Yes, **within 90 days**."))
		path := "/api/traces/" + TraceID(1) + "/notes"
		added := w.Call(w.Lead, "POST "+path, `{"text":" No such policy\n","span_id":"`+SpanID(1)+`",
			"quote":{"side":"output","exact":"90 days","prefix":"**within ","suffix":"**."},
			"modes":[" Invented  policy ","INVENTED POLICY","口調"]}`)
		Equal(t, "status", added.Status, 201)
		first := DataOf[domain.Note](t, added)
		Equal(t, "the note", first, domain.Note{
			ID: first.ID, TraceID: TraceID(1), SpanID: new(SpanID(1)), Text: " No such policy\n",
			Quote: &domain.Quote{Side: "output", Exact: "90 days", Prefix: "**within ", Suffix: "**."},
			Modes: []string{"Invented policy", "口調"}, Author: w.Lead.Author, CreatedAt: Epoch, UpdatedAt: Epoch,
		})
		second := note(w, w.Lead, 1, "", "invented POLICY")
		Equal(t, "spelled as it first was", second.Modes, []string{"Invented policy"})
		answer := reply(w, w.Reviewer("Reviewer A"), first, "Agreed")
		Equal(t, "a reply's span", answer.SpanID, first.SpanID)
		Equal(t, "oldest first", notesOn(w, w.Lead, 1), []domain.Note{first, second, answer})
	})
}

func TestABadNoteIsRefusedAndStoresNothing(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		elsewhere := note(w, w.Lead, 2, "elsewhere")
		post := "POST /api/traces/" + TraceID(1) + "/notes"
		for body, field := range map[string]string{
			`{}`:                         "text",
			`{"text":" \n"}`:             "text",
			`{"text":"a\u0000"}`:         "text",
			`{"modes":[" "]}`:            "modes",
			`{"text":"a","span_id":"x"}`: "span_id",
			`{"text":"a","reply_to":"` + elsewhere.ID + `"}`:        "reply_to",
			`{"text":"` + strings.Repeat("é", 10_001) + `"}`:        "text",
			`{"modes":["` + strings.Repeat("é", 101) + `"]}`:        "modes",
			`{"text":"a","quote":{"side":"left","exact":"answer"}}`: "quote",
			`{"text":"a","quote":{"side":"output"}}`:                "quote",
			`{"quote":{"side":"output","exact":"answer"}}`:          "text",
		} {
			Refused(t, w.Call(w.Lead, post, body), 422, domain.InvalidRequest, field)
		}
		Refused(t, w.Call(w.Lead, post, `{"text":"a","span_id":"`+SpanID(9)+`"}`), 404, domain.NotFound)
		Equal(t, "notes", textsOnFirst(w, w.Lead), nil)
		note(w, w.Lead, 1, strings.Repeat("é", 10_000), strings.Repeat("é", 100))
	})
}

func TestAQuoteMustBeInTheTextAsItWasSent(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		tool := Span{Trace: 1, ID: 2, Parent: 1, Attributes: Attributes{
			"gen_ai.operation.name":      "execute_tool",
			"gen_ai.tool.call.arguments": `{"order":"A-1"}`,
			"gen_ai.tool.call.result":    `{"status":"held","body":"{\"why\":\"caf\\u00e9 \\\"shut\\\"\"}"}`,
		}}
		w.SendSpans(Chat(1, "Is a < b & \"c\"?\r\nשלום 👩‍👩‍👧", "It is **true**."), tool)
		for _, each := range []struct {
			span    string
			quote   domain.Quote
			isThere bool
		}{
			{"", domain.Quote{Side: "input", Exact: "a < b & \"c\"?\r\nשלום 👩"}, true},
			{"", domain.Quote{Side: "output", Prefix: "is ", Exact: "**true", Suffix: "**."}, true},
			{"", domain.Quote{Side: "output", Exact: "is true"}, false},
			{"", domain.Quote{Side: "output", Exact: "TRUE"}, false},
			{"", domain.Quote{Side: "input", Exact: "true"}, false},
			{"", domain.Quote{Side: "output", Prefix: "not ", Exact: "true"}, false},
			{"", domain.Quote{Side: "output", Exact: "assistant"}, false},
			{"", domain.Quote{Side: "output", Exact: "held"}, false},
			{SpanID(2), domain.Quote{Side: "output", Exact: `"status":"held"`}, true},
			{SpanID(2), domain.Quote{Side: "output", Exact: `café "shut"`}, true},
			{SpanID(2), domain.Quote{Side: "input", Exact: "A-1"}, true},
			{SpanID(2), domain.Quote{Side: "input", Exact: "held"}, false},
		} {
			code := CodeOf(w.Lead.AddNote(ctx, TraceID(1), domain.NewNote{Text: "a", SpanID: each.span, Quote: &each.quote}))
			if (code == "") != each.isThere || code != "" && code != domain.InvalidRequest {
				t.Errorf("%+v gave %q", each, code)
			}
		}
	})
}

func TestOnlyItsAuthorChangesWhatANoteSays(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		written := note(w, a, 1, "first", "Vague")
		reply(w, b, written, "a reply")
		update := func(by Actor, change domain.NoteChange) (domain.Note, error) {
			return by.UpdateNote(ctx, TraceID(1), written.ID, change)
		}
		Equal(t, "a lead's text", CodeOf(update(w.Lead, domain.NoteChange{Text: new("x")})), domain.Forbidden)
		Equal(t, "a peer's modes", CodeOf(update(b, domain.NoteChange{AddModes: []string{"x"}})), domain.Forbidden)
		Equal(t, "a peer's deletion", CodeOf(b.DeleteNote(ctx, TraceID(1), written.ID)), domain.Forbidden)

		w.Pass(time.Minute)
		Must(update(w.Lead, domain.NoteChange{AddModes: []string{"Rude"}}))(t)
		changed := Must(update(a, domain.NoteChange{Text: new("second"), IfText: new("first")}))(t)
		Equal(t, "modes", changed.Modes, []string{"Vague", "Rude"})
		Equal(t, "times", changed.UpdatedAt.Sub(changed.CreatedAt), time.Minute)
		stale := domain.NoteChange{Text: new("third"), IfText: new("first")}
		Equal(t, "from a stale page", CodeOf(update(a, stale)), domain.Conflict)
		emptied := domain.NoteChange{Text: new(""), RemoveModes: []string{"vague", "RUDE"}}
		Equal(t, "emptied", CodeOf(update(a, emptied)), domain.InvalidRequest)
		Must(update(a, domain.NoteChange{Text: new("second")}))(t) // which changes nothing

		Must(w.Lead.DeleteNote(ctx, TraceID(1), written.ID))(t)
		Equal(t, "what is left", textsOnFirst(w, a), []string{"a reply"})
		var events []string
		for _, e := range Must(w.Lead.History(ctx, domain.HistoryQuery{Trace: TraceID(1), Author: a.ID}))(t).Events {
			before := domain.OrZero(e.OldComment)
			after := domain.OrZero(e.NewComment)
			events = append(events, fmt.Sprintf("%s by %s: %s>%s", e.Op, e.Actor.Name, before, after))
		}
		Equal(t, "history", events, []string{
			"note_deleted by Lead: second>", "note_changed by Reviewer A: first>second",
			"note_changed by Lead: first>first", "note_added by Reviewer A: >first",
		})
	})
}

func TestANoteSentAgainWithItsKeyIsOneNote(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		post := "POST /api/traces/" + TraceID(1) + "/notes"
		Equal(t, "first", w.Call(w.Lead, post, `{"text":"a","key":"k"}`).Status, 201)
		Equal(t, "again", w.Call(w.Lead, post, `{"text":"b","key":"k"}`).Status, 200)
		Equal(t, "another author", w.Call(w.Reviewer("Reviewer A"), post, `{"text":"c","key":"k"}`).Status, 201)
		Equal(t, "notes", textsOnFirst(w, w.Lead), []string{"b", "c"})
	})
}

func TestAPersonsNoteKeepsItsTrace(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Store.Options.ReviewedRetention = 0
		w.Chats(1, 3)
		kept := note(w, w.Lead, 1, "a person's")
		note(w, w.Judge("Judge"), 2, "a machine's")
		Must(w.Lead.DeleteScore(ctx, TraceID(1), w.Score(w.Lead, 1, "correct", true).ID))(t)
		w.Pass(Retention + time.Second)
		Equal(t, "kept", w.List(w.Lead, domain.Filter{}), TraceIDs(1))
		Must(w.Lead.DeleteNote(ctx, TraceID(1), kept.ID))(t)
		w.Pass(Retention + time.Second)
		Equal(t, "once the note has gone", w.List(w.Lead, domain.Filter{}), nil)
	})
}

func TestSearchFindsTheWordsOfANote(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		failed := Chat(4, "question", "answer")
		failed.Error = "timeout"
		w.SendSpans(Chat(1, "question", "answer"), Chat(2, "a zebrafish", "answer"), Chat(3, "question", "answer"), failed)
		first := note(w, w.Lead, 1, "A striped Zebrafish, 返金")
		note(w, w.Lead, 2, "zebrafish")
		note(w, w.Lead, 4, "zebrafish again")
		search := func(words string) []string { return w.List(w.Lead, domain.Filter{Q: words}) }
		Equal(t, "in a note or the trace", search("ZEBRAFISH"), TraceIDs(4, 2, 1))
		Equal(t, "every word", search("zebrafish striped 返金"), TraceIDs(1))
		Equal(t, "with a filter", w.List(w.Lead, domain.Filter{Q: "zebrafish", Errors: true}), TraceIDs(4))
		page := Must(w.Lead.Traces(ctx, domain.TraceQuery{Filter: domain.Filter{Q: "zebrafish"}, Limit: 2}))(t)
		Equal(t, "a page", IDsOf(page), TraceIDs(4, 2))
		Equal(t, "notes", textsIn(Must(w.Lead.Notes(ctx, domain.NoteQuery{Text: "again"}))(t)), []string{"zebrafish again"})

		Must(w.Lead.UpdateNote(ctx, TraceID(1), first.ID, domain.NoteChange{Text: new("a guppy")}))(t)
		Equal(t, "its old words", search("striped"), nil)
		Equal(t, "its new words", search("guppy"), TraceIDs(1))
	})
}

func TestABlindQueueHidesOthersNotesEverywhere(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		w.Chats(1, 1)
		mine := note(w, b, 1, "mine", "Own")
		theirs := note(w, a, 1, "zebrafish", "Secret")
		reply(w, a, mine, "an answer")
		queue := w.Queue(domain.QueueChange{}, TraceID(1))
		sees := func() []int {
			modes := Must(b.Modes(ctx, domain.ModeQuery{}))(t)
			return []int{
				len(notesOn(w, b, 1)),
				len(Must(b.Notes(ctx, domain.NoteQuery{}))(t).Notes),
				len(Must(b.Notes(ctx, domain.NoteQuery{Author: "me"}))(t).Notes[0].Thread),
				len(Must(b.Replies(ctx, domain.NotePaging{}))(t).Notes),
				len(w.List(b, domain.Filter{Q: "zebrafish"})),
				len(w.List(b, domain.Filter{Mode: "secret"})),
				len(modes.Modes),
				len(Must(b.ModeNames(ctx, domain.Viewpoint{}))(t).Names),
			}
		}
		Equal(t, "while blind", sees(), []int{1, 1, 0, 0, 0, 0, 1, 1})
		answer := domain.NewNote{Text: "a", ReplyTo: theirs.ID}
		Equal(t, "a reply to what is hidden", CodeOf(b.AddNote(ctx, TraceID(1), answer)), domain.InvalidRequest)
		Equal(t, "deleting it", CodeOf(b.DeleteNote(ctx, TraceID(1), theirs.ID)), domain.NotFound)
		asReviewer := Must(w.Lead.TraceNotes(ctx, TraceID(1), domain.Viewpoint{AsReviewerOf: queue}))(t)
		Equal(t, "a lead who is reviewing", asReviewer, domain.Notes{Notes: []domain.Note{}, Blind: true})

		w.Submit(b, queue, w.Claim(b, queue), true)
		Equal(t, "once it is done", sees(), []int{3, 3, 1, 1, 1, 1, 2, 2})
	})
}

func TestRepliesReachEveryoneWhoWroteEarlierInTheThread(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		w.Chats(1, 1)
		first := note(w, a, 1, "first")
		note(w, b, 1, "unrelated")
		second := reply(w, b, first, "second")
		reply(w, a, first, "third")
		reply(w, w.Lead, second, "fourth")
		replies := func(to Actor) []string { return textsIn(Must(to.Replies(ctx, domain.NotePaging{}))(t)) }
		Equal(t, "to A", replies(a), []string{"fourth", "second"})
		Equal(t, "to B", replies(b), []string{"fourth", "third"})
		Equal(t, "to the lead", replies(w.Lead), nil)
	})
}

func TestNotesArePagedNewestFirstUnderATraceFilter(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "boots", "a"), Chat(2, "tents", "a"))
		var want []string
		for i := range 5 {
			want = append([]string{note(w, w.Lead, 1, fmt.Sprint(i)).Text}, want...)
			note(w, w.Lead, 2, "other")
		}
		reply(w, w.Lead, note(w, w.Lead, 1, "tagged", "Vague"), "a reply")
		query := domain.NoteQuery{
			Untagged:   true,
			Filter:     domain.Filter{Q: "boots"},
			NotePaging: domain.NotePaging{Limit: 2},
		}
		var got []string
		for {
			page := Must(w.Lead.Notes(ctx, query))(t)
			got = append(got, textsIn(page)...)
			if page.Next == nil {
				break
			}
			query.After = *page.Next
		}
		Equal(t, "untagged", got, want)
		ofMode := Must(w.Lead.Notes(ctx, domain.NoteQuery{Filter: domain.Filter{Mode: "vague"}}))(t)
		Equal(t, "of a mode", textsIn(ofMode), []string{"tagged"})
		Refused(t, w.Call(w.Lead, "GET /api/notes?after=x", ""), 422, domain.InvalidRequest, "after")
	})
}

func TestTheExportHasNotes(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		Must(w.Lead.AddNote(ctx, TraceID(1), domain.NewNote{
			Text: "=wrong", Quote: &domain.Quote{Side: "output", Exact: "answer"}, Modes: []string{"Vague", "Rude"},
		}))(t)
		export := func(format string) string {
			response := Must(w.Lead.Export(ctx, domain.ExportQuery{Format: format}))(t)
			defer response.Body.Close()
			return string(Must(io.ReadAll(response.Body))(t))
		}
		Contains(t, export("jsonl"), `"notes":[{"id":"note_`, `"text":"=wrong"`, `"modes":["Vague","Rude"]`)
		Contains(t, export("csv"), ",note,quote,modes", ",'=wrong,answer,\"Vague\nRude\"")
	})
}

func TestAnAnnotatorSeesOnlyTheirNotesAndTheRepliesToThem(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		annotator := w.As(AddKey(t, w.Lead.Client, "Annotator A", "Annotator"))
		queue := w.Queue(domain.QueueChange{Reviewers: &[]string{annotator.ID}}, TraceID(1))
		item := w.Claim(annotator, queue)
		Equal(t, "elsewhere", CodeOf(annotator.AddNote(ctx, TraceID(2), domain.NewNote{Text: "a"})), domain.NotFound)
		reply(w, w.Lead, note(w, annotator, 1, "mine"), "an answer")
		reply(w, w.Lead, note(w, w.Lead, 1, "the lead's", "Secret"), "to the lead")
		replies := func() []string { return textsIn(Must(annotator.Replies(ctx, domain.NotePaging{}))(t)) }
		Equal(t, "while blind", append(textsOnFirst(w, annotator), replies()...), []string{"mine"})

		w.Submit(annotator, queue, item, true)
		Equal(t, "once it is done", textsOnFirst(w, annotator), []string{"mine", "an answer"})
		Equal(t, "replies", replies(), []string{"an answer"})
		note(w, w.Lead, 2, "not their item")
		both := domain.TracesNotesQuery{Traces: TraceID(1) + "," + TraceID(2)}
		Equal(t, "of two traces", Must(annotator.NotesOfTraces(ctx, both))(t).Notes, notesOn(w, annotator, 1))
		Equal(t, "as the lead has them", len(Must(w.Lead.NotesOfTraces(ctx, both))(t).Notes), 5)
		Equal(t, "modes", len(Must(annotator.ModeNames(ctx, domain.Viewpoint{}))(t).Names), 0)
		Must(w.Lead.DeleteQueue(ctx, queue))(t)
		Equal(t, "once the item is no longer theirs", replies(), nil)
	})
}
