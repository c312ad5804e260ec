package queues

import (
	"math"

	"divergent/internal/audit/stats"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
)

// closeEnough is how far a number may be from the right one, as a share of a range that is too fine to pick from.
const closeEnough = 0.1

// answerKey grades answers to some gold or practice items.
type answerKey struct {
	right     map[int64][]domain.Answer // by position
	tolerance map[string]float64        // by name
}

func answerKeyTo(tx *store.Tx, queue *Row, items ...*itemRow) answerKey {
	key := answerKey{tolerance: map[string]float64{}}
	if len(items) == 0 {
		return key
	}
	key.right = rightAnswers(tx, queue, items...)
	for _, criterion := range scores.Criteria(tx) {
		if criterion.Min != nil && criterion.Max != nil && criterion.Choices() == nil {
			key.tolerance[criterion.Name] = closeEnough * (*criterion.Max - *criterion.Min)
		}
	}
	return key
}

// grade holds answers against the right ones. A question that wasn't asked, or has no ruling, isn't graded.
func (k answerKey) grade(position int64, answers []domain.Answer) (graded int, misses []domain.Miss) {
	for _, right := range k.right[position] {
		given, asked := domain.AnswerTo(answers, right.Name)
		if !asked {
			continue
		}
		graded++
		if !matches(given.Value, right.Value, k.tolerance[right.Name]) {
			misses = append(misses, domain.Miss{Name: right.Name, Given: given.Value, Right: right.Value, Why: right.Comment})
		}
	}
	return graded, misses
}

func matches(given, right domain.Value, tolerance float64) bool {
	if given.Type != domain.Numeric || right.Type != domain.Numeric {
		return given == right
	}
	const rounding = 1 + 1e-9 // in binary, 0.8 less 0.7 is a little over 0.1
	return math.Abs(given.Number-right.Number) <= tolerance*rounding
}

// goldWork loads the answers to a queue's gold items: one author's, or with no author everyone's.
func goldWork(tx *store.Tx, queue *Row, authorID string) []*work {
	wanted := store.Where(`w.project = ? AND w.queue = ? AND w.gold_answers <> ''`, tx.Project, queue.ID)
	if authorID != "" {
		wanted.And(`w.author = ?`, authorID)
	}
	return db.All(tx, scanWork, selectWork+tx.UsingIndex("queue_work_on_gold")+` WHERE `+wanted.SQL(), wanted.Args...)
}

func goldKey(tx *store.Tx, queue *Row) answerKey {
	return answerKeyTo(tx, queue, firstItems(tx, "queue_items_known", knownItems(tx, queue), domain.MaxGoldItems)...)
}

// accuracy grades one reviewer's gold work. It is nil if none of it can be graded.
func (k answerKey) accuracy(all []*work) *domain.Accuracy {
	items := 0
	right := 0.0
	for _, w := range all {
		graded, misses := k.grade(w.position, w.goldAnswers)
		if graded > 0 {
			items++
			right += float64(graded-len(misses)) / float64(graded)
		}
	}
	if items == 0 {
		return nil
	}
	// An item is one trial however many questions it has, since its answers tend to be right or wrong together.
	interval := stats.ShareInterval(right, items)
	return &domain.Accuracy{Items: items, Share: right / float64(items), Low: interval.Low, High: interval.High}
}
