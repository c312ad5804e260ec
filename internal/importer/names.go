package importer

import (
	"context"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// scoreNames is what an import knows of the names that its scores have.
type scoreNames struct {
	criteria map[string]domain.Criterion // the project's, by name; nil until they are needed
	valid    map[string]string           // by the name in the file
	untitled []*untitled                 // in the order met
}

func (s *sender) loadCriteria(ctx context.Context) error {
	if s.names.criteria != nil {
		return nil
	}
	var listed domain.Criteria
	err := s.patiently(ctx, func() (err error) {
		listed, err = s.api.Criteria(ctx)
		return err
	})
	if err != nil {
		return err
	}
	s.names.valid = map[string]string{}
	s.names.criteria = map[string]domain.Criterion{}
	for _, criterion := range listed.Criteria {
		s.names.criteria[criterion.Name] = criterion
	}
	return nil
}

// makeCriteria leaves alone those that the project has.
func (s *sender) makeCriteria(ctx context.Context, criteria []placedCriterion) error {
	for _, criterion := range criteria {
		if err := s.loadCriteria(ctx); err != nil {
			return err
		}
		if _, exists := s.names.criteria[criterion.Name]; exists {
			continue
		}
		err := s.write(ctx, func() error {
			_, err := s.api.SetCriterion(ctx, criterion.Name, criterion.CriterionRule)
			return err
		})
		switch {
		case isAboutContent(err):
			s.fault(criterion.place, err)
		case err != nil:
			return err
		default:
			s.names.criteria[criterion.Name] = criterion.Criterion
		}
	}
	return nil
}

// nameScore gives a score a valid name, and its value the type and the spelling that the name takes.
func (s *sender) nameScore(ctx context.Context, score *domain.Judgement) (err error) {
	if err := s.loadCriteria(ctx); err != nil {
		return err
	}
	score.Name, err = s.validName(ctx, strings.TrimSpace(score.Name))
	if err != nil {
		return err
	}
	criterion, hasCriterion := s.names.criteria[score.Name]
	if hasCriterion {
		score.Value = fitted(score.Value, criterion)
		score.DataType = ""
		if err := criterion.Accept(score.Value); err != nil {
			return err
		}
	}
	*score, err = score.Clean()
	if err != nil {
		return err
	}
	if s.isRecords && len(criterion.Categories) == 0 {
		if err := s.respell(ctx, score); err != nil {
			return err
		}
	}
	s.names.noteValue(score.Name, score.Value)
	return nil
}

func (s *sender) validName(ctx context.Context, given string) (name string, err error) {
	if name, known := s.names.valid[given]; known {
		return name, nil
	}
	name = format.ScoreName(given)
	isTitle := name != given
	if s.isRecords {
		name, err = s.respellName(ctx, name)
		if err != nil {
			return "", err
		}
	}
	if isTitle {
		name = s.names.titled(given, name)
	}
	s.names.valid[given] = name
	return name, nil
}

// titled is the name of the project's criterion with a title. Without one it is the name made of that title.
func (n *scoreNames) titled(title, made string) string {
	if _, exists := n.criteria[made]; exists {
		return made
	}
	for name, criterion := range n.criteria {
		if strings.EqualFold(domain.OrZero(criterion.Title), title) {
			return name
		}
	}
	n.untitled = append(n.untitled, &untitled{name: made, title: domain.Clip(title, domain.MaxTitleLength-1)})
	return made
}

func (n *scoreNames) noteValue(name string, value domain.Value) {
	for _, named := range n.untitled {
		if named.name == name {
			named.note(value)
		}
	}
}

// fitted reads a value as its criterion's type, as a cell that says "1" or "Pass" may be meant.
func fitted(value domain.Value, criterion domain.Criterion) domain.Value {
	if criterion.DataType == domain.Boolean && (value == domain.Number(0) || value == domain.Number(1)) {
		return domain.Bool(value.Number == 1)
	}
	if criterion.Rank(value.String()) < 0 {
		for _, category := range criterion.Categories {
			if strings.EqualFold(category.Value, value.String()) {
				return domain.Category(category.Value)
			}
		}
	}
	if value.Type == criterion.DataType {
		return value
	}
	if typed, err := domain.ParseValue(value.String(), criterion.DataType); err == nil {
		return typed
	}
	return value
}
