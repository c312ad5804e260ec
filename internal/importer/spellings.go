package importer

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"divergent/internal/domain"
)

const (
	// These keep memory and time the same if a column of free text is taken for a label, or for its name.
	mostSpellings = 50_000
	mostNames     = 1000

	// A project's spellings are learned from this many of a name's scores, the oldest first.
	spellingPages    = 25
	spellingPageSize = 200
)

// spellings gives each name, and each of its categories, one spelling, since people type Good and good for the same.
type spellings struct {
	names     []string // the project's, and then the file's; nil until they are needed
	first     map[category]string
	isLearned map[string]bool // from the project, by name
}

type category struct{ name, folded string }

func newSpellings() spellings {
	return spellings{first: map[category]string{}, isLearned: map[string]bool{}}
}

// of is the first spelling that a category was met in.
func (s spellings) of(name, text string) string {
	key := category{name, cases.Fold().String(strings.TrimSpace(text))}
	if first, isKnown := s.first[key]; isKnown {
		return first
	}
	if len(s.first) < mostSpellings {
		s.first[key] = strings.Clone(text) // a cell would keep its whole row in memory
	}
	return text
}

// respellName gives a name the letter case that the project has for it, or else the file's first.
func (s *sender) respellName(ctx context.Context, name string) (string, error) {
	if s.spellings.names == nil {
		if err := s.learnNames(ctx); err != nil {
			return "", err
		}
	}
	names := s.spellings.names
	if slices.Contains(names, name) {
		return name, nil
	}
	if at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
		return names[at], nil
	}
	if len(names) < mostNames {
		s.spellings.names = append(s.spellings.names, name)
	}
	return name, nil
}

func (s *sender) learnNames(ctx context.Context) error {
	var listed domain.ScoreNames
	err := s.patiently(ctx, func() (err error) {
		listed, err = s.api.AllScoreNames(ctx)
		return err
	})
	for _, known := range listed.Names {
		s.spellings.names = append(s.spellings.names, known.Name)
	}
	return err
}

// respell gives a category the spelling that the project has for it, or else the file's first.
func (s *sender) respell(ctx context.Context, score *domain.Judgement) error {
	if score.Value.Type != domain.Categorical {
		return nil
	}
	if !s.spellings.isLearned[score.Name] {
		if err := s.learnSpellings(ctx, score.Name); err != nil {
			return err
		}
		s.spellings.isLearned[score.Name] = true
	}
	score.Value = domain.Category(s.spellings.of(score.Name, score.Value.Text))
	return nil
}

func (s *sender) learnSpellings(ctx context.Context, name string) error {
	query := domain.ScoreQuery{Name: name, Limit: spellingPageSize}
	for range spellingPages {
		var page domain.ScorePage
		err := s.patiently(ctx, func() (err error) {
			page, err = s.api.Scores(ctx, query)
			return err
		})
		if err != nil {
			return err
		}
		for _, score := range page.Scores {
			if score.Value.Type == domain.Categorical {
				s.spellings.of(name, score.Value.Text)
			}
		}
		if page.Next == nil {
			break
		}
		query.After = *page.Next
	}
	return nil
}
