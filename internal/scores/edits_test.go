package scores_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// opinions makes edits to scores or to rulings, which take the same ones.
type opinions struct {
	*World
	kind string
}

func inScoresAndRulings(t *testing.T, test func(t *testing.T, o opinions)) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		test(t, opinions{w, "scores"})
		test(t, opinions{w, "rulings"})
	})
}

func (o opinions) edit(fields string) Reply {
	return o.Call(o.Lead, "PATCH /api/traces/"+TraceID(1)+"/"+o.kind, `{"name":"stars"`+fields+`}`)
}

func (o opinions) stored() string {
	said := Must(o.Lead.Annotations(ctx, TraceID(1)))(o.T)
	var opinion domain.Opinion
	if o.kind == "scores" && len(said.Scores) > 0 {
		opinion = said.Scores[0].Opinion()
	}
	if o.kind == "rulings" && len(said.Rulings) > 0 {
		opinion = said.Rulings[0].Opinion()
	}
	return opinion.Value.JSON() + " " + opinion.Comment
}

func (o opinions) check(fields string, status int, stored string) {
	o.T.Helper()
	Equal(o.T, o.kind+fields, o.edit(fields).Status, status)
	Equal(o.T, o.kind+" after"+fields, o.stored(), stored)
}

func TestAnEditChangesOnlyWhatItGivesAndOnlyWhatWasSeen(t *testing.T) {
	inScoresAndRulings(t, func(t *testing.T, o opinions) {
		o.check(``, 200, "null ")
		o.check(`,"comment":"early"`, 409, "null ")
		o.check(`,"value":2,"if_value":null`, 200, "2 ")
		o.check(`,"value":2,"if_value":null`, 200, "2 ") // a retry
		o.check(`,"value":3,"if_value":null`, 409, "2 ")
		o.check(`,"comment":"a\r\nb "`, 200, "2 a\r\nb ")
		o.check(`,"value":5`, 200, "5 a\r\nb ")
		o.check(`,"comment":"c","if_comment":""`, 409, "5 a\r\nb ")
		o.check(`,"comment":"c","if_comment":"a\nb"`, 200, "5 c")
		o.check(`,"value":""`, 422, "5 c")
		o.check(`,"value":null,"if_value":5,"if_comment":""`, 409, "5 c")
		o.check(`,"value":null,"if_value":5,"if_comment":"c"`, 200, "null ")
		o.check(`,"value":null,"if_value":5,"if_comment":"c"`, 200, "null ")
	})
}

func TestAnEditCanKeepOrRestoreAValueThatItsCriterionNoLongerTakes(t *testing.T) {
	inScoresAndRulings(t, func(t *testing.T, o opinions) {
		upTo := func(most float64) {
			Must(o.Lead.SetCriterion(ctx, "stars", domain.CriterionRule{DataType: domain.Numeric, Max: &most}))(t)
		}
		upTo(5)
		o.check(`,"value":5`, 200, "5 ")
		upTo(3)
		o.check(`,"comment":"kept"`, 200, "5 kept")
		o.check(`,"value":null`, 200, "null ")
		o.check(`,"value":4`, 422, "null ")
		o.check(`,"value":5`, 200, "5 ")
		o.check(`,"value":1`, 200, "1 ")
		o.check(`,"value":2`, 200, "2 ")
		o.check(`,"value":5`, 422, "2 ")
	})
}

func TestOfEditsFromOneReadingOnlyOneIsMade(t *testing.T) {
	inScoresAndRulings(t, func(t *testing.T, o opinions) {
		var made atomic.Int64
		var editors sync.WaitGroup
		for value := range 8 {
			editors.Go(func() {
				if o.edit(fmt.Sprintf(`,"value":%d,"if_value":null`, value)).Status == 200 {
					made.Add(1)
				}
			})
		}
		editors.Wait()
		Equal(t, "the edits made", made.Load(), 1)
	})
}

func TestACorrectionIsEditedOnlyAsItWasSeen(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		trace := w.Chats(1, 1)[0]
		other := w.Reviewer("Reviewer A")
		Must(other.SetCorrection(ctx, trace, domain.NewCorrection{Text: "theirs"}))(t)
		edit := func(text, ifText string) (domain.EditedCorrection, error) {
			return w.Lead.EditCorrection(ctx, trace, domain.CorrectionEdit{Text: &text, IfText: &ifText})
		}
		Equal(t, "made", Must(edit("dawn", ""))(t).Correction.Text, "dawn")
		Equal(t, "from a stale page", CodeOf(edit("noon", "")), domain.Conflict)
		Equal(t, "deleted from a stale page", CodeOf(edit("", "noon")), domain.Conflict)
		Equal(t, "deleted", Must(edit("", "dawn"))(t).Correction, nil)
		Equal(t, "corrections left", len(Must(w.Lead.Annotations(ctx, trace))(t).Corrections), 1)
	})
}

func TestALeadCanSeeAsAQueuesReviewer(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ids := w.Chats(1, 2)
		other := w.Reviewer("Reviewer A")
		queue := w.Queue(domain.QueueChange{}, ids[0])
		w.Score(other, 1, "verdict", "hidden")
		w.Score(other, 2, "verdict", "shown")
		w.Score(w.Lead, 1, "verdict", "mine")
		viewpoint := domain.Viewpoint{AsReviewerOf: queue}
		check := func(scores, values int) {
			t.Helper()
			said := Must(w.Lead.AnnotationsFrom(ctx, ids[0], viewpoint))(t)
			Equal(t, "blind", said.Blind, scores == 1)
			Equal(t, "scores", len(said.Scores), scores)
			names := Must(w.Lead.ScoreNamesFrom(ctx, viewpoint))(t).Names
			Equal(t, "values in use", len(names[len(names)-1].Values), values)
		}
		check(1, 2)
		w.Submit(w.Lead, queue, w.Claim(w.Lead, queue), nil)
		check(1, 2) // a review that is being amended stays blind
		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Blind: new(false)}))(t)
		check(2, 3)
		unknown := domain.Viewpoint{AsReviewerOf: "queue_0"}
		Equal(t, "an unknown queue", CodeOf(w.Lead.AnnotationsFrom(ctx, ids[0], unknown)), domain.NotFound)
	})
}

func TestAReviewKeepsThePartsThatItSaysTo(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 1)...)
		item := w.Claim(w.Lead, queue)
		submit := func(value any, comment string, keepValues, keepComments []string) domain.Answer {
			answer := domain.Answer{Name: "correct", Value: ValueOf(value), Comment: comment}
			review := domain.Review{Scores: []domain.Answer{answer}, KeepValues: keepValues, KeepComments: keepComments}
			return Must(w.Lead.Submit(ctx, queue, item.ID, review))(t).Item.Answers[0]
		}
		correct := []string{"correct"}
		submit(true, "first", nil, nil)
		Equal(t, "the value kept", submit(false, "second", correct, nil).Value, domain.Bool(true))
		Equal(t, "the comment kept", submit(false, "", nil, correct).Comment, "second")
		submit(nil, "unclear", nil, nil)
		kept := submit(true, "", correct, correct)
		Equal(t, "can't judge, kept", kept, domain.Answer{Name: "correct", Comment: "unclear"})
	})
}
