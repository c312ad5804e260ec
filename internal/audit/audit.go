package audit

import (
	"cmp"
	"context"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// NameUsages counts the scores of each name and type, by people and by machines.
func (s Service) NameUsages(ctx context.Context, caller domain.Caller) (domain.NameUsages, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.NameUsages, error) {
		names := usagesIn(tx, `scores `+tx.UsingIndex("scores_by_value"))
		for _, usage := range usagesIn(tx, `preferences`) {
			usage.DataType = domain.PreferenceType
			names = append(names, usage)
		}
		slices.SortFunc(names, func(a, b domain.NameUsage) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.DataType, b.DataType))
		})
		return domain.NameUsages{Names: names}, nil
	})
}

func usagesIn(tx *store.Tx, table string) []domain.NameUsage {
	scan := func(row db.Row) (usage domain.NameUsage, err error) {
		err = row.Scan(&usage.Name, &usage.DataType, &usage.People, &usage.Machines)
		usage.Machines -= usage.People
		return usage, err
	}
	const people = `SELECT id FROM authors WHERE ` + store.InOrg + ` AND kind = 'person'`
	return db.All(tx, scan, `SELECT name, data_type, count(CASE WHEN author IN (`+people+`) THEN 1 END), count(*)
		FROM `+table+` WHERE project = ? GROUP BY name, data_type`, tx.Project, tx.Project)
}

// Overview gives one name's distribution and trend.
func (s Service) Overview(ctx context.Context, caller domain.Caller, query domain.AuditQuery) (domain.Overview, error) {
	var overview domain.Overview
	err := s.study(ctx, caller, query, currentScores, func(study *figures.Study) error {
		if err := s.describe(ctx, caller, study, study.Traces()); err != nil {
			return err
		}
		study.SortByInput()
		overview = study.Overview()
		return nil
	})
	return overview, err
}

// Agreement says how far people and judges agree on one name.
func (s Service) Agreement(
	ctx context.Context,
	caller domain.Caller,
	query domain.AuditQuery,
) (agreement domain.Agreement, _ error) {
	err := s.study(ctx, caller, query, firstAnswers, func(study *figures.Study) (err error) {
		if err := s.describe(ctx, caller, study, study.JudgedTraces()); err != nil {
			return err
		}
		study.SortByInput()
		agreement, err = study.Agreement(ctx)
		return err
	})
	return agreement, err
}

// Figures gives the overview and the agreement, and reads the scores once for both if it can.
func (s Service) Figures(ctx context.Context, caller domain.Caller, query domain.AuditQuery) (domain.Figures, error) {
	var both domain.Figures
	err := s.study(ctx, caller, query, firstAnswers, func(study *figures.Study) (err error) {
		if err := s.describe(ctx, caller, study, study.Traces()); err != nil {
			return err
		}
		study.SortByInput()
		both.Overview = study.Overview()
		both.Agreement, err = study.Agreement(ctx)
		return err
	})
	if err == nil && both.Agreement.FirstAnswers { // the overview always goes by current scores
		both.Overview, err = s.Overview(ctx, caller, query)
	}
	return both, err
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
	var all []figures.Disputed
	err := s.study(ctx, caller, query.AuditQuery, currentScores, func(study *figures.Study) error {
		result.Subject = study.Subject()
		all = study.Disputes()
		return nil
	})
	if err != nil {
		return result, err
	}
	var wanted []figures.Disputed
	// The cursor counts ruled and open disputes alike, so that ruling on one page skips none of the next.
	for place, disputed := range all {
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
		TraceID: trace.HexID(), SpanID: disputed.Part.SpanID(), TraceName: trace.Name.Value, Width: disputed.Width,
		StartedAt:    trace.StartedAt(),
		InputPreview: domain.Optional(trace.InputPreview()), OutputPreview: domain.Optional(trace.Output.Value),
	}
	dispute.SessionID = disputed.Part.SessionID()
	if disputed.Part.IsSession() {
		describeSessionDispute(tx, &dispute, trace)
	}
	target := trace.Target(disputed.Part)
	dispute.Scores = slices.DeleteFunc(scores.About(tx, target), func(score domain.Score) bool {
		return score.Name != subject.Name || score.DataType != subject.DataType
	})
	if subject.OfPairs {
		describePair(tx, target, subject.Name, &dispute)
	}
	for _, ruling := range scores.RulingsAbout(tx, target) {
		if ruling.Name == subject.Name {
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
) (report domain.ReviewerReport, _ error) {
	err := s.study(ctx, caller, query, firstAnswers, func(study *figures.Study) error {
		efforts, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) ([]figures.Effort, error) {
			return loadEfforts(tx, query.AuditScope)
		})
		report = study.Reviewers(efforts)
		return err
	})
	return report, err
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
	isKept := traces.Membership(tx, selected)
	authors := tx.AuthorsByID()
	places := map[string]int{}
	tx.Each(`SELECT w.author, w.state, w.took, (SELECT i.trace FROM queue_items i
		WHERE i.project = w.project AND i.queue = w.queue AND i.position = w.position)
		FROM queue_work w WHERE w.project = ? AND w.queue IN (?) AND w.state IN ('submitted', 'skipped')
			AND NOT w.by_flag AND w.gold_answers = ''`,
		db.Args(tx.Project, db.In(asking)), func(row db.Row) error {
			var author, state string
			var took, trace int64
			err := row.Scan(&author, &state, &took, &trace)
			if err != nil || !isKept(trace) || authors[author].Kind != domain.Person {
				return err
			}
			if _, known := places[author]; !known {
				places[author] = len(efforts)
				efforts = append(efforts, figures.Effort{Author: authors[author]})
			}
			effort := &efforts[places[author]]
			if domain.WorkState(state) == domain.Skipped {
				effort.Skips++
				return nil
			}
			effort.Reviews++
			if took > 0 {
				effort.Seconds = append(effort.Seconds, float64(took)/1e6)
			}
			return nil
		})
	return efforts, nil
}
