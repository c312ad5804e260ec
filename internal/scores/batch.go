package scores

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// SetScores sets many scores, or none if any is refused. Unlike SetScore, it leaves an unchanged score alone.
func (s Service) SetScores(
	ctx context.Context,
	caller domain.Caller,
	request domain.NewScores,
) (domain.SetScores, error) {
	err := domain.CheckMayImportScores(caller)
	if err != nil && slices.ContainsFunc(request.Scores, domain.NewScore.NeedsAdmin) {
		return domain.SetScores{}, err
	}
	request, err = request.Clean(s.Store.Options.Now())
	if err != nil {
		return domain.SetScores{}, err
	}
	return store.Write(ctx, s.Store, caller, store.LockReviewsInBulk, func(tx *store.Tx) (domain.SetScores, error) {
		return SetAll(tx, request.Scores, Criteria(tx))
	})
}

// SetAll sets up to domain.MaxScoresPerCall clean scores, holding each to its criterion if that is among those given.
func SetAll(tx *store.Tx, scores []domain.NewScore, criteria []domain.Criterion) (domain.SetScores, error) {
	b := &batch{tx: tx, criteria: map[string]domain.Criterion{}, authors: map[domain.ImportedAuthor]domain.Author{}}
	for _, criterion := range criteria {
		b.criteria[criterion.Name] = criterion
	}
	if err := b.resolve(scores); err != nil {
		return domain.SetScores{}, err
	}
	return b.store()
}

// batch is scores that are being set together.
type batch struct {
	tx      *store.Tx
	entries []entry
	stored  map[slot]*domain.Score
	held    map[int64]int // how many scores each trace has

	criteria map[string]domain.Criterion
	authors  map[domain.ImportedAuthor]domain.Author
}

type entry struct {
	target  store.Target
	score   domain.Score
	isDated bool
}

// question is a name asked of a target. A session is one target whichever turn it was judged through.
type question struct {
	trace int64
	part  domain.TracePart
	name  string
}

// slot holds one score at most.
type slot struct {
	question
	author string
}

func slotOf(trace int64, score domain.Score) slot {
	part := score.Part()
	if part.IsSession() {
		trace = 0
	}
	return slot{question{trace, part, score.Name}, score.Author.ID}
}

func (e entry) slot() slot { return slotOf(e.target.Trace, e.score) }

// resolve finds each score's target and author, and checks its value.
func (b *batch) resolve(scores []domain.NewScore) error {
	targets := traces.NewTargetFinder(b.tx, scores)
	b.entries = make([]entry, len(scores))
	for i, given := range scores {
		target, err := targets.Find(given.TraceID, given.Part())
		if err != nil {
			return domain.InScore(i, err)
		}
		if err := b.checkValue(given.Judgement); err != nil {
			return domain.InScore(i, err)
		}
		author, err := b.author(given.Author)
		if err != nil {
			return domain.InScore(i, err)
		}
		score := newScore(b.tx, target, given.Judgement, author)
		score.CreatedAt = cmp.Or(given.CreatedAt, score.CreatedAt)
		score.UpdatedAt = cmp.Or(given.UpdatedAt, score.UpdatedAt)
		b.entries[i] = entry{target: target, score: score, isDated: !given.UpdatedAt.IsZero()}
	}
	return nil
}

func (b *batch) checkValue(judgement domain.Judgement) error {
	criterion, exists := b.criteria[judgement.Name]
	if !exists {
		return nil
	}
	return criterion.Accept(judgement.Value)
}

func (b *batch) author(named *domain.ImportedAuthor) (domain.Author, error) {
	if named == nil {
		return b.tx.Caller.Author, nil
	}
	if author, known := b.authors[*named]; known {
		return author, nil
	}
	author, err := ImportedAuthor(b.tx, *named)
	b.authors[*named] = author
	return author, err
}

// loadStored reads every score that the batch's traces and sessions have.
func (b *batch) loadStored() {
	b.stored = map[slot]*domain.Score{}
	b.held = map[int64]int{}
	var keys []int64
	var sessions []string
	for _, e := range b.entries {
		keys = append(keys, e.target.Trace)
		if e.target.Part.IsSession() {
			sessions = append(sessions, string(e.target.Part))
		}
	}
	load := func(index string, wanted *store.Conditions, found func(trace int64)) {
		b.tx.Each(`SELECT `+shownOfScore+`, s.trace FROM scores s `+index+` JOIN authors k ON k.id = s.author
			WHERE `+wanted.SQL(), wanted.Args, func(row db.Row) error {
			var trace int64
			score, err := scanScoreAnd(row, &trace)
			b.stored[slotOf(trace, score)] = &score
			found(trace)
			return err
		})
	}
	ofTraces := store.Where(`s.project = ? AND s.trace IN (?)`, b.tx.Project, db.In(slices.Compact(keys)))
	load("", ofTraces, func(trace int64) { b.held[trace]++ })
	if len(sessions) > 0 {
		ofSessions := store.Where(`s.project = ? AND s.part IN (?) AND `+store.OfSession, b.tx.Project, db.In(sessions))
		load(b.tx.UsingIndex("scores_by_session"), ofSessions, func(int64) {})
	}
}

