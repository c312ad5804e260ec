package audit

import (
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

func (m *homeMaker) addDisputes() {
	keys, more := m.newest(`SELECT trace FROM disputed_traces`, homeDisputedTraces)
	m.addOpen(m.saidOn(keys, anyName, false, anyScore), more)

	// No table says which pairs are in dispute, so the newest preferences are read.
	keys, more = m.newest(`SELECT trace FROM preferences`, homePreferences)
	m.addOpen(m.saidOn(slices.Compact(keys), anyName, true, anyScore), more)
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
