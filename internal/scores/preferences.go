package scores

// A preference is stored, changed and recorded as a score is. Its target is a pair, and its table is its own.

import (
	"context"
	"regexp"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

var preferenceID = regexp.MustCompile(`^pref_[0-9a-f]{20}$`)

// preferenceOps keep a program that reads the history from taking a preference for a score.
var preferenceOps = map[domain.HistoryOp]domain.HistoryOp{
	domain.OpScoreSet:     domain.OpPreferenceSet,
	domain.OpScoreChanged: domain.OpPreferenceChanged,
	domain.OpScoreDeleted: domain.OpPreferenceDeleted,
}

const selectPreferences = `SELECT ` + shownOfScore + ` FROM preferences s JOIN authors k ON k.id = s.author `

// SetPreference sets the caller's choice between two traces, and reports whether it is new.
// The reply has the pair the way round that it was first given.
func (s Service) SetPreference(
	ctx context.Context,
	caller domain.Caller,
	given domain.NewPreference,
) (preference domain.Preference, created bool, err error) {
	given, err = given.Clean()
	if err != nil {
		return preference, false, err
	}
	set := func(tx *store.Tx) (stored domain.Preference, err error) {
		stored, created, err = Prefer(tx, given)
		return stored, err
	}
	preference, err = store.Write(ctx, s.Store, caller, store.LockReviews, set)
	return preference, created, err
}

// Prefer stores a clean preference as the caller's, and reports whether it is new.
func Prefer(tx *store.Tx, given domain.NewPreference) (_ domain.Preference, created bool, _ error) {
	pair, err := traces.FindPair(tx, given.TracePair)
	if err != nil {
		return domain.Preference{}, false, err
	}
	traces.KeepPairs(tx, pair)
	value := pair.Restate(domain.Category(given.Value), given.TracePair)
	old := Mine(tx, pair.Target(), given.Name)
	score, err := Set(tx, pair.Target(), domain.Judgement{Name: given.Name, Value: value, Comment: given.Comment}, old)
	return asPreference(score), old == nil, err
}

func asPreference(score domain.Score) domain.Preference {
	return domain.Preference{
		ID:        score.ID,
		Name:      score.Name,
		TracePair: domain.TracePair{A: score.TraceID, B: domain.OrZero(score.OtherTraceID)},
		Value:     score.Value.Text,
		Comment:   score.Comment,
		Source:    score.Source,
		Author:    score.Author,
		CreatedAt: score.CreatedAt,
		UpdatedAt: score.UpdatedAt,
	}
}

// Preferences lists one page of the preferences that the caller may see, by id.
func (s Service) Preferences(
	ctx context.Context,
	caller domain.Caller,
	query domain.PreferenceQuery,
) (domain.PreferencePage, error) {
	if query.After != "" && !preferenceID.MatchString(query.After) {
		return domain.PreferencePage{}, store.BadCursor("after")
	}
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (page domain.PreferencePage, _ error) {
		wanted, order, err := preferencesWanted(tx, query)
		if domain.HasCode(err, domain.NotFound) {
			return page, nil
		}
		if err != nil {
			return page, err
		}
		wanted.And(order+` > ?`, query.After)
		statement := selectPreferences + `WHERE ` + wanted.SQL() + ` ORDER BY ` + order + ` LIMIT ?`
		found, more := store.Page(db.All(tx, scanScore, statement, wanted.With(query.Limit+1)...), query.Limit)
		for _, score := range found {
			page.Preferences = append(page.Preferences, asPreference(score))
		}
		if more {
			page.Next = &found[len(found)-1].ID
		}
		return page, nil
	})
}

func preferencesWanted(tx *store.Tx, query domain.PreferenceQuery) (wanted *store.Conditions, order string, _ error) {
	wanted = tx.VisibleOfPairs()
	if query.Name != "" {
		if err := domain.CheckScoreName("name", query.Name); err != nil {
			return nil, "", err
		}
		wanted.And(`s.name = ?`, query.Name)
	}
	if query.Author != "" {
		wanted.And(`s.author = ?`, tx.AuthorID(query.Author))
	}
	if query.Trace == "" {
		return wanted, `s.id`, nil
	}
	trace, err := traces.Find(tx, query.Trace)
	if err != nil {
		return nil, "", err
	}
	firsts := `SELECT trace FROM pairs ` + tx.UsingIndex("pairs_by_other_trace") + `
		WHERE project = ? AND other_trace = ? UNION SELECT ?`
	wanted.And(`s.trace IN (`+firsts+`)`, tx.Project, trace.Key, trace.Key)
	wanted.And(`(s.trace_id = ? OR s.part = ?)`, trace.HexID(), string(domain.PairPart(trace.HexID())))
	return wanted, `(s.id || '')`, nil // an expression, so that the few rows are sorted and no index on id is walked
}

// PreferencesAbout lists the visible preferences on one pair, oldest first.
func PreferencesAbout(tx *store.Tx, target store.Target) []domain.Score {
	about := tx.About(target)
	wanted := tx.VisibleOfPairs().And(about.SQL(), about.Args...)
	return db.All(tx, scanScore, selectPreferences+`WHERE `+wanted.SQL()+` ORDER BY s.id || ''`, wanted.Args...)
}

// DeletePreference deletes a preference: the caller's own or, with traces:write, anyone's.
func (s Service) DeletePreference(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		wanted := store.Where(`s.project = ?`, tx.Project)
		if !caller.Can(domain.ToWrite) {
			wanted = tx.VisibleOfPairs()
		}
		wanted.And(`s.id = ?`, domain.Label(id))
		preference, found := db.One(tx, scanScore, selectPreferences+`WHERE `+wanted.SQL(), wanted.Args...)
		if !found {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "there is no preference with this id")
		}
		if preference.Author.ID != caller.Author.ID && !caller.Can(domain.ToWrite) {
			return domain.Deleted{}, domain.Errorf(domain.Forbidden,
				"deleting another author's preference needs the scope traces:write")
		}
		Delete(tx, &preference)
		return domain.Deleted{Deleted: id}, nil
	})
}

// isJudgedAsSideB reports whether a person has said something of a pair that is stored under its other trace.
func isJudgedAsSideB(tx *store.Tx, trace int64) bool {
	for _, pair := range traces.PairsTo(tx, []int64{trace}) {
		about := tx.About(pair.Target()).And(`(SELECT kind FROM authors WHERE id = s.author) = 'person'`)
		for _, table := range []string{"preferences", "rulings"} {
			if tx.Exists(`SELECT 1 FROM `+table+` s WHERE `+about.SQL(), about.Args...) {
				return true
			}
		}
	}
	return false
}
