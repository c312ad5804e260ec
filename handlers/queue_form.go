package handlers

import (
	"time"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/queues"
)

// QueueForm is the form for a new queue, or for changing one.
func (v *Visit) QueueForm() error {
	if err := v.caller.Scopes.Require(domain.ToAdminister); err != nil {
		return err
	}
	names, err := v.api.ScoreNames(v.ctx)
	if err != nil {
		return err
	}
	keys, err := v.api.Keys(v.ctx)
	if err != nil {
		return err
	}
	queue := domain.Queue{QueueSettings: domain.DefaultQueueSettings()}
	if id := v.Param("queue"); id != "" {
		queue, err = v.api.Queue(v.ctx, id)
		if err != nil {
			return err
		}
	}
	return v.render(queues.Form(queues.Editor{Queue: queue, Names: names.Names, Keys: keys.Keys}))
}

// SaveQueue makes or changes a queue.
func (v *Visit) SaveQueue() error {
	change, err := v.queueChange()
	if err != nil {
		return err
	}
	var queue domain.Queue
	if id := v.Param("queue"); id == "" {
		queue, err = v.api.CreateQueue(v.ctx, change)
	} else {
		queue, err = v.api.UpdateQueue(v.ctx, id, change)
	}
	// In this form, the field called name is the rule's filter.
	if problem := inputError(err); problem != nil && problem.Field == "name" {
		problem.Field = "title"
	}
	if err != nil {
		return err
	}
	return v.goTo(layout.QueueURL(queue.ID, ""))
}

func (v *Visit) queueChange() (change domain.QueueChange, err error) {
	change = domain.QueueChange{
		Name:         new(v.text("title")),
		Instructions: new(v.text("instructions")),
		Blind:        new(v.FormValue("blind") != ""),
		Criteria:     new(v.form()["criteria"]),
		Reviewers:    new(v.form()["reviewers"]),
		Rule:         domain.Clearable[domain.QueueRule]{Given: true},
	}
	change.ReviewsPerItem, err = v.wholeNumber("reviews_per_item")
	if err != nil {
		return change, err
	}
	change.LeaseSeconds, err = v.wholeNumber("lease_seconds")
	if err != nil {
		return change, err
	}
	if v.FormValue("rule") != "" {
		change.Rule.Value, err = v.queueRule()
	}
	return change, err
}

func (v *Visit) queueRule() (rule *domain.QueueRule, err error) {
	rule = &domain.QueueRule{Filter: domain.DecodeFilter(v.form())}
	if rule.Filter.Since == "" && v.FormValue("from_now") != "" {
		rule.Filter.Since = time.Now().UTC().Format(time.RFC3339)
	}
	rule.Sample, err = v.sample()
	if err != nil {
		return nil, err
	}
	rule.MaxItems, err = v.wholeNumber("max_items")
	return rule, err
}
