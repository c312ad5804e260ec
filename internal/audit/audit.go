package audit

import (
	"cmp"
	"context"
	"slices"

	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
)

// NameUsages counts the scores of each name and type, by people and by machines.
func (s Service) NameUsages(ctx context.Context, caller domain.Caller) (domain.NameUsages, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.NameUsages, error) {
		names := db.All(tx, func(row db.Row) (usage domain.NameUsage, err error) {
			err = row.Scan(&usage.Name, &usage.DataType, &usage.People, &usage.Machines)
			usage.Machines -= usage.People
			return usage, err
		}, `SELECT name, data_type, count(CASE WHEN author IN (SELECT id FROM api_keys
			WHERE org = ? AND kind = 'person') THEN 1 END), count(*)
			FROM scores `+tx.UsingIndex("scores_by_value")+` WHERE org = ? GROUP BY name, data_type`, tx.Org, tx.Org)
		slices.SortFunc(names, func(a, b domain.NameUsage) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.DataType, b.DataType))
		})
		return domain.NameUsages{Names: names}, nil
	})
}

// Overview gives one name's distribution and trend.
func (s Service) Overview(ctx context.Context, caller domain.Caller, query domain.AuditQuery) (domain.Overview, error) {
	study, err := s.study(ctx, caller, query, currentScores)
	if err != nil {
		return domain.Overview{}, err
	}
	return study.Overview(), nil
}

// Agreement says how far people and judges agree on one name.
func (s Service) Agreement(
	ctx context.Context,
	caller domain.Caller,
	query domain.AuditQuery,
) (domain.Agreement, error) {
	study, err := s.study(ctx, caller, query, firstAnswers)
	if err != nil {
		return domain.Agreement{}, err
	}
	return study.Agreement(), nil
}

// basis is what people count by in one queue's figures.
type basis int

const (
	currentScores basis = iota
	firstAnswers        // made before they could have seen another's
)

// study loads all the scores that a query is about. Its figures are worked out after the transaction has ended.
func (s Service) study(
	ctx context.Context,
	caller domain.Caller,
	query domain.AuditQuery,
	by basis,
) (*figures.Study, error) {
	if err := domain.CheckScoreName("name", query.Name); err != nil {
		return nil, err
	}
	data, err := store.Read(
		ctx,
		s.Store,
		caller,
		func(tx *store.Tx) (figures.Data, error) { return loadRatings(tx, query.AuditScope, by) },
	)
	if err != nil {
		return nil, err
	}
	return figures.New(query, data)
}

func loadRatings(tx *store.Tx, scope domain.AuditScope, by basis) (figures.Data, error) {
	data := figures.Data{Criterion: scores.Criterion(tx, scope.Name), Rulings: map[figures.Target]domain.Value{}}
	selected, err := traces.Select(tx, scope.Filter())
	if err != nil {
		return data, err
	}
	isKept, authors := traces.Membership(tx, selected), tx.AuthorsByID()
	load := func(table string, wanted *store.Conditions, take func(figures.Rating)) {
		wanted.And(`s.org = ? AND s.name = ? AND s.trace > ? AND s.trace < ?`,
			tx.Org, scope.Name, selected.After, selected.Before)
		var rating figures.Rating
		var author, dataType string
		columns := db.Args(&rating.Trace, &rating.Span, &author, &dataType, &rating.Value.Number, &rating.Value.Text)
		tx.Each(`SELECT s.trace, s.span_id, s.author, s.data_type, s.number, s.category
			FROM `+table+` WHERE `+wanted.SQL(), wanted.Args, func(row db.Row) error {
			err := row.Scan(columns...)
			rating.Author, rating.Value.Type = authors[author], domain.DataType(dataType)
			if err == nil && isKept(rating.Trace) {
				take(rating)
			}
			return err
		})
	}
	inScope := &store.Conditions{}
	if scope.Queue != "" {
		inScope.And(store.Exists(`queue_items i `+tx.UsingIndex("queue_items_by_trace")+` WHERE i.org = s.org
			AND i.trace = s.trace AND `+queues.ItemInQueue+` AND i.span_id = s.span_id`), scope.Queue)
	}
	if scope.Queue != "" && by == firstAnswers {
		data.Standing = map[figures.Target][]domain.Value{}
		load("queue_answers s", store.Where(`s.queue = ?`, scope.Queue), func(answer figures.Rating) {
			if answer.Author.Kind == domain.Person { // judges count by their scores, since they needn't work the queue
				data.Ratings = append(data.Ratings, answer)
			}
		})
	}
	load("scores s "+tx.UsingIndex("scores_by_name"), inScope, func(score figures.Rating) {
		if data.Standing != nil && score.Author.Kind == domain.Person {
			data.Standing[score.Target] = append(data.Standing[score.Target], score.Value)
		} else {
			data.Ratings = append(data.Ratings, score)
		}
	})
	load("rulings s", &store.Conditions{}, func(ruling figures.Rating) { data.Rulings[ruling.Target] = ruling.Value })
	return data, nil
}

