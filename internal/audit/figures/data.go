package figures

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
)

// Data collects all that was said under one score name, in any order and of any
// types. It holds each value in 24 bytes, with no pointers, since there may be millions.
type Data struct {
	Criterion *domain.Criterion
	// FirstAnswers says that people's ratings are their first answers. Final labels then go by AddStanding.
	FirstAnswers bool
	// OfPairs says that the values are preferences.
	OfPairs bool
	// Compared says which traces are side a of the pairs, and which side b, if that is known.
	Compared *domain.FilterPair
	// LeftOut are the name's types that weren't loaded, since scores and preferences are studied apart.
	LeftOut []domain.DataType

	sheets     [len(dataTypes)]sheet
	authors    numbering[*domain.Author]
	categories numbering[string]
	parts      []domain.TracePart
	sides      map[domain.Author]sideCount
}

// sheet is what was said in one data type.
type sheet struct {
	ratings, rulings, standing pile
	byPeople                   int // of the ratings
}

// pile is a list that grows a layer at a time. One slice would be copied again and again on its way to millions.
type pile struct {
	layers [][]entry
	size   int
}

func (p *pile) add(added entry) {
	const layerSize = 8192
	if p.size%layerSize == 0 {
		p.layers = append(p.layers, make([]entry, 0, min(p.size, layerSize)))
	}
	top := &p.layers[len(p.layers)-1]
	*top = append(*top, added)
	p.size++
}

func (p *pile) list() []entry { return slices.Concat(p.layers...) }

// takeSorted empties a pile into a list in order of target.
func (d *Data) takeSorted(from *pile) []entry {
	entries := from.list()
	*from = pile{}
	slices.SortFunc(entries, d.compareTargets)
	return entries
}

// entry is one value for one target. Its part and author are indexes into Data's lists.
type entry struct {
	trace        int64
	number       float64 // for a category, its index
	part, author int32
}

const wholeTrace = -1 // as a part

// Add takes one author's value.
func (d *Data) Add(rating Rating) {
	added := d.entry(rating.Target, rating.Value)
	added.author = d.authors.indexOf(rating.Author)
	sheet := d.sheet(rating.Value.Type)
	sheet.ratings.add(added)
	if rating.Author.Kind == domain.Person {
		sheet.byPeople++
	}
}

// AddRuling takes a lead's ruling.
func (d *Data) AddRuling(target Target, value domain.Value) {
	d.sheet(value.Type).rulings.add(d.entry(target, value))
}

// AddStanding takes a person's value as it is now.
func (d *Data) AddStanding(target Target, value domain.Value) {
	d.sheet(value.Type).standing.add(d.entry(target, value))
}

// sheet is empty for no type.
func (d *Data) sheet(dataType domain.DataType) *sheet {
	index := slices.Index(dataTypes[:], dataType)
	if index < 0 {
		return &sheet{}
	}
	return &d.sheets[index]
}

func (d *Data) entry(target Target, value domain.Value) entry {
	made := entry{trace: target.Trace, number: value.Number, part: wholeTrace}
	if value.Type == domain.Categorical {
		made.number = float64(d.categories.indexOf(value.Text))
	}
	if target.Part != domain.WholeTrace {
		if len(d.parts) == 0 || d.parts[len(d.parts)-1] != target.Part {
			d.parts = append(d.parts, target.Part)
		}
		made.part = int32(len(d.parts) - 1)
	}
	return made
}

func (d *Data) value(dataType domain.DataType, e entry) domain.Value {
	if dataType == domain.Categorical {
		return domain.Category(d.categories.list[int(e.number)])
	}
	return domain.Value{Type: dataType, Number: e.number}
}

func partAt(parts []domain.TracePart, index int32) domain.TracePart {
	if index == wholeTrace {
		return domain.WholeTrace
	}
	return parts[index]
}

func (d *Data) compareTargets(a, b entry) int {
	if a.trace != b.trace {
		return cmp.Compare(a.trace, b.trace)
	}
	return cmp.Compare(partAt(d.parts, a.part), partAt(d.parts, b.part))
}

// takeTarget removes the entries up to and including a target's from a sorted list, and returns the target's.
func (d *Data) takeTarget(sorted *[]entry, target entry) []entry {
	rest := *sorted
	for len(rest) > 0 && d.compareTargets(rest[0], target) < 0 {
		rest = rest[1:]
	}
	size := 0
	for size < len(rest) && d.compareTargets(rest[size], target) == 0 {
		size++
	}
	*sorted = rest[size:]
	return rest[:size]
}

// numbering lists distinct things in the order they came.
type numbering[T comparable] struct {
	list    []T
	indexes map[T]int32
}

func (n *numbering[T]) indexOf(thing T) int32 {
	index, known := n.indexes[thing]
	if known {
		return index
	}
	if n.indexes == nil {
		n.indexes = map[T]int32{}
	}
	index = int32(len(n.list))
	n.indexes[thing] = index
	n.list = append(n.list, thing)
	return index
}
