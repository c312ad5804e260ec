package handlers

import (
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/audit"
	"divergent/views/layout"
)

func (v *Visit) countedQuery(slice domain.AuditQuery) domain.CountedQuery {
	lots, _ := strconv.Atoi(v.QueryParam("lots")) // with none, all traces count
	return domain.CountedQuery{AuditQuery: slice, After: v.QueryParam("after"), Counted: domain.Counted{
		By:           v.QueryParam("by"),
		Value:        v.QueryParam("value"),
		Against:      v.QueryParam("against"),
		AgainstValue: v.QueryParam("against_value"),
		Rival:        v.QueryParam("rival"),
		Right:        v.QueryParam("right"),
		From:         v.QueryParam("period_since"),
		To:           v.QueryParam("period_until"),
		FirstAnswers: v.QueryParam("first") == "true",
		Drawn:        v.QueryParam("drawn") == "true",
		Lots:         lots,
	}}
}

// CountedItems lists the items behind one of the counts on Home or in the audit.
func (v *Visit) CountedItems() error {
	return v.audit("/audit", func(frame audit.Frame) (_ templ.Component, err error) {
		page := audit.CountedPage{Query: v.countedQuery(frame.Query)}
		page.Result, err = v.api.CountedItems(v.ctx, page.Query)
		if err != nil {
			return nil, err
		}
		authors, err := v.api.Authors(v.ctx)
		if err != nil {
			return nil, err
		}
		page.Authors = authors.Authors
		page.Queues = slices.DeleteFunc(slices.Clone(frame.Queues), func(queue domain.Queue) bool { return queue.Archived })
		return audit.Counted(frame, page), nil
	})
}

// QueueCountedItems adds them all to a queue, which may be a new one.
func (v *Visit) QueueCountedItems() error {
	if err := v.caller.Scopes.Require(domain.ToWrite); err != nil { // before the work of listing them
		return err
	}
	query := v.countedQuery(v.auditQuery())
	query.Limit = domain.MaxCountedItems
	page, err := v.api.CountedItems(v.ctx, query)
	if err != nil {
		return err
	}
	if len(page.Items) == 0 || page.Total > domain.MaxCountedItems {
		return domain.Errorf(domain.InvalidRequest, "this count now has %d items, and 1 to %d can be added at once",
			page.Total, domain.MaxCountedItems)
	}
	queueID := v.FormValue("into")
	if queueID == "" {
		settings := domain.QueueChange{Name: new(v.text("queue_name")), Criteria: &[]string{query.Name}}
		settings.Kind = new(queueKindFor(page.Items[0]))
		queue, err := v.api.CreateQueue(v.ctx, settings)
		if err != nil {
			return err
		}
		queueID = queue.ID
	}
	if _, err := v.api.AddItems(v.ctx, queueID, asNewItems(page.Items)); err != nil {
		return err
	}
	return v.goTo(layout.QueueURL(queueID, ""))
}

func queueKindFor(item domain.CountedItem) domain.QueueKind {
	switch {
	case item.OtherTraceID != nil:
		return domain.PairQueue
	case item.SessionID != nil:
		return domain.SessionQueue
	default:
		return domain.TraceQueue
	}
}

func asNewItems(counted []domain.CountedItem) (items domain.NewItems) {
	for _, item := range counted {
		switch {
		case item.SpanID != nil:
			items.Spans = append(items.Spans, domain.SpanRef{Trace: item.TraceID, Span: *item.SpanID})
		case item.OtherTraceID != nil:
			items.Pairs = append(items.Pairs, domain.TracePair{A: item.TraceID, B: *item.OtherTraceID})
		case item.SessionID != nil:
			items.Sessions = append(items.Sessions, *item.SessionID)
		default:
			items.Traces = append(items.Traces, item.TraceID)
		}
	}
	return items
}
