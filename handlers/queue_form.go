package handlers

import (
	"time"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/queues"
)

// QueueForm is the form for a new queue, or for changing one.
func (v *Visit) QueueForm() error {
	calls := &first{v.caller.Scopes.Require(domain.ToAdminister)}
	form := queues.Editor{
		Queue: domain.Queue{QueueSettings: domain.DefaultQueueSettings()},
		Names: take(v.api.ScoreNames(v.ctx))(calls).Names, Keys: take(v.api.Keys(v.ctx))(calls).Keys,
	}
	if id := v.Param("queue"); id != "" {
		form.Queue = take(v.api.Queue(v.ctx, id))(calls)
	}
	return v.show(calls, queues.Form(form))
}

// SaveQueue makes or changes a queue.
func (v *Visit) SaveQueue() error {
	var calls first
	change := domain.QueueChange{
		Name:         new(v.text("title")),
		Instructions: new(v.text("instructions")),
		Blind:        new(v.FormValue("blind") != ""),
		Criteria:     new(v.form()["criteria"]),
		Reviewers:    new(v.form()["reviewers"]),
		ReviewsPerItem: take(
			v.wholeNumber("reviews_per_item"),
		)(
			&calls,
		),
		LeaseSeconds: take(v.wholeNumber("lease_seconds"))(&calls),
		Rule:         domain.Clearable[domain.QueueRule]{Given: true},
	}
	if v.FormValue("rule") != "" {
		rule := &domain.QueueRule{
			Filter: domain.DecodeFilter(
				v.form(),
			),
			Sample:   take(v.sample())(&calls),
			MaxItems: take(v.wholeNumber("max_items"))(&calls),
		}
		if rule.Filter.Since == "" && v.FormValue("from_now") != "" {
			rule.Filter.Since = time.Now().UTC().Format(time.RFC3339)
		}
		change.Rule.Value = rule
	}
	if calls.err != nil {
		return calls.err
	}
	var queue domain.Queue
	var err error
	if id := v.Param("queue"); id == "" {
		queue, err = v.api.CreateQueue(v.ctx, change)
	} else {
		queue, err = v.api.UpdateQueue(v.ctx, id, change)
	}
	// In this form, the field called name is the rule's filter.
	if problem := inputError(err); problem != nil && problem.Field == "name" {
		problem.Field = "title"
	}
	return v.goTo(layout.QueueURL(queue.ID, ""), err)
}
