package handlers

import (
	"fmt"

	"divergent/internal/domain"
	"divergent/views/audit"
	"divergent/views/layout"
	"divergent/views/queues"
)

// QueueChanges puts the inputs that changed most before reviewers, as pairs, and opens that queue.
func (v *Visit) QueueChanges() error {
	if err := v.caller.Scopes.Require(domain.ToAdminister); err != nil {
		return err
	}
	page, err := v.comparison(audit.Frame{Query: domain.AuditQuery{AuditScope: v.auditScope()}})
	if err != nil {
		return err
	}
	page.Query.Limit = audit.PairsAtOnce
	if err := v.compare(&page); err != nil {
		return err
	}
	var pairs []domain.TracePair
	for _, change := range page.Result.Changes {
		if change.MakesAPair() {
			pairs = append(pairs, domain.TracePair{A: change.A.TraceID, B: change.B.TraceID})
		}
	}
	if len(pairs) == 0 {
		return domain.Errorf(
			domain.Conflict,
			"no changed input has single answers to compare, so there is nothing to queue",
		)
	}
	const longestSide = 40
	name := fmt.Sprintf("%s or %s", domain.Clip(page.Query.A, longestSide), domain.Clip(page.Query.B, longestSide))
	queue, err := v.queueNamed("Changes: "+name, domain.PairQueue, queues.DefaultPairQuestion,
		"Two versions of the app answered the same question. Which did better?")
	if err != nil {
		return err
	}
	if _, err := v.api.AddItems(v.ctx, queue.ID, domain.NewItems{Pairs: pairs}); err != nil {
		return err
	}
	return v.goTo(layout.QueueURL(queue.ID, ""))
}
