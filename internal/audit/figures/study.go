package figures

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
)

// Study is the scores of one name and type, arranged for making figures. Its
// methods change nothing, so they may run at the same time.
type Study struct {
	subject   domain.Subject
	criterion *domain.Criterion // nil unless it is of the subject's type
	scale     scale
	authors   []*domain.Author // by name
	items     []item           // oldest first
}

// item is one target, with its values as codes of the scale.
type item struct {
	Target
	people, machines []mark // by author
	ruling, final    int32  // noCode if there is none
}

// mark is one author's value. The author is an index into Study.authors.
type mark struct{ author, code int32 }

// New picks the data type and the level, and leaves out all values of other types.
// It refuses a level that makes no sense for the type.
func New(query domain.AuditQuery, data Data) (*Study, error) {
	subject, criterion, err := chooseSubject(query, data)
	if err != nil {
		return nil, err
	}
	study := &Study{subject: subject, criterion: criterion, scale: newScale(subject.DataType, criterion, data)}
	study.arrange(study.entries(data.Ratings), data)
	return study, nil
}

// Subject says what the figures are about.
func (s *Study) Subject() domain.Subject { return s.subject }

// entry is a rating whose value is a point of the scale.
type entry struct {
	Target
	point  float64
	author int32
}

// entries lists the ratings of the subject's type by target, then author, and notes who the authors are.
func (s *Study) entries(ratings []Rating) []entry {
	index := map[*domain.Author]int32{}
	for _, rating := range ratings {
		if _, seen := index[rating.Author]; !seen && rating.Value.Type == s.subject.DataType {
			index[rating.Author] = 0
			s.authors = append(s.authors, rating.Author)
		}
	}
	slices.SortFunc(s.authors, func(a, b *domain.Author) int { return compareAuthors(*a, *b) })
	for i, author := range s.authors {
		index[author] = int32(i)
	}
	entries := make([]entry, 0, len(ratings))
	for _, rating := range ratings {
		if rating.Value.Type == s.subject.DataType {
			entries = append(entries, entry{rating.Target, s.scale.point(rating.Value), index[rating.Author]})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.Trace != b.Trace {
			return cmp.Compare(a.Trace, b.Trace)
		}
		return cmp.Or(cmp.Compare(a.Span, b.Span), cmp.Compare(a.author, b.author))
	})
	return entries
}

func compareAuthors(a, b domain.Author) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
}

// arrange gathers sorted entries into items. The scale can be numbered only once
// the final labels are known, since a median may be a value that nobody gave.
func (s *Study) arrange(entries []entry, data Data) {
	groups := groupByTarget(entries)
	s.items = make([]item, len(groups))
	finals := make([]domain.Value, len(groups))
	points := make([]float64, 0, len(entries)+len(groups))
	var people []domain.Value
	for i, group := range groups {
		people = people[:0]
		for _, e := range group {
			points = append(points, e.point)
			if s.isPerson(e.author) {
				people = append(people, s.scale.valueAt(e.point))
			}
		}
		if data.Standing != nil {
			people = slices.DeleteFunc(
				append(people[:0], data.Standing[group[0].Target]...),
				func(value domain.Value) bool { return value.Type != s.subject.DataType },
			)
		}
		ruling := data.Rulings[group[0].Target]
		if ruling.Type != s.subject.DataType {
			ruling = domain.Value{}
		}
		s.items[i] = item{Target: group[0].Target, ruling: noCode, final: noCode}
		finals[i] = FinalLabel(ruling, people)
		if !finals[i].IsNull() {
			points = append(points, s.scale.point(finals[i]))
		}
	}
	s.scale.number(points)

	marks := make([]mark, 0, len(entries))
	marksOf := func(group []entry, people bool) []mark {
		start := len(marks)
		for _, e := range group {
			if s.isPerson(e.author) == people {
				marks = append(marks, mark{e.author, s.scale.code(e.point)})
			}
		}
		return marks[start:]
	}
	for i, group := range groups {
		item := &s.items[i]
		item.people = marksOf(group, true)
		item.machines = marksOf(group, false)
		if !finals[i].IsNull() {
			item.final = s.scale.code(s.scale.point(finals[i]))
		}
		if data.Rulings[item.Target].Type == s.subject.DataType {
			item.ruling = item.final
		}
	}
}

func groupByTarget(entries []entry) (groups [][]entry) {
	start := 0
	for i := range entries {
		if i+1 == len(entries) || entries[i+1].Target != entries[i].Target {
			groups = append(groups, entries[start:i+1])
			start = i + 1
		}
	}
	return groups
}

func (s *Study) isPerson(author int32) bool { return s.authors[author].Kind == domain.Person }

// usage counts the scores that have each code.
func (s *Study) usage() (people, machines []int) {
	people = make([]int, s.scale.size())
	machines = make([]int, s.scale.size())
	for i := range s.items {
		for _, m := range s.items[i].people {
			people[m.code]++
		}
		for _, m := range s.items[i].machines {
			machines[m.code]++
		}
	}
	return people, machines
}
