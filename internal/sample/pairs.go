package sample

import (
	"cmp"

	"divergent/internal/domain"
)

// better is the name of the preferences between the app's two releases.
const better = "sample.better"

// Preference is one author's choice between the previous release's answer, a, and the current one's.
type Preference struct {
	Author int // an index into Set.Authors
	domain.NewPreference
}

// compareReleases pairs the first two playings of each question that the releases answered differently.
func compareReleases(exchanges []exchange) (preferences []Preference) {
	plot := newDice(plotSeed) // its own, so that the pairs and the scores don't depend on each other
	earlier := map[string]exchange{}
	for _, e := range exchanges {
		if e.turn.Earlier == nil || e.turn.Reply.Answer == "" {
			continue
		}
		old, found := earlier[e.turn.User]
		delete(earlier, e.turn.User)
		if e.earlier {
			earlier[e.turn.User] = e
		} else if found {
			preferences = append(preferences, comparePlayings(old, e, plot)...)
		}
	}
	return preferences
}

func comparePlayings(old, current exchange, plot dice) (preferences []Preference) {
	values := []string{domain.PreferA, domain.Tie, domain.PreferB}
	truth := values[1+cmp.Compare(current.turn.Reply.Helpful, old.turn.Reply.Helpful)]
	for _, author := range []int{carefulReviewer, hastyReviewer, judge} {
		value := truth
		if author != carefulReviewer && plot.chance(0.25) {
			value = pick(plot, values)
		}
		pair := domain.TracePair{A: old.ID, B: current.ID}
		preferences = append(preferences,
			Preference{author, domain.NewPreference{Name: better, TracePair: pair, Value: value}})
	}
	return preferences
}
