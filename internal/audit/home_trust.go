package audit

import (
	"context"
	"slices"

	"divergent/internal/db"
)

// addTrust reads each name by itself, so that a large score takes no room from a small one.
func (m *homeMaker) addTrust(ctx context.Context) error {
	ruled := db.Column[string](m.Tx, `SELECT DISTINCT name FROM rulings WHERE project = ? AND trace >= ?`,
		m.Project, m.fromKey)
	names := slices.DeleteFunc(m.scoreNames(), func(name string) bool {
		return !slices.Contains(ruled, name) && !saidByAny(m.people, name).hasAny(m.Tx, m.fromKey)
	})
	for _, name := range names {
		keys, lots := m.labelledTraces(name, slices.Contains(ruled, name), peoplesScoresEach(names))
		study := m.study(m.saidOn(keys, name, false, anyScore), name)
		if study == nil {
			continue
		}
		movements, err := study.TrustMovements(ctx, m.previous, m.now)
		if err != nil {
			return err
		}
		for _, movement := range movements {
			movement.Lots = lots
			m.home.Trust = append(m.home.Trust, movement)
		}
		m.noteIfUnsampled(study)
	}
	return nil
}

// peoplesScoresEach is how many of people's scores are read for each of some names.
func peoplesScoresEach(names []string) int {
	return min(homePeoplesScores, homeAllPeoplesScores/len(names))
}

// labelledTraces lists the traces on which people scored a name or ruled on it, in as many lots as there is room for.
func (m *homeMaker) labelledTraces(name string, hasRulings bool, most int) (keys []int64, lots int) {
	scores := saidByAny(m.people, name)
	lots = scores.lotsThatFit(m.Tx, most, m.fromKey)
	if hasRulings {
		lots = min(lots, rulingsOf(name).atMost(m.Tx, most, m.fromKey).lots)
		keys = rulingsOf(name).first(m.Tx, lots, m.fromKey).traces(m.Tx)
	}
	keys = append(keys, scores.first(m.Tx, lots, m.fromKey).traces(m.Tx)...)
	slices.Sort(keys)
	return slices.Compact(keys), lots
}
