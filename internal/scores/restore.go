package scores

// Restoring clean labels from an archive. One that is in the project already, because the archive came
// from here or was imported before, is left alone unless it is an imported author's and the archive's is newer.

import (
	"cmp"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// Restorer stores archived labels. It needs the reviews lock. Each method reports what it stored.
type Restorer struct {
	*store.Tx
	batch *batch
}

// NewRestorer starts on some labels.
func NewRestorer(tx *store.Tx) Restorer {
	return Restorer{Tx: tx, batch: &batch{tx: tx, authors: map[domain.ImportedAuthor]domain.Author{}}}
}

// Target finds what a label is about, and turns the label the way round that its pair is stored.
func (r Restorer) Target(label *domain.ArchivedLabel) (store.Target, error) {
	if label.OtherTraceID == "" {
		return traces.FindPart(r.Tx, label.TraceID, label.Part())
	}
	given := domain.TracePair{A: label.TraceID, B: label.OtherTraceID}
	pair, err := traces.FindPair(r.Tx, given)
	if err != nil {
		return store.Target{}, err
	}
	traces.KeepPairs(r.Tx, pair)
	label.Value = pair.Restate(label.Value, given)
	return pair.Target(), nil
}

// AsAuthor continues the transaction as a label's author, at the time when they last changed it.
func (r Restorer) AsAuthor(label domain.ArchivedLabel) (*store.Tx, error) {
	author, err := r.batch.author(&label.Author)
	caller := r.Caller
	caller.Author = author
	tx := r.As(caller)
	if !label.UpdatedAt.IsZero() {
		tx.Now = label.UpdatedAt.UnixMicro()
	}
	return tx, err
}

// Scores stores many scores at once. A new one keeps its id.
func (r Restorer) Scores(labels []domain.ArchivedLabel) (stored int, _ error) {
	var ids []string
	var named []domain.NewScore
	for _, label := range labels {
		ids = append(ids, label.ID)
		named = append(named, domain.NewScore{TraceID: label.TraceID})
	}
	taken := r.takenIDs("scores", ids)
	targets := traces.NewTargetFinder(r.Tx, named)
	var onGold []int
	for _, label := range labels {
		if taken.isOwnWork(label.ID) {
			continue
		}
		target, err := targets.Find(label.TraceID, label.Part())
		if err != nil {
			return 0, err
		}
		score, err := r.scoreOf(label, target, taken)
		if err != nil {
			return 0, err
		}
		if label.OnGold {
			onGold = append(onGold, len(r.batch.entries))
		}
		r.batch.entries = append(r.batch.entries, entry{target: target, score: score, isDated: true})
	}
	if len(r.batch.entries) == 0 {
		return 0, nil
	}
	result, err := r.batch.store()
	if err != nil {
		return 0, err
	}
	for _, i := range onGold {
		r.markAsGold(result.Scores[i])
	}
	return result.Created + result.Updated, nil
}

// takenIDs holds the author of each id that is in use.
type takenIDs map[string]domain.Author

func (r Restorer) takenIDs(table string, ids []string) takenIDs {
	taken := takenIDs{}
	query := `SELECT s.id, k.id, k.name, k.kind, k.imported FROM ` + table + ` s JOIN authors k ON k.id = s.author
		WHERE s.project = ? AND s.id IN (?)`
	r.Each(query, db.Args(r.Project, db.In(ids)), func(row db.Row) error {
		var id string
		var author domain.Author
		err := row.Scan(&id, &author.ID, &author.Name, &author.Kind, &author.Imported)
		taken[id] = author
		return err
	})
	return taken
}

// isOwnWork reports whether an id is of a score that someone gave in this project.
func (taken takenIDs) isOwnWork(id string) bool {
	author, isTaken := taken[id]
	return isTaken && !author.Imported
}

// scoreOf makes a label's score, which has no id if the label's is in use.
func (r Restorer) scoreOf(label domain.ArchivedLabel, target store.Target, taken takenIDs) (domain.Score, error) {
	author, isTaken := taken[label.ID]
	if !isTaken {
		var err error
		author, err = r.batch.author(&label.Author)
		if err != nil {
			return domain.Score{}, err
		}
	}
	score := newScore(r.Tx, target, label.Judgement(), author)
	score.CreatedAt = cmp.Or(label.CreatedAt, score.CreatedAt)
	score.UpdatedAt = cmp.Or(label.UpdatedAt, score.UpdatedAt)
	if !isTaken && label.ID != "" {
		score.ID = label.ID
		taken[label.ID] = author
	}
	return score, nil
}

func (r Restorer) markAsGold(score domain.Score) {
	table := store.ScoreTable(score.Part().IsPair())
	r.Exec(`UPDATE `+table+` SET on_gold = TRUE WHERE project = ? AND id = ?`, r.Project, score.ID)
}

// Preference stores a choice between two traces. A new one keeps its id.
func (r Restorer) Preference(label domain.ArchivedLabel) (isStored bool, _ error) {
	taken := r.takenIDs("preferences", []string{label.ID})
	if taken.isOwnWork(label.ID) {
		return false, nil
	}
	target, err := r.Target(&label)
	if err != nil {
		return false, err
	}
	preference, err := r.scoreOf(label, target, taken)
	if err != nil {
		return false, err
	}
	old := Mine(r.As(domain.Caller{Project: r.Caller.Project, Author: preference.Author}), target, label.Name)
	if old != nil && !(entry{score: preference, isDated: true}).replaces(old) {
		return false, nil
	}
	preference.ID = cmp.Or(domain.OrZero(old).ID, preference.ID, newScoreID(target.Part))
	if err := Put(r.Tx, target, preference, old); err != nil {
		return false, err
	}
	if label.OnGold {
		r.markAsGold(preference)
	}
	return true, nil
}

// Ruling stores a ruling, unless the target has one of that name that is as recent.
func (r Restorer) Ruling(label domain.ArchivedLabel) (isStored bool, _ error) {
	target, err := r.Target(&label)
	if err != nil {
		return false, err
	}
	if r.hasSince("rulings", target, store.Where(`s.name = ?`, label.Name), label.UpdatedAt) {
		return false, nil
	}
	tx, err := r.AsAuthor(label)
	if err != nil {
		return false, err
	}
	SetRuling(tx, target, label.Judgement())
	return true, nil
}

// Correction stores the answer that an author expected.
func (r Restorer) Correction(label domain.ArchivedLabel) (isStored bool, _ error) {
	trace, err := traces.FindTarget(r.Tx, label.TraceID, label.SpanID)
	if err != nil {
		return false, err
	}
	target := trace.Target(label.Part())
	if r.hasSince("corrections", target, store.Where(`s.author = ?`, label.AuthorID), time.Time{}) {
		return false, nil
	}
	tx, err := r.AsAuthor(label)
	if err != nil {
		return false, err
	}
	if r.hasSince("corrections", target, store.Where(`s.author = ?`, tx.Caller.Author.ID), label.UpdatedAt) {
		return false, nil
	}
	deleteCorrection(tx, trace, label.SpanID)
	InsertCorrection(tx, trace, domain.NewCorrection{SpanID: label.SpanID, Text: label.Text})
	return true, nil
}

// hasSince reports whether a table has such a row about a target, changed at a time or later. Blindness hides none.
func (r Restorer) hasSince(table string, target store.Target, such *store.Conditions, since time.Time) bool {
	wanted := r.About(target).And(such.SQL(), such.Args...).And(`s.updated_at >= ?`, max(since.UnixMicro(), 0))
	return r.Exists(`SELECT 1 FROM `+table+` s `+r.IndexFor(table, target.Part)+` WHERE `+wanted.SQL(), wanted.Args...)
}
