package audit

import (
	"cmp"
	"maps"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
)

// homeReader loads the few scores that Home is made from.
type homeReader struct {
	*store.Tx
	authors  map[string]*domain.Author
	people   []string // their ids
	criteria map[string]*domain.Criterion
	facts    map[int64]figures.TraceFacts
	turns    map[domain.TracePart]int64 // the one that stands for each session
}

func newHomeReader(tx *store.Tx) *homeReader {
	reader := &homeReader{
		Tx: tx, authors: tx.AuthorsByID(), criteria: map[string]*domain.Criterion{}, facts: map[int64]figures.TraceFacts{},
		turns: map[domain.TracePart]int64{},
	}
	for _, criterion := range scores.Criteria(tx) {
		reader.criteria[criterion.Name] = &criterion
	}
	for id, author := range reader.authors {
		if author.Kind == domain.Person {
			reader.people = append(reader.people, id)
		}
	}
	return reader
}

// said is scores and rulings, by name.
type said map[string]*figures.Data

func (s said) names() []string { return slices.Sorted(maps.Keys(s)) }

// read calls take with the scores or rulings that the end of a query selects.
func (r *homeReader) read(into said, from string, args []any, take func(*figures.Data, figures.Rating)) {
	var rating figures.Rating
	var name, part, author, dataType string
	columns := db.Args(&name, &rating.Trace, &part, &author, &dataType, &rating.Value.Number, &rating.Value.Text)
	const selected = `SELECT s.name, s.trace, s.part, s.author, s.data_type, s.number, s.category`
	r.Each(selected+from, args, func(row db.Row) error {
		if err := row.Scan(columns...); err != nil {
			return err
		}
		rating.Part = domain.TracePart(part)
		rating.Author = r.authors[author]
		rating.Value.Type = domain.DataType(dataType)
		if rating.Part.IsSession() { // whose scores may be on different turns, and are one item
			r.turns[rating.Part] = cmp.Or(r.turns[rating.Part], rating.Trace)
			rating.Trace = r.turns[rating.Part]
		}
		if into[name] == nil {
			into[name] = r.newData(name, rating.Part.IsPair())
		}
		take(into[name], rating)
		return nil
	})
}

func (r *homeReader) newData(name string, ofPairs bool) *figures.Data {
	if ofPairs {
		return &figures.Data{Criterion: domain.PreferenceCriterion(name), OfPairs: true}
	}
	return &figures.Data{Criterion: r.criteria[name]}
}

const anyName = ""

// saidOn loads a name's rulings on some traces, and those of its scores that are wanted. Or it does so for their pairs.
func (r *homeReader) saidOn(keys []int64, name string, ofPairs bool, isWanted func(figures.Rating) bool) said {
	addScore := func(data *figures.Data, score figures.Rating) {
		if isWanted(score) {
			data.Add(score)
		}
	}
	addRuling := func(data *figures.Data, ruling figures.Rating) { data.AddRuling(ruling.Target, ruling.Value) }
	all := said{}
	for batch := range slices.Chunk(keys, db.MaxList) {
		rows := store.Where(`s.project = ? AND s.trace IN (?)`, r.Project, db.In(batch))
		if name != anyName {
			rows.And(`s.name = ?`, name)
		}
		where := ` s WHERE ` + rows.SQL()
		r.read(all, ` FROM `+store.ScoreTable(ofPairs)+where+` AND NOT s.on_gold`, rows.Args, addScore)
		r.read(all, ` FROM rulings`+where+` AND (s.part LIKE 'pair:%') = ?`, rows.With(ofPairs), addRuling)
	}
	return all
}

func anyScore(figures.Rating) bool { return true }

// labelsOf loads what people said of some items, under one name.
func (r *homeReader) labelsOf(name string, items []figures.Target, ofPairs bool) said {
	keys := make([]int64, len(items))
	for i, item := range items {
		keys[i] = item.Trace
	}
	slices.Sort(keys)
	isItem := isAmong(items)
	isLabel := func(score figures.Rating) bool { return score.Author.Kind == domain.Person && isItem(score.Target) }
	return r.saidOn(slices.Compact(keys), name, ofPairs, isLabel)
}

// study arranges one name's scores. It is nil if there are none, but only rulings.
func (r *homeReader) study(from said, name string) *figures.Study {
	if from[name] == nil {
		return nil
	}
	study, err := figures.New(domain.AuditQuery{AuditScope: domain.AuditScope{Name: name}}, from[name])
	if err != nil {
		r.Fail(err)
		return nil
	}
	keys := study.Traces()
	if len(keys) == 0 {
		return nil
	}
	isKnown := func(key int64) bool { return r.facts[key] != figures.TraceFacts{} }
	unknown := slices.DeleteFunc(slices.Clone(keys), isKnown)
	loadFacts(r.Tx, unknown, func(key int64, facts figures.TraceFacts) { r.facts[key] = facts })
	describe := study.Describer()
	for _, key := range keys {
		describe(key, r.facts[key])
	}
	study.DescribeSessions(openingInputs(r.Tx))
	return study
}

// namesBy lists the names that an author has scored, with one look in the index for each.
func (r *homeReader) namesBy(table, author string, most int) (names []string) {
	query := `SELECT name FROM ` + table + ` ` + r.UsingIndex(table+"_by_lot") + `
		WHERE project = ? AND author = ? AND name > ? ORDER BY name LIMIT 1`
	var name string
	for len(names) < most && r.Get(query, db.Args(r.Project, author, name), &name) {
		names = append(names, name)
	}
	return names
}

// scoreNames lists the criteria's names and the first of those in use.
func (r *homeReader) scoreNames() []string {
	names := scores.NamesInUse(r.Tx)
	names = slices.AppendSeq(names, maps.Keys(r.criteria))
	slices.Sort(names)
	return slices.Compact(names)
}
