package audit

import (
	"context"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// CountedItems lists the items behind a count. It makes the same study as the figure did, so the two can't differ.
func (s Service) CountedItems(
	ctx context.Context,
	caller domain.Caller,
	query domain.CountedQuery,
) (page domain.CountedPage, _ error) {
	var skip int64
	if query.After != "" && (store.ParseCursor("after", "c", query.After, &skip) != nil || skip < 0) {
		return page, store.BadCursor("after")
	}
	count, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (figures.Count, error) {
		return readCount(tx, query)
	})
	if err != nil {
		return page, err
	}
	by := currentScores
	if query.FirstAnswers {
		by = firstAnswers
	}
	err = s.study(ctx, caller, query.AuditQuery, by, func(study *figures.Study) error {
		if count.Period != (figures.Period{}) {
			if err := s.describe(ctx, caller, study, study.Traces()); err != nil {
				return err
			}
		}
		all, scores := study.Counted(count)
		page = domain.CountedPage{Subject: study.Subject(), Total: len(all), Scores: scores}
		wanted, more := store.Page(all[min(skip, int64(len(all))):], query.Limit)
		if more {
			page.Next = store.MakeCursor("c", skip+int64(len(wanted)))
		}
		page.Items, err = store.Read(ctx, s.Store, caller, func(tx *store.Tx) ([]domain.CountedItem, error) {
			return presentCounted(tx, study, count, wanted), nil
		})
		return err
	})
	return page, err
}

func readCount(tx *store.Tx, query domain.CountedQuery) (count figures.Count, err error) {
	count.Right = query.Right
	count.By, err = readWho(tx, "by", query.By, domain.People, domain.Machines)
	if err != nil {
		return count, err
	}
	count.Against, err = readWho(tx, "against", query.Against, domain.AgainstFinal, domain.AgainstPeers,
		domain.AgainstRuling)
	if err != nil {
		return count, err
	}
	count.Rival, err = readWho(tx, "rival", query.Rival)
	if err != nil {
		return count, err
	}
	count.Value, err = readTest("value", query.Value)
	if err != nil {
		return count, err
	}
	count.AgainstValue, err = readTest("against_value", query.AgainstValue)
	if err != nil {
		return count, err
	}
	count.Period, err = readPeriod(tx, query.Counted)
	if err != nil {
		return count, err
	}
	count.Keeps = keepSample(tx, query, count.Period)
	return count, nil
}

// readWho gives an author's id, unless who is empty or one of some words.
func readWho(tx *store.Tx, field, who string, words ...string) (string, error) {
	if who == "" || slices.Contains(words, who) {
		return who, nil
	}
	return tx.KnownAuthorID(field, who)
}

func readTest(field, text string) (*domain.ScoreTest, error) {
	if text == "" {
		return nil, nil
	}
	test, err := domain.ParseScoreTest(text)
	if err != nil {
		return nil, domain.Invalid(field, "must be a test like helpfulness>=4, verdict==good or correct==false")
	}
	return &test, nil
}

func readPeriod(tx *store.Tx, counted domain.Counted) (period figures.Period, err error) {
	now := store.TimeOf(tx.Now)
	if counted.From != "" {
		period.Since, err = domain.ParseTime("period_since", counted.From, now)
	}
	if counted.To != "" && err == nil {
		period.Until, err = domain.ParseTime("period_until", counted.To, now)
	}
	return period, err
}

// keepSample keeps the items that a figure of Home was made from.
func keepSample(tx *store.Tx, query domain.CountedQuery, period figures.Period) func(figures.Target) bool {
	lots := query.Lots
	if lots == 0 {
		lots = domain.Lots
	}
	if !query.Drawn {
		return func(target figures.Target) bool { return lotOf(target.Trace) < int64(lots) }
	}
	drawn := drawnItems{}
	drawn.add(tx, queuesAsking(tx)[query.Name], period, lots)
	return isAmong(reviewedFor(query.Name, drawn[trafficOf(query.Filter())]))
}

func presentCounted(
	tx *store.Tx,
	study *figures.Study,
	count figures.Count,
	items []figures.CountedItem,
) (shown []domain.CountedItem) {
	for batch := range slices.Chunk(items, db.MaxList) {
		keys := make([]int64, len(batch))
		for i, item := range batch {
			keys[i] = item.Trace
		}
		found := map[int64]*traces.Row{}
		for _, trace := range traces.WithKeys(tx, keys) {
			found[trace.Key] = trace
		}
		for _, item := range batch {
			trace := found[item.Trace]
			if trace == nil {
				continue // it has gone since the scores were read
			}
			row := domain.CountedItem{
				TraceID: trace.HexID(), TraceName: trace.Name.Value, StartedAt: trace.StartedAt(),
				SpanID: item.Part.SpanID(), SessionID: item.Part.SessionID(), OtherTraceID: item.Part.OtherTraceID(),
				InputPreview: domain.Optional(trace.InputPreview()), OutputPreview: domain.Optional(trace.Output.Value),
			}
			row.FinalLabel, row.Values = study.ValuesOf(item, count)
			shown = append(shown, row)
		}
	}
	return shown
}