// Disputes lists one page of the targets that people scored differently, widest first.
func (s Service) Disputes(
	ctx context.Context,
	caller domain.Caller,
	query domain.DisputeQuery,
) (result domain.DisputePage, _ error) {
	var skip int64
	if query.After != "" && (store.ParseCursor("after", "d", query.After, &skip) != nil || skip < 0) {
		return result, store.BadCursor("after")
	}
	study, err := s.study(ctx, caller, query.AuditQuery, currentScores)
	if err != nil {
		return result, err
	}
	result.Subject = study.Subject()
	var wanted []figures.Disputed
	// The cursor counts ruled and open disputes alike, so that ruling on one page skips none of the next.
	for place, disputed := range study.Disputes() {
		if disputed.Ruled {
			result.Ruled++
		} else {
			result.Open++
		}
		switch {
		case disputed.Ruled != query.Ruled || int64(place) < skip:
		case len(wanted) < query.Limit:
			wanted = append(wanted, disputed)
		case result.Next == nil:
			result.Next = store.MakeCursor("d", int64(place))
		}
	}
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.DisputePage, error) {
		for _, disputed := range wanted {
			for _, trace := range traces.WithKeys(tx, []int64{disputed.Trace}) {
				result.Disputes = append(result.Disputes, describeDispute(tx, trace, disputed, result.Subject))
			}
		}
		return result, nil
	})
}

func describeDispute(
	tx *store.Tx,
	trace *traces.Row,
	disputed figures.Disputed,
	subject domain.Subject,
) domain.Dispute {
	dispute := domain.Dispute{
		TraceID: trace.HexID(), SpanID: domain.Optional(disputed.Span), TraceName: trace.Name.Value, Width: disputed.Width,
		InputPreview: domain.Optional(trace.InputPreview()), OutputPreview: domain.Optional(trace.Output.Value),
	}
	dispute.Scores = slices.DeleteFunc(scores.On(tx, trace.Key), func(score domain.Score) bool {
		return score.Name != subject.Name || score.DataType != subject.DataType ||
			domain.OrZero(score.SpanID) != disputed.Span
	})
	for _, ruling := range scores.RulingsOn(tx, trace.Key) {
		if ruling.Name == subject.Name && domain.OrZero(ruling.SpanID) == disputed.Span {
			dispute.Ruling = &ruling
		}
	}
	return dispute
}

// Reviewers describes each person's scores of one name, and their work in the queues that ask for it.
func (s Service) Reviewers(
	ctx context.Context,
	caller domain.Caller,
	query domain.AuditQuery,
) (domain.ReviewerReport, error) {
	study, err := s.study(ctx, caller, query, firstAnswers)
	if err != nil {
		return domain.ReviewerReport{}, err
	}
	efforts, err := store.Read(
		ctx,
		s.Store,
		caller,
		func(tx *store.Tx) ([]figures.Effort, error) { return loadEfforts(tx, query.AuditScope) },
	)
	return study.Reviewers(efforts), err
}

func loadEfforts(tx *store.Tx, scope domain.AuditScope) (efforts []figures.Effort, _ error) {
	selected, err := traces.Select(tx, scope.Filter())
	if err != nil {
		return nil, err
	}
	var asking []string
	for _, queue := range queues.All(tx) {
		if slices.Contains(queue.Criteria, scope.Name) && (scope.Queue == "" || scope.Queue == queue.ID) {
			asking = append(asking, queue.ID)
		}
	}
	if len(asking) == 0 {
		return nil, nil
	}
	isKept, authors, places := traces.Membership(tx, selected), tx.AuthorsByID(), map[string]int{}
	tx.Each(`SELECT w.author, w.state, w.took, (SELECT i.trace FROM queue_items i
		WHERE i.org = w.org AND i.queue = w.queue AND i.position = w.position)
		FROM queue_work w WHERE w.org = ? AND w.queue IN (?) AND w.state IN ('submitted', 'skipped')`,
		db.Args(tx.Org, db.In(asking)), func(row db.Row) error {
			var author, state string
			var took, trace int64
			err := row.Scan(&author, &state, &took, &trace)
			if err != nil || !isKept(trace) || authors[author].Kind != domain.Person {
				return err
			}
			if _, known := places[author]; !known {
				places[author], efforts = len(efforts), append(efforts, figures.Effort{Author: authors[author]})
			}
			effort := &efforts[places[author]]
			if domain.WorkState(state) == domain.Skipped {
				effort.Skips++
			} else if effort.Reviews++; took > 0 {
				effort.Seconds = append(effort.Seconds, float64(took)/1e6)
			}
			return nil
		})
	return efforts, nil
}