// store inserts the new scores in bulk, and replaces the changed ones one by one.
func (b *batch) store() (result domain.SetScores, _ error) {
	b.loadStored()
	winners := b.winners()
	var created []entry
	var changed []int
	for i := range b.entries {
		e := &b.entries[i]
		old := b.stored[e.slot()]
		switch {
		case winners[e.slot()] != i, old != nil && !e.replaces(old):
			result.Unchanged++
		case old != nil:
			changed = append(changed, i)
		case b.held[e.target.Trace] >= domain.MaxScoresPerTrace:
			return result, domain.InScore(i, errFull("this trace has %d scores"))
		default:
			b.held[e.target.Trace]++
			if e.score.ID == "" { // one from an archive has its own
				e.score.ID = newScoreID(e.target.Part)
			}
			b.stored[e.slot()] = &e.score
			created = append(created, *e)
		}
	}
	b.insert(created)
	for _, i := range changed {
		e := &b.entries[i]
		old := b.stored[e.slot()]
		e.score.ID = old.ID
		e.score.CreatedAt = old.CreatedAt
		if err := Put(b.tx, e.target, e.score, old); err != nil {
			return result, domain.InScore(i, err)
		}
		b.stored[e.slot()] = &e.score
	}
	result.Created = len(created)
	result.Updated = len(changed)
	result.Scores = make([]domain.Score, len(b.entries))
	for i, e := range b.entries {
		result.Scores[i] = *b.stored[e.slot()]
	}
	return result, nil
}

// winners gives the entry that counts for each slot: the last, unless its date is earlier.
func (b *batch) winners() map[slot]int {
	winners := make(map[slot]int, len(b.entries))
	for i, e := range b.entries {
		rival, isContested := winners[e.slot()]
		if !isContested || !e.score.UpdatedAt.Before(b.entries[rival].score.UpdatedAt) {
			winners[e.slot()] = i
		}
	}
	return winners
}

// replaces reports whether the entry says something new. An old file mustn't undo what a later one said.
func (e entry) replaces(old *domain.Score) bool {
	isStale := e.isDated && e.score.UpdatedAt.Before(old.UpdatedAt)
	return !isStale && !IsUnchanged(old, e.score.Value, domain.OrZero(e.score.Comment))
}

// insert does for many new scores what Put does for one.
func (b *batch) insert(created []entry) {
	if len(created) == 0 {
		return
	}
	rows := make([]any, 0, len(created)*len(scoreColumnList))
	events := make([]history.Event, len(created))
	var judged, commented []int64
	for i, e := range created {
		rows = append(rows, scoreValues(b.tx, e.target.Trace, e.score)...)
		events[i] = scoreEvent(nil, &e.score)
		if e.score.Author.Kind == domain.Person {
			judged = append(judged, e.target.Trace)
		}
		if e.score.Comment != nil {
			commented = append(commented, e.target.Trace)
		}
	}
	b.tx.Insert("scores", scoreColumnList, rows)
	publishAll(b.tx, created)
	traces.RemarksChanged(b.tx, commented...)
	history.RecordAll(b.tx, events)
	traces.AddHold(b.tx, traces.Judged, slices.Compact(judged)...)
	RefreshDisputed(b.tx, b.newlyDisputed(created))
}

// newlyDisputed lists the traces on which people now differ. On the others a new score has changed nothing.
func (b *batch) newlyDisputed(created []entry) (keys []int64) {
	answers := map[question]domain.Value{}
	differs := map[question]bool{}
	for at, score := range b.stored {
		if score.Author.Kind != domain.Person {
			continue
		}
		if other, isAnswered := answers[at.question]; isAnswered && other != score.Value {
			differs[at.question] = true
		}
		answers[at.question] = score.Value
	}
	for _, e := range created {
		if differs[e.slot().question] {
			keys = append(append(keys, e.target.Trace), tracesScoredFor(b.tx, e.target.Part)...)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func errFull(what string) error {
	return domain.Errorf(domain.ScoreLimit, "%s, the most it can hold; replace or delete one",
		fmt.Sprintf(what, domain.MaxScoresPerTrace))
}
