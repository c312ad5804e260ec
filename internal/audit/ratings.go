package audit

import (
	"math"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

var allTypes = []domain.DataType{domain.Numeric, domain.Boolean, domain.Categorical}

// ratingsLoader reads all that was said under one name, on the traces in a scope.
type ratingsLoader struct {
	*store.Tx
	scope         domain.AuditScope
	data          *figures.Data
	authors       map[string]*domain.Author
	sessions      map[domain.TracePart]int64 // the turn that stands for each
	isKept        func(trace int64) bool
	after, before int64 // the keys between which rows are read
}

func loadRatings(tx *store.Tx, scope domain.AuditScope, by basis) (*figures.Data, error) {
	selected, err := traces.Select(tx, scope.Filter())
	if err != nil {
		return nil, err
	}
	data := &figures.Data{
		Criterion:    scores.Criterion(tx, scope.Name),
		FirstAnswers: scope.Queue != "" && by == firstAnswers,
	}
	loader := ratingsLoader{
		Tx: tx, scope: scope, data: data, authors: tx.AuthorsByID(), sessions: sessionTurns(tx, scope),
		isKept: traces.Membership(tx, selected), after: selected.After, before: selected.Before,
	}
	if len(loader.sessions) > 0 { // one that is in range may have scores on turns that aren't
		loader.after, loader.before = math.MinInt64, math.MaxInt64
	}
	chooseScoresOrPairs(tx, scope, data)
	if data.OfPairs {
		loadChoices(tx, scope, loader.isKept, data)
	}
	if data.OfPairs && scope.Queue != "" && tx.Caller.Can(domain.ToAdminister) {
		data.Compared = comparedIn(tx, scope.Queue)
	}
	if data.FirstAnswers {
		loader.addFirstAnswers()
	}
	loader.addScores()
	loader.addRulings()
	return data, nil
}

func (l *ratingsLoader) addFirstAnswers() {
	inQueue := store.Where(`s.queue = ? AND NOT s.withdrawn`, l.scope.Queue)
	l.each("queue_answers s", allTypes, inQueue, func(answer figures.Rating) {
		if answer.Author.Kind == domain.Person { // judges count by their scores, since they needn't work the queue
			l.data.Add(answer)
		}
	})
}

func (l *ratingsLoader) addScores() {
	inScope := &store.Conditions{}
	if l.scope.Queue != "" {
		isItem := store.Exists(`queue_items i ` + l.UsingIndex("queue_items_by_trace") + ` WHERE i.project = s.project
			AND i.trace = s.trace AND ` + queues.ItemInQueue + ` AND i.part = s.part`)
		inScope.And(`(`+store.OfSession+` OR `+isItem+`)`, l.scope.Queue)
	}
	types := []domain.DataType{domain.Categorical}
	if !l.data.OfPairs {
		types = typesOfScores(l.Tx, l.scope.Name)
	}
	uncounted := queues.Uncounted(l.Tx, l.scope.Name, l.scope.Queue)
	table := store.ScoreTable(l.data.OfPairs)
	l.each(table+" s "+l.UsingIndex(table+"_by_name"), types, inScope, func(score figures.Rating) {
		switch {
		case len(uncounted) > 0 && uncounted[queues.KeyOf(score.Trace, score.Part, score.Author.ID)]:
		case l.data.FirstAnswers && score.Author.Kind == domain.Person:
			l.data.AddStanding(score.Target, score.Value)
		default:
			l.data.Add(score)
		}
	})
}

func (l *ratingsLoader) addRulings() {
	l.each("rulings s", allTypes, &store.Conditions{}, func(ruling figures.Rating) {
		l.data.AddRuling(ruling.Target, ruling.Value)
	})
}

// each is given every type that the rows may have, and reads one at a time.
// A name nearly always has one, and each column saved is a sixth of the time.
func (l *ratingsLoader) each(
	table string,
	types []domain.DataType,
	wanted *store.Conditions,
	take func(figures.Rating),
) {
	wanted.And(`s.project = ? AND s.name = ? AND s.trace > ? AND s.trace < ?`, l.Project, l.scope.Name, l.after, l.before)
	for _, dataType := range types {
		rating := figures.Rating{Value: domain.Value{Type: dataType}}
		var part, author string
		valueColumn, columns := `s.number`, db.Args(&rating.Trace, &part, &author, &rating.Value.Number)
		if dataType == domain.Categorical {
			valueColumn, columns = `s.category`, db.Args(&rating.Trace, &part, &author, &rating.Value.Text)
		}
		query := `SELECT s.trace, s.part, s.author, ` + valueColumn + ` FROM ` + table + ` WHERE ` + wanted.SQL()
		args := wanted.Args
		if len(types) > 1 {
			query, args = query+` AND s.data_type = ?`, wanted.With(string(dataType))
		}
		l.Each(query, args, func(row db.Row) error {
			if err := row.Scan(columns...); err != nil {
				return err
			}
			rating.Part = domain.TracePart(part)
			rating.Author = l.authors[author]
			if rating.Part.IsSession() {
				rating.Trace = l.sessions[rating.Part]
			}
			if rating.Trace != 0 && l.isKept(rating.Trace) && rating.Part.IsPair() == l.data.OfPairs {
				take(rating)
			}
			return nil
		})
	}
}
