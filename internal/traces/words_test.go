package traces_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
	"divergent/internal/testkit/captures"
	"divergent/internal/traces/search/postings"
)

func TestWhatPeopleSearchForFindsItsTrace(t *testing.T) {
	searches := map[string][]string{
		"search-inner-spans":  {"impounded", "ZX4471", "quota", "track_parcel"},
		"search-languages":    {"البريد", "退款", "kindle", "パスワード", "पार्सल", "환불", "iade strasse"},
		"search-part-of-word": {"refund", "20931", "Timeout", "Rechnung*", "refun*"},
		"escaped-tool-result": {"大雪"},
		"escaped-truncated":   {"посылка"},
	}
	InWorlds(t, func(t *testing.T, w *World) {
		for name, queries := range searches {
			w.SendCapture(t, w.Lead.Secret, captures.Case(t, name))
			id := w.List(w.Lead, domain.Filter{})[0]
			asUUID := strings.ToUpper(id[:8] + "-" + id[8:12] + "-" + id[12:])
			for _, q := range append(queries, id, id[:8], " "+id[:9]+"\n", asUUID) {
				Equal(t, q, slices.Contains(w.List(w.Lead, domain.Filter{Q: q}), id), true)
			}
			Equal(t, "by too little of its id", w.List(w.Lead, domain.Filter{Q: id[:7]}), nil)
		}
		Refused(t, w.Call(w.Lead, "GET /api/traces?q=re*", ""), 422, domain.InvalidRequest, "three letters")
	})
}

func TestASearchSaysWhereItMatched(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		context := strings.Repeat("filler ", 2000)
		w.SendSpans(
			Chat(1, context+"where is my parcel?", "On its way."),
			Span{Trace: 1, ID: 2, Parent: 1, Name: "ask_courier", Error: "the depot is closed", Attributes: Attributes{
				"gen_ai.input.messages": Messages("system", "Never mention penguins.", "user", "look it up"),
				"output.value":          `{"state":"held\nin customs","photo":"` + strings.Repeat("QUJD+okapi/", 30) + `"}`,
				"http.route":            "/walrus",
			}},
		)
		for q, want := range map[string]string{
			"parcel": "1 input parcel", "way": "1 output way", "depot": "2 error depot", "courier": "2 name courier",
			`"held in"`: "2 output held in", "customs way": "1 output way",
		} {
			match := Must(w.Lead.Traces(ctx, domain.TraceQuery{Filter: domain.Filter{Q: q}}))(t).Traces[0].Match
			Equal(t, q, fmt.Sprint(strings.TrimLeft(*match.SpanID, "0"), " ", match.Where, " ", match.Text), want)
		}
		for _, q := range []string{"penguins", "okapi", "walrus", "role", `"parcel on"`} {
			Equal(t, q, w.List(w.Lead, domain.Filter{Q: q}), nil)
		}
		Equal(t, "own", w.List(w.Lead, domain.Filter{Q: "parcel way", QIn: domain.OwnText}), TraceIDs(1))
		Equal(t, "not own", w.List(w.Lead, domain.Filter{Q: "customs", QIn: domain.OwnText}), nil)
	})
}

func TestASearchFindsWhatTheListShows(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		root := Span{Trace: 1, ID: 9, Name: "run", Attributes: Attributes{"langfuse.trace.name": "checkout"}}
		classify, answer := Chat(1, "Classify the intent", "refund"), Chat(1, "Where is my parcel?", "On its way.")
		classify.Parent = root.ID
		answer.Parent, answer.ID = root.ID, 2
		answer.Start, answer.End = time.Second, 2*time.Second
		w.SendSpans(root, classify, answer)
		listed := Must(w.Lead.Traces(ctx, domain.TraceQuery{}))(t).Traces[0]
		Equal(t, "the row", []string{listed.Name, *listed.InputPreview}, []string{"checkout", "Where is my parcel?"})
		Equal(t, "by its name", w.List(w.Lead, domain.Filter{Q: "checkout"}), TraceIDs(1))
		Equal(t, "by its question", w.List(w.Lead, domain.Filter{Q: "parcel", QIn: domain.OwnText}), TraceIDs(1))
	})
}

