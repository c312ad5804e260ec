package audit

import (
	"context"
	"math"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// basis is what people count by in one queue's figures.
type basis int

const (
	currentScores basis = iota
	firstAnswers        // made before they could have seen another's
)

// study loads all the scores that a query is about, and has work make its figures after the transaction has ended.
// All of that is one long job, so that only a few studies are in memory at once.
func (s Service) study(
	ctx context.Context,
	caller domain.Caller,
	query domain.AuditQuery,
	by basis,
	work func(*figures.Study) error,
) error {
	if err := domain.CheckScoreName("name", query.Name); err != nil {
		return err
	}
	done, err := s.Store.DB.AwaitLongTurn(ctx)
	if err != nil {
		return err
	}
	defer done()
	defer keepHeapTight()()
	data, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (*figures.Data, error) {
		return loadOnBasis(tx, query, by)
	})
	if err != nil {
		return err
	}
	study, err := figures.New(query, data)
	if err != nil {
		return err
	}
	return work(study)
}

// loadOnBasis goes by the scores as they stand if the query asks for that, or if first answers have nothing to tell.
func loadOnBasis(tx *store.Tx, query domain.AuditQuery, by basis) (*figures.Data, error) {
	if by == firstAnswers && !query.Standing {
		data, err := loadRatings(tx, query.AuditScope, firstAnswers)
		if err != nil || !data.LacksFirstAnswers() {
			return data, err
		}
	}
	return loadRatings(tx, query.AuditScope, currentScores)
}

func loadRatings(tx *store.Tx, scope domain.AuditScope, by basis) (*figures.Data, error) {
	data := &figures.Data{
		Criterion:    scores.Criterion(tx, scope.Name),
		FirstAnswers: scope.Queue != "" && by == firstAnswers,
	}
	selected, err := traces.Select(tx, scope.Filter())
	if err != nil {
		return nil, err
	}
	isKept := traces.Membership(tx, selected)
	chooseScoresOrPairs(tx, scope, data)
	if data.OfPairs {
		loadChoices(tx, scope, isKept, data)
	}
	if data.OfPairs && scope.Queue != "" && tx.Caller.Can(domain.ToAdminister) {
		data.Compared = comparedIn(tx, scope.Queue)
	}
	authors := tx.AuthorsByID()
	sessions := sessionTurns(tx, scope)
	after, before := selected.After, selected.Before
	if len(sessions) > 0 { // one that is in range may have scores on turns that aren't
		after, before = math.MinInt64, math.MaxInt64
	}
	load := func(table string, wanted *store.Conditions, take func(figures.Rating)) {
		wanted.And(`s.project = ? AND s.name = ? AND s.trace > ? AND s.trace < ?`, tx.Project, scope.Name, after, before)
		var rating figures.Rating
		var part, author, dataType string
		columns := db.Args(&rating.Trace, &part, &author, &dataType, &rating.Value.Number, &rating.Value.Text)
		tx.Each(`SELECT s.trace, s.part, s.author, s.data_type, s.number, s.category
			FROM `+table+` WHERE `+wanted.SQL(), wanted.Args, func(row db.Row) error {
			err := row.Scan(columns...)
			rating.Part = domain.TracePart(part)
			rating.Author = authors[author]
			rating.Value.Type = domain.DataType(dataType)
			if rating.Part.IsSession() {
				rating.Trace = sessions[rating.Part]
			}
			if err == nil && rating.Trace != 0 && isKept(rating.Trace) && rating.Part.IsPair() == data.OfPairs {
				take(rating)
			}
			return err
		})
	}
	if data.FirstAnswers {
		load("queue_answers s", store.Where(`s.queue = ? AND NOT s.withdrawn`, scope.Queue), func(answer figures.Rating) {
			if answer.Author.Kind == domain.Person { // judges count by their scores, since they needn't work the queue
				data.Add(answer)
			}
		})
	}
	inScope := &store.Conditions{}
	if scope.Queue != "" {
		isItem := store.Exists(`queue_items i ` + tx.UsingIndex("queue_items_by_trace") + ` WHERE i.project = s.project
			AND i.trace = s.trace AND ` + queues.ItemInQueue + ` AND i.part = s.part`)
		inScope.And(`(`+store.OfSession+` OR `+isItem+`)`, scope.Queue)
	}
	uncounted := queues.Uncounted(tx, scope.Name, scope.Queue)
	table := store.ScoreTable(data.OfPairs)
	load(table+" s "+tx.UsingIndex(table+"_by_name"), inScope, func(score figures.Rating) {
		if uncounted[queues.KeyOf(score.Trace, score.Part, score.Author.ID)] {
			return
		}
		if data.FirstAnswers && score.Author.Kind == domain.Person {
			data.AddStanding(score.Target, score.Value)
		} else {
			data.Add(score)
		}
	})
	load("rulings s", &store.Conditions{}, func(ruling figures.Rating) { data.AddRuling(ruling.Target, ruling.Value) })
	return data, nil
}
