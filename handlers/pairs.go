package handlers

import (
	"divergent/internal/domain"
	"divergent/views/audit"
	"divergent/views/reading"
	"divergent/views/review"
)

func (v *Visit) pair() (domain.TracePair, error) {
	return domain.TracePair{A: v.Param("trace"), B: v.Param("other")}.Clean("")
}

// Pair shows two traces side by side, with what was said of them.
func (v *Visit) Pair() error {
	if err := v.caller.Scopes.Require(domain.ToReadTraces); err != nil {
		return err
	}
	pair, err := v.pair()
	if err != nil {
		return err
	}
	content, err := v.api.LinkedPair(v.ctx, pair)
	if err != nil {
		return err
	}
	preferences, err := v.preferencesOn(pair)
	if err != nil {
		return err
	}
	return v.render(audit.PairPage(reading.Pair{PairContent: content, Lettered: true}, preferences, v.place().From))
}

// preferencesOn lists the preferences between two traces, restated for this way round.
func (v *Visit) preferencesOn(pair domain.TracePair) (said []domain.Score, _ error) {
	query := domain.PreferenceQuery{Trace: pair.B, Limit: 200}
	for {
		page, err := v.api.Preferences(v.ctx, query)
		if err != nil {
			return nil, err
		}
		for _, each := range page.Preferences {
			if each.TracePair == pair || each.TracePair == pair.Reversed() {
				value := pair.Restate(domain.Category(each.Value), each.TracePair)
				said = append(said, domain.Score{
					TraceID: each.A, Name: each.Name, Value: value, Comment: each.Comment, Author: each.Author,
				})
			}
		}
		if page.Next == nil {
			return said, nil
		}
		query.After = *page.Next
	}
}

// PairReading is the two answers alone: for a dispute, and for showing long ones in full.
func (v *Visit) PairReading() error {
	pair, err := v.pair()
	if err != nil {
		return err
	}
	content, err := v.api.LinkedPair(v.ctx, pair)
	if err != nil {
		return err
	}
	return v.render(reading.PairView(reading.Pair{
		PairContent: content,
		Lettered:    v.QueryParam("lettered") != "",
		Full:        v.QueryParam("full") != "",
	}))
}

// SavePairRuling gives, changes or withdraws a lead's final word on a pair.
func (v *Visit) SavePairRuling() error {
	pair, err := v.pair()
	if err != nil {
		return err
	}
	return v.saveRuling(func(edit domain.Edit) (domain.EditedRuling, error) {
		return v.api.EditPairRuling(v.ctx, pair, edit)
	})
}

// withPair gives a review screen the item's two answers. Nothing else of either trace is loaded.
func (v *Visit) withPair(page review.Screen, viewpoint domain.Viewpoint) (review.Screen, error) {
	content, err := v.api.LinkedPair(v.ctx, *page.Item.Pair)
	if err != nil {
		return page, err
	}
	page.Pair = &reading.Pair{PairContent: content}
	names, err := v.api.ScoreNamesFrom(v.ctx, viewpoint)
	page.Pane.Scores.Names = names.Names
	return page, err
}

// pairRulings reads the rulings on a queue's questions about a pair. An edit that changes nothing gives what is stored.
func (v *Visit) pairRulings(pair domain.TracePair, names []string) (rulings []domain.Ruling, _ error) {
	for _, name := range names {
		stored, err := v.api.EditPairRuling(v.ctx, pair, domain.Edit{Name: name})
		if err != nil {
			return nil, err
		}
		if stored.Ruling != nil {
			rulings = append(rulings, *stored.Ruling)
		}
	}
	return rulings, nil
}
