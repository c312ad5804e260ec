package scores_test

import (
	"fmt"
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func putPreference(w *World, by Actor, a, b uint64, value string) Reply {
	body := fmt.Sprintf(`{"name":"better","a":%q,"b":%q,"value":%q}`, strings.ToUpper(TraceID(a)), TraceID(b), value)
	return w.Call(by, "PUT /api/preferences", body)
}

func TestOnePreferenceWhicheverWayRoundItIsGiven(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 3)
		reviewer := w.Reviewer("Reviewer A")
		Equal(t, "the first", putPreference(w, reviewer, 2, 1, "a").Status, 201)
		again := putPreference(w, reviewer, 1, 2, " A ")
		Equal(t, "the other way round", again.Status, 200)
		stored := DataOf[domain.Preference](t, again)
		Equal(t, "the pair, as first given", stored.TracePair, PairOf(2, 1))
		Equal(t, "its value", stored.Value, "b")
		Equal(t, "the list", w.PreferencesOf(w.Lead, domain.PreferenceQuery{Name: "better"}), []domain.Preference{stored})

		Equal(t, "another author's", w.Prefer(w.Judge("Judge"), 1, 2, "tie").TracePair, PairOf(2, 1))
		w.Prefer(reviewer, 1, 3, "b")
		for query, count := range map[domain.PreferenceQuery]int{
			{Limit: 1}:                    3,
			{Trace: TraceID(1), Limit: 1}: 3,
			{Trace: TraceID(2)}:           2,
			{Trace: TraceID(3)}:           1,
			{Trace: TraceID(9)}:           0,
			{Author: "Judge"}:             1,
			{Name: "other"}:               0,
		} {
			Equal(t, AsJSON(query), len(w.PreferencesOf(w.Lead, query)), count)
		}

		Equal(t, "deleting another's", CodeOf(w.Reviewer("Reviewer B").DeletePreference(ctx, stored.ID)), domain.Forbidden)
		Must(reviewer.DeletePreference(ctx, stored.ID))(t)
		var history []string
		for _, event := range Must(w.Lead.History(ctx, domain.HistoryQuery{Trace: TraceID(2), Author: reviewer.ID}))(t).Events {
			history = append(history, fmt.Sprintf("%s %s %s", event.Op, event.OldValue, event.NewValue))
			Equal(t, "the event's other trace", event.OtherTraceID, new(TraceID(1)))
		}
		Equal(t, "history", history,
			[]string{`preference_deleted "b" null`, `preference_changed "a" "b"`, `preference_set null "a"`})
	})
}

func TestABadPreferenceIsRefused(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		Refused(t, putPreference(w, w.Lead, 1, 2, "left"), 422, domain.InvalidRequest, "a, b or tie")
		Refused(t, putPreference(w, w.Lead, 1, 1, "a"), 422, domain.InvalidRequest, "another trace")
		Refused(t, putPreference(w, w.Lead, 1, 9, "a"), 404, domain.NotFound, TraceID(9))
		Refused(t, w.Call(w.Lead, "GET /api/preferences?after=x", ""), 422, domain.InvalidRequest, "cursor")
		Equal(t, "stored", w.PreferencesOf(w.Lead, domain.PreferenceQuery{}), nil)
	})
}

func TestAPreferenceIsNoScoreOfEitherTrace(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		Must(w.Lead.SetCriterion(ctx, "better", domain.CriterionRule{DataType: domain.Boolean}))(t)
		w.Prefer(w.Lead, 1, 2, "a")
		w.Prefer(w.Reviewer("Reviewer A"), 1, 2, "b")
		Equal(t, "ruling", rulePair(w, 1, 2, "a").Status, 201)
		Equal(t, "scores", w.AllScores(domain.ScoreQuery{}), nil)
		Equal(t, "the feed", len(Must(w.Lead.Changes(ctx, domain.ChangeQuery{}))(t).Changes), 0)
		Equal(t, "scored", w.List(w.Lead, domain.Filter{ScoredBy: "me"}), nil)
		said := Must(w.Lead.Annotations(ctx, TraceID(1)))(t)
		Equal(t, "on the trace", len(said.Scores)+len(said.Rulings), 0)
	})
}

func rulePair(w *World, a, b uint64, value string) Reply {
	request := "PUT /api/pairs/" + TraceID(a) + "/" + TraceID(b) + "/rulings"
	return w.Call(w.Lead, request, `{"name":"better","value":"`+value+`"}`)
}

func TestARulingOnAPairIsGivenEitherWayRound(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		Equal(t, "the first", rulePair(w, 1, 2, "tie").Status, 201)
		Equal(t, "the other way round", rulePair(w, 2, 1, "a").Status, 200)
		Refused(t, rulePair(w, 1, 2, "left"), 422, domain.InvalidRequest, "a, b or tie")
		ruling := Must(w.Lead.EditPairRuling(ctx, PairOf(1, 2), domain.Edit{Name: "better"}))(t).Ruling
		Equal(t, "as first given", ruling.Value, domain.Category("b"))

		edit := func(body string) Reply {
			return w.Call(w.Lead, "PATCH /api/pairs/"+TraceID(2)+"/"+TraceID(1)+"/rulings", body)
		}
		Refused(t, edit(`{"name":"better","value":"tie","if_value":"b"}`), 409, domain.Conflict)
		Refused(t, edit(`{"name":"better","value":5}`), 422, domain.InvalidRequest, "a, b or tie")
		Equal(t, "withdrawn",
			DataOf[domain.EditedRuling](t, edit(`{"name":"better","value":null,"if_value":"a"}`)).Ruling, nil)
	})
}

func TestPreferencesAreHiddenWhileEitherTraceIsUnderBlindReview(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		reviewer := w.Reviewer("Reviewer A")
		w.Prefer(w.Judge("Judge"), 1, 2, "a")
		w.Prefer(reviewer, 1, 2, "b")
		for _, trace := range TraceIDs(1, 2) {
			queue := w.Queue(domain.QueueChange{}, trace)
			Equal(t, "only their own", len(w.PreferencesOf(reviewer, domain.PreferenceQuery{})), 1)
			w.Submit(reviewer, queue, w.Claim(reviewer, queue), true)
			Equal(t, "once it is done", len(w.PreferencesOf(reviewer, domain.PreferenceQuery{})), 2)
		}
	})
}
