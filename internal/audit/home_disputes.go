package audit

import (
	"maps"
	"math"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

func (m *homeMaker) addDisputes() {
	keys, more := m.newest(`SELECT trace FROM disputed_traces`, homeDisputedTraces)
	newest := m.saidOn(keys, anyName, false, anyScore)
	if more {
		small := m.disputesOfSmallScores()
		maps.DeleteFunc(newest, func(name string, _ *figures.Data) bool { return small[name] != nil })
		m.addOpen(small, false)
	}
	m.addOpen(newest, more)

	// No table says which pairs are in dispute, so the newest preferences are read.
	keys, more = m.newest(`SELECT trace FROM preferences`, homePreferences)
	m.addOpen(m.saidOn(slices.Compact(keys), anyName, true, anyScore), more)
}

// disputesOfSmallScores reads all the disputes of each name that people have scored
// only a little, since a large score's may have crowded them out of the newest.
func (m *homeMaker) disputesOfSmallScores() said {
	const anyKey = math.MinInt64
	isDisputed := store.Exists(`disputed_traces d WHERE d.project = s.project AND d.trace = s.trace`)
	names := slices.DeleteFunc(m.scoreNames(), func(name string) bool {
		return !saidByAny(m.people, name).hasAny(m.Tx, anyKey)
	})
	small := said{}
	for _, name := range names {
		scores := saidByAny(m.people, name).first(m.Tx, domain.Lots, anyKey)
		if scores.hasMoreThan(m.Tx, peoplesScoresEach(names)) {
			continue
		}
		keys := db.Column[int64](m.Tx, `SELECT DISTINCT s.trace`+scores.from+` AND `+isDisputed, scores.args...)
		maps.Copy(small, m.saidOn(keys, name, false, anyScore))
	}
	return small
}

func (m *homeMaker) newest(selectTraces string, most int) (keys []int64, more bool) {
	query := selectTraces + ` WHERE project = ? ORDER BY trace DESC LIMIT ?`
	return store.Page(db.Column[int64](m.Tx, query, m.Project, most+1), most)
}

// addOpen lists the names that have open disputes, with a count unless only a part was read.
func (m *homeMaker) addOpen(all said, isPartial bool) {
	for _, name := range all.names() {
		study := m.study(all, name)
		if study == nil {
			continue
		}
		isRuled := func(disputed figures.Disputed) bool { return disputed.Ruled }
		open := len(slices.DeleteFunc(study.Disputes(), isRuled))
		if open == 0 {
			continue
		}
		disputes := domain.OpenDisputes{Name: name, DataType: study.Subject().DataType, Title: study.Title()}
		if study.Subject().OfPairs {
			disputes.DataType = domain.PreferenceType
		}
		if !isPartial {
			disputes.Open = &open
		}
		m.home.Disputes = append(m.home.Disputes, disputes)
	}
}
