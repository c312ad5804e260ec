package queues

// An author has one score of a name on a trace, and may answer that question in several queues. Each
// queue keeps its own answer in queue_work. The score is the latest of them, or a change made since.

import (
	"cmp"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
)

// score is the reviewer's score of one name on an item, or nil.
func (r *reviewer) score(item *itemRow, name string) *domain.Score {
	them := r.Caller
	them.Author = r.author
	return scores.Mine(r.As(them), item.judged(), name)
}

func judgementOf(answer domain.Answer) domain.Judgement {
	return domain.Judgement{Name: answer.Name, Value: answer.Value, Comment: answer.Comment}
}

func (r *reviewer) setScore(item *itemRow, w *work, answer domain.Answer) (domain.Score, error) {
	r.dropAbstention(item, answer.Name)
	old := r.score(item, answer.Name)
	score := domain.OrZero(old)
	if !scores.IsUnchanged(old, answer.Value, answer.Comment) {
		var err error
		score, err = scores.Set(r.Tx, item.judged(), judgementOf(answer), old)
		if err != nil {
			return score, err
		}
	}
	if w.isGold() || old != nil {
		r.markAsGold(score, w.isGold())
	}
	return score, nil
}

func (r *reviewer) markAsGold(score domain.Score, onGold bool) {
	r.Exec(
		`UPDATE `+store.ScoreTable(score.Part().IsPair())+` SET on_gold = ? WHERE project = ? AND id = ? AND on_gold <> ?`,
		onGold,
		r.Project,
		score.ID,
		onGold,
	)
}

// answerElsewhere finds the reviewer's latest answer of one name that stands in another queue, and its work.
func (r *reviewer) answerElsewhere(item *itemRow, name string) (latest domain.Answer, in *work) {
	same, index := sameAs(r.queue, []candidate{{target: item.target}})
	same.And(`i.project = ? AND i.part = ? AND i.queue <> ?`, r.Project, string(item.part), item.queue)
	others := db.All(r, scanItem, selectItems+r.UsingIndex(index)+` WHERE `+same.SQL(), same.Args...)
	for _, other := range others {
		w := r.workOn(other)
		answer, _ := domain.AnswerTo(w.answers, name)
		isLater := in == nil || w.submittedAt > in.submittedAt
		if w.stands && !answer.Value.IsNull() && isLater {
			latest = answer
			in = w
		}
	}
	return latest, in
}

// workBehind is the reviewer's work in another queue that a score came from, or nil.
func (r *reviewer) workBehind(item *itemRow, score *domain.Score) *work {
	if score == nil {
		return nil
	}
	answer, in := r.answerElsewhere(item, score.Name)
	if !scores.IsUnchanged(score, answer.Value, answer.Comment) {
		return nil
	}
	return in
}

// standingAnswer is what a review now says of one name. That is the reviewer's score, which they
// may have changed on the trace's page, unless the score is another queue's answer.
func (r *reviewer) standingAnswer(item *itemRow, w *work, name string) domain.Answer {
	own, answered := domain.AnswerTo(w.answers, name)
	score := r.score(item, name)
	if answered && (score == nil || r.workBehind(item, score) != nil) {
		return own
	}
	if score == nil {
		return domain.Answer{Name: name}
	}
	return domain.Answer{Name: name, Value: score.Value, Comment: domain.OrZero(score.Comment)}
}

// showWithCurrent is showItem for a reviewer who may be about to amend.
func (r *reviewer) showWithCurrent(item *itemRow, w *work) domain.Item {
	shown := r.showItem(item, w)
	for _, answer := range w.answers {
		current := r.standingAnswer(item, w, answer.Name)
		current.Value = r.turn(item, current.Value)
		shown.Current = append(shown.Current, current)
	}
	return shown
}

// takeBackScore leaves the reviewer's score as another queue's answer has it, or else deletes it.
func (r *reviewer) takeBackScore(item *itemRow, name string) error {
	old := r.score(item, name)
	if old == nil {
		return nil
	}
	answer, in := r.answerElsewhere(item, name)
	if in == nil {
		scores.Delete(r.Tx, old)
		return nil
	}
	return r.putScore(item, in, saying(*old, answer), old)
}

func saying(score domain.Score, answer domain.Answer) domain.Score {
	score.Value = answer.Value
	score.DataType = answer.Value.Type
	score.Comment = domain.Optional(answer.Comment)
	return score
}

// putScore stores a score that came from some earlier work, whatever its criterion has become since.
func (r *reviewer) putScore(item *itemRow, from *work, score domain.Score, old *domain.Score) error {
	score.ID = cmp.Or(domain.OrZero(old).ID, score.ID)
	if !scores.IsUnchanged(old, score.Value, domain.OrZero(score.Comment)) {
		score.UpdatedAt = store.TimeOf(r.Now)
		if err := scores.Put(r.Tx, item.judged(), score, old); err != nil {
			return err
		}
	}
	r.markAsGold(score, from.isGold())
	return nil
}

// withdraw takes a review's answers out of the scores and the figures. It returns the scores that reinstate needs.
func (r *reviewer) withdraw(item *itemRow, w *work) (taken []domain.Score, _ error) {
	if !w.stands {
		return nil, nil
	}
	w.stands = false
	r.withdrawFirstAnswers(item, true)
	for _, answer := range w.answers {
		if answer.Value.IsNull() {
			r.dropAbstention(item, answer.Name)
			continue
		}
		if score := r.score(item, answer.Name); score != nil {
			taken = append(taken, saying(*score, r.standingAnswer(item, w, answer.Name)))
		}
		if err := r.takeBackScore(item, answer.Name); err != nil {
			return nil, err
		}
	}
	return taken, nil
}

// reinstate undoes withdraw. A score that is newer than the review stays as it is.
func (r *reviewer) reinstate(item *itemRow, w *work, taken []domain.Score) error {
	w.stands = true
	r.withdrawFirstAnswers(item, false)
	for _, answer := range w.answers {
		if answer.Value.IsNull() {
			r.saveAbstention(item, answer)
		}
	}
	for _, score := range taken {
		current := r.score(item, score.Name)
		behind := r.workBehind(item, current)
		isOlder := behind != nil && behind.submittedAt <= w.submittedAt
		if current != nil && !isOlder {
			continue
		}
		if err := r.putScore(item, w, score, current); err != nil {
			return err
		}
	}
	return nil
}
