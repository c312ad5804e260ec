package figures

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"divergent/internal/domain"
)

// Study is the scores of one name and type, arranged for making figures. Its
// methods, but for those that describe or sort it, change nothing, so they may run at the same time.
type Study struct {
	firstAnswers bool // whether people's marks are their first answers in a queue
	subject      domain.Subject
	criterion    *domain.Criterion // nil unless it is of the subject's type
	scale        scale
	authors      []*domain.Author // by name
	parts        []domain.TracePart
	sides        map[domain.Author]sideCount
	compared     *domain.FilterPair
	items        []item       // oldest first
	facts        []TraceFacts // of each item, once they are described
	marks        []mark       // item after item: people's by author, then machines' by author

	// How many scores have each code.
	byPeople, byMachines []int32
}

// item is one target, with its values as codes of the scale.
type item struct {
	trace                int64
	part                 int32
	start, machines, end int32 // places in Study.marks
	final                int32 // noCode if there is none
	ruled                bool  // whether the final label is a ruling
	between              bool  // whether it is a median that none of its people gave
}

// mark is one author's value. The author is an index into Study.authors.
type mark struct{ author, code int32 }

// New picks the data type and the level, and leaves out all values of other types.
// It refuses a level that makes no sense for the type. It takes over data.
func New(query domain.AuditQuery, data *Data) (*Study, error) {
	subject, criterion, err := chooseSubject(query, data)
	if err != nil {
		return nil, err
	}
	study := &Study{
		firstAnswers: data.FirstAnswers,
		subject:      subject,
		criterion:    criterion,
		scale:        newScale(subject.DataType, criterion, data.categories.list),
		parts:        data.parts,
		sides:        data.sides,
		compared:     data.Compared,
	}
	sheet := data.sheet(subject.DataType)
	ratings := data.takeSorted(&sheet.ratings)
	rulings := data.takeSorted(&sheet.rulings)
	standing := data.takeSorted(&sheet.standing)
	clear(data.sheets[:]) // so that the other types' memory can go
	study.listAuthors(data, ratings)
	finals := study.listItems(data, ratings, rulings, standing)
	study.encode(data, ratings, finals)
	return study, nil
}

// Subject says what the figures are about.
func (s *Study) Subject() domain.Subject { return s.subject }

// listAuthors notes who gave the ratings, and renumbers the ratings' authors to match.
func (s *Study) listAuthors(data *Data, ratings []entry) {
	all := data.authors.list
	hasRated := make([]bool, len(all))
	for _, rating := range ratings {
		hasRated[rating.author] = true
	}
	for i, author := range all {
		if hasRated[i] {
			s.authors = append(s.authors, author)
		}
	}
	slices.SortFunc(s.authors, func(a, b *domain.Author) int { return compareAuthors(*a, *b) })
	renumbered := make([]int32, len(all))
	for i, author := range s.authors {
		renumbered[data.authors.indexOf(author)] = int32(i)
	}
	for i := range ratings {
		ratings[i].author = renumbered[ratings[i].author]
	}
}

func compareAuthors(a, b domain.Author) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
}

// listItems makes an item of each rated target, and puts its ratings in the order
// of its marks. It returns each item's final label as a point, or NaN for none.
func (s *Study) listItems(data *Data, all, rulings, standing []entry) (finals []float64) {
	targets := 0
	for range eachTarget(data, all) {
		targets++
	}
	s.items = make([]item, 0, targets)
	finals = make([]float64, 0, targets)
	var start int32
	var votes []domain.Value
	for ratings := range eachTarget(data, all) {
		target := ratings[0]
		people := s.peopleFirst(ratings)
		voters := people
		if data.FirstAnswers {
			voters = data.takeTarget(&standing, target)
		}
		votes = votes[:0]
		for _, voter := range voters {
			votes = append(votes, data.value(s.subject.DataType, voter))
		}
		var ruling domain.Value
		if ruled := data.takeTarget(&rulings, target); len(ruled) > 0 {
			ruling = data.value(s.subject.DataType, ruled[0])
		}
		point := math.NaN()
		final := FinalLabel(ruling, votes)
		if !final.IsNull() {
			point = s.scale.point(final)
		}
		finals = append(finals, point)
		end := start + int32(len(ratings))
		s.items = append(s.items, item{
			trace: target.trace, part: target.part, ruled: !ruling.IsNull(), final: noCode,
			start: start, machines: start + int32(len(people)), end: end,
			between: ruling.IsNull() && !slices.Contains(votes, final),
		})
		start = end
	}
	return finals
}

// eachTarget yields sorted entries a target at a time.
func eachTarget(data *Data, sorted []entry) iter.Seq[[]entry] {
	return func(yield func([]entry) bool) {
		for len(sorted) > 0 {
			if !yield(data.takeTarget(&sorted, sorted[0])) {
				return
			}
		}
	}
}

// peopleFirst sorts one target's ratings, and returns those by people.
func (s *Study) peopleFirst(ratings []entry) (people []entry) {
	place := func(rating entry) int {
		if s.isPerson(rating.author) {
			return int(rating.author)
		}
		return len(s.authors) + int(rating.author)
	}
	slices.SortFunc(ratings, func(a, b entry) int { return place(a) - place(b) })
	count := 0
	for count < len(ratings) && s.isPerson(ratings[count].author) {
		count++
	}
	return ratings[:count]
}

// encode numbers the scale, and turns ratings and final labels into its codes.
// That has to wait for the final labels, since a median may be a value that nobody gave.
func (s *Study) encode(data *Data, ratings []entry, finals []float64) {
	for i, rating := range ratings {
		ratings[i].number = s.scale.point(data.value(s.subject.DataType, rating))
		s.scale.use(ratings[i].number)
	}
	for _, final := range finals {
		if !math.IsNaN(final) {
			s.scale.use(final)
		}
	}
	s.scale.number()

	s.marks = make([]mark, len(ratings))
	s.byPeople = make([]int32, s.scale.size())
	s.byMachines = make([]int32, s.scale.size())
	for i, rating := range ratings {
		code := s.scale.code(rating.number)
		s.marks[i] = mark{rating.author, code}
		if s.isPerson(rating.author) {
			s.byPeople[code]++
		} else {
			s.byMachines[code]++
		}
	}
	for i, final := range finals {
		if !math.IsNaN(final) {
			s.items[i].final = s.scale.code(final)
		}
	}
}

func (s *Study) isPerson(author int32) bool { return s.authors[author].Kind == domain.Person }

func (s *Study) people(of item) []mark   { return s.marks[of.start:of.machines] }
func (s *Study) machines(of item) []mark { return s.marks[of.machines:of.end] }
func (s *Study) target(of item) Target   { return Target{of.trace, partAt(s.parts, of.part)} }