func TestAResentHistoryDoesNotHideThePassage(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		spans := []Span{Chat(1, "Question", "Answer")}
		for step := range uint64(40) {
			spans = append(spans, Span{Trace: 1, ID: step + 2, Parent: 1, Name: "step", Attributes: Attributes{
				"gen_ai.input.messages": Messages("user", strings.Repeat("filler ", 10000), "user", fmt.Sprint("turn", step)),
			}})
		}
		w.SendSpans(spans...)
		found := Must(w.Lead.Traces(ctx, domain.TraceQuery{Filter: domain.Filter{Q: "turn39"}}))(t).Traces[0]
		Equal(t, "the passage", domain.OrZero(found.Match).Text, "turn39")
	})
}

// library is a model of the stored traces: the texts of each one's spans.
type library map[uint64][]string

func (l library) holding(phrases []string, isOfUser func(uint64) bool) (ids []string) {
	for trace, texts := range l {
		lacks := func(phrase string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, " "+phrase+" ") })
		}
		if isOfUser(trace) && !slices.ContainsFunc(phrases, lacks) {
			ids = append(ids, TraceID(trace))
		}
	}
	slices.Sort(ids)
	return ids
}

func TestSearchIsExactThroughPartsSealsMergesCrashesAndDeletions(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		random := rand.New(rand.NewPCG(5, 6))
		word := func() string {
			rank := random.IntN(1 + random.IntN(60))
			return strings.Repeat("w", 1+rank%2*5) + string(rune('a'+rank/8)) + string(rune('a'+rank%8))
		}
		userOf := func(trace uint64) string { return fmt.Sprint("user", min(trace%7, 1)) }
		stored, deleted := library{}, map[uint64]bool{}
		for round := range uint64(14) {
			var spans []Span
			for _, drawn := range random.Perm(120)[:90] {
				trace := 30*round + uint64(drawn) + 1 // so most traces come in several parts
				if deleted[trace] {
					continue
				}
				text := " " + word() + " " + word() + " " + word() + " "
				stored[trace] = append(stored[trace], text)
				spans = append(spans, Span{Trace: trace, ID: round + 2, Parent: 1, Name: "step",
					Attributes: Attributes{"output.value": text, "user.id": userOf(trace)}})
			}
			w.SendSpans(spans...)
			switch round % 5 {
			case 1:
				w.Store.RecentWords = postings.Recent{} // as after a crash
			case 3:
				Must(w.Lead.DeleteTrace(ctx, TraceID(spans[0].Trace)))(t)
				delete(stored, spans[0].Trace)
				deleted[spans[0].Trace] = true
			default:
				w.Pass(time.Minute)
			}
			for _, phrases := range [][]string{{word()}, {word(), word()}, {word() + " " + word()}} {
				user := userOf(random.Uint64N(2))
				q := `"` + strings.Join(phrases, `" "`) + `"`
				all := w.List(w.Lead, domain.Filter{Q: q})
				Equal(t, q, slices.Sorted(slices.Values(all)), stored.holding(phrases, func(uint64) bool { return true }))
				paged := idsOf(allPages(w, domain.TraceQuery{Filter: domain.Filter{Q: q, User: user}, Limit: 40}))
				Equal(t, q+user, slices.Sorted(slices.Values(paged)),
					stored.holding(phrases, func(trace uint64) bool { return userOf(trace) == user }))
				if len(all) > 2 {
					around := Must(w.Lead.Neighbours(ctx, all[1], domain.SortedFilter{Filter: domain.Filter{Q: q}}))(t)
					Equal(t, "neighbours", around, domain.Neighbours{Newer: &all[0], Older: &all[2]})
				}
			}
		}
		w.Pass(time.Minute)
		w.InDatabase(func(tx *db.Tx) {
			Equal(t, "debts", tx.Int(`SELECT count(*) FROM word_debts WHERE project = 1`), 0)
			Equal(t, "few segments", tx.Int(`SELECT count(*) FROM word_segments WHERE project = 1`) < 4, true)
		})
	})
}

func TestADamagedIndexIsRefusedAndThenMadeAgain(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "a parcel", "lost"), Chat(2, "a letter", "lost"))
		w.Pass(0)
		Check(t, w.Store.DB.Write(ctx, db.Bulk, func(tx *db.Tx) error {
			tx.Exec(`UPDATE word_pages SET data = ? WHERE project = 1 AND page >= 0 AND page % 2 = 0`, []byte("scribbled"))
			return nil
		}))
		Refused(t, w.Call(w.Lead, "GET /api/traces?q=parcel", ""), 503, domain.Unavailable, "damaged")
		w.Pass(time.Minute)
		Equal(t, "found", w.List(w.Lead, domain.Filter{Q: "parcel lost"}), TraceIDs(1))
	})
}
