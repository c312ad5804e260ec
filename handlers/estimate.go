package handlers

import (
	"slices"

	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/audit"
	"divergent/views/layout"
)

// Estimate shows a judge's rate, corrected by people's labels, as a panel of the audit.
func (v *Visit) Estimate() error {
	panel, err := v.estimate()
	if problem := inputError(err); problem != nil && problem.Field == "value" {
		return v.render(templ.NopComponent) // the visitor can see none of the score's categories to choose from
	}
	if err != nil {
		return err
	}
	return v.render(audit.CorrectedRate(panel))
}

func (v *Visit) estimate() (panel audit.Correction, err error) {
	panel.Query.Judge = v.text("judge")
	panel.Query.MeasureQuery, panel.Categories, err = v.measureQuery(v.auditScope())
	if err != nil {
		return panel, err
	}
	if panel.Query.Value == "" && len(panel.Categories) > 0 {
		panel.Query.Value = panel.Categories[0] // any will do, since a rate has no verdict
	}
	panel.Result, err = v.api.Estimate(v.ctx, panel.Query)
	return panel, err
}

// DrawSample queues a random sample of the items that a judge scored, and opens the queue.
// The same queue and seed serve every time, so doing it again only adds those that have come since.
func (v *Visit) DrawSample() error {
	if err := v.caller.Scopes.Require(domain.ToAdminister); err != nil {
		return err
	}
	panel, err := v.estimate()
	if err != nil {
		return err
	}
	result := panel.Result
	if result.Judged() == 0 {
		return domain.Errorf(domain.Conflict, "no judge has scored these traces, so there is nothing to draw from")
	}
	kind := layout.Pick(result.Of == domain.OfSession, domain.SessionQueue, domain.TraceQueue)
	queue, err := v.queueNamed(domain.Clip("Random sample: "+result.Title, 100), kind, result.Name,
		"These "+string(result.Of)+"s were drawn at random, to check a machine judge. Please answer every one.")
	if err != nil {
		return err
	}
	_, err = v.api.AddItems(v.ctx, queue.ID, domain.NewItems{
		Filter:    new(panel.Judged()),
		SpansWith: layout.Pick(result.Of == domain.OfSpan, result.Name, ""),
		Sample:    new(min(audit.SampleSize/float64(result.Judged()), 1)),
		Seed:      domain.Seed(queue.ID),
	})
	if err != nil {
		return err
	}
	return v.goTo(layout.QueueURL(queue.ID, ""))
}

// queueNamed finds the open queue that an earlier click made, or makes it.
func (v *Visit) queueNamed(name string, kind domain.QueueKind, question, instructions string) (domain.Queue, error) {
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return domain.Queue{}, err
	}
	for _, queue := range all.Queues {
		if queue.Name == name && queue.Kind == kind && !queue.Archived && slices.Contains(queue.Criteria, question) {
			return queue, nil
		}
	}
	settings := domain.QueueChange{Name: &name, Kind: &kind, Criteria: &[]string{question}, Instructions: &instructions}
	return v.api.CreateQueue(v.ctx, settings)
}
