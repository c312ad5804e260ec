package handlers

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"time"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/queues"
)

// QueueForm is the form for a new queue, or for changing one.
func (v *Visit) QueueForm() error {
	if err := v.caller.Scopes.Require(domain.ToAdminister); err != nil {
		return err
	}
	names, err := v.api.AllScoreNames(v.ctx)
	if err != nil {
		return err
	}
	keys, err := v.api.Keys(v.ctx)
	if err != nil {
		return err
	}
	queue := domain.Queue{QueueSettings: domain.DefaultQueueSettings()}
	queue.PauseRushing = true // not the API's default, since a program may submit with a person's key
	queue.Kind = v.queueKind()
	queue.Name = v.QueryParam("title")
	if id := v.Param("queue"); id != "" {
		queue, err = v.api.Queue(v.ctx, id)
		if err != nil {
			return err
		}
	}
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(all.Queues, func(other domain.Queue) bool { return other.ID == queue.ID })
	editor := queues.Editor{Queue: queue, Names: names.Names, Keys: keys.Keys, Others: others, Seed: freshSeed()}
	modes, err := v.api.ModeNames(v.ctx, domain.Viewpoint{})
	if err != nil {
		return err
	}
	editor.Modes = modes.Names
	editor.StartWith = v.filter()
	return v.render(queues.Form(editor))
}

// SaveQueue makes or changes a queue.
func (v *Visit) SaveQueue() error {
	change, err := v.queueChange()
	if err != nil {
		return err
	}
	if err := v.checkRuleWasCounted(change.Rule.Value); err != nil {
		return err
	}
	var queue domain.Queue
	if id := v.Param("queue"); id == "" {
		queue, err = v.createQueue(change)
	} else {
		queue, err = v.updateQueue(id, change)
	}
	// In this form, the field called name is the rule's filter.
	if problem, ok := errors.AsType[*domain.Error](err); ok && problem.Field == "name" {
		problem.Field = "title"
	}
	if err != nil {
		return err
	}
	return v.goTo(layout.QueueURL(queue.ID, ""))
}

// createQueue makes a queue, with the traces that the lead came to the form with, if any.
func (v *Visit) createQueue(change domain.QueueChange) (domain.Queue, error) {
	queue, err := v.api.CreateQueue(v.ctx, change)
	if err != nil || v.FormValue("start_with") == "" {
		return queue, err
	}
	filter, _ := url.ParseQuery(v.FormValue("start_with")) // the form's own
	_, err = v.api.AddItems(v.ctx, queue.ID, domain.NewItems{Filter: new(v.filterIn(filter))})
	if err != nil {
		_, _ = v.api.DeleteQueue(v.ctx, queue.ID) // or saving again would make a second one
	}
	return queue, err
}

// updateQueue changes only what the lead changed, so that an old page or draft doesn't undo what has happened since.
func (v *Visit) updateQueue(id string, change domain.QueueChange) (domain.Queue, error) {
	current, err := v.api.Queue(v.ctx, id)
	if err != nil {
		return current, err
	}
	change.Name = ifEdited(v, "title", change.Name)
	change.Kind = nil
	change.QuietSeconds = ifEdited(v, "quiet_seconds", change.QuietSeconds)
	change.Instructions = ifEdited(v, "instructions", change.Instructions)
	change.Blind = ifEdited(v, "blind", change.Blind)
	change.ReviewsPerItem = ifEdited(v, "reviews_per_item", change.ReviewsPerItem)
	change.LeaseSeconds = ifEdited(v, "lease_seconds", change.LeaseSeconds)
	change.Overlap = ifEdited(v, "overlap", change.Overlap)
	change.GoldShare = ifEdited(v, "gold_share", change.GoldShare)
	change.PassMark = ifEdited(v, "pass_mark", change.PassMark)
	change.PauseRushing = ifEdited(v, "pause_rushing", change.PauseRushing)
	change.UnfoldDocuments = ifEdited(v, "unfold_documents", change.UnfoldDocuments)
	*change.Criteria, *change.NoteQuestions = v.askedQuestions(current.QueueSettings)
	change.Reviewers = ifEdited(v, "reviewers", new(v.applyTicks("reviewers", current.Reviewers)))
	if !v.isEdited("open_to_all") { // it is sent even so, since giving reviewers alone would turn it off
		change.OpenToAll = &current.OpenToAll
	}
	change.Rule.Given = v.isRuleEdited()
	return v.api.UpdateQueue(v.ctx, id, change)
}

// isEdited compares a field with what the page was served with, which the script posts as was.NAME.
func (v *Visit) isEdited(name string) bool {
	return !slices.Equal(v.form()[name], v.form()[was+name])
}

func ifEdited[T any](v *Visit, name string, value *T) *T {
	if !v.isEdited(name) {
		return nil
	}
	return value
}

func (v *Visit) isRuleEdited() bool {
	if v.isEdited("rule") || v.isEdited("sample") || v.isEdited("max_items") || v.isEdited("leave_out") {
		return true
	}
	for _, parameter := range client.Parameters(&domain.Filter{}) {
		isHidden := parameter.Name == "queue" || parameter.Name == "not_in_queue"
		if !isHidden && v.isEdited(parameter.Name) {
			return true
		}
	}
	return false
}

// applyTicks does to a list what the lead did to its boxes, and keeps what was added to it meanwhile.
func (v *Visit) applyTicks(name string, current []string) (result []string) {
	ticked := v.form()[name]
	tickedBefore := v.form()[was+name]
	for _, value := range ticked {
		if slices.Contains(current, value) || !slices.Contains(tickedBefore, value) {
			result = append(result, value)
		}
	}
	// An empty list of reviewers means everyone, so it is stored only if, and whenever, no box is ticked.
	if len(result) == 0 {
		result = ticked
	}
	if len(ticked) == 0 {
		return []string{}
	}
	for _, value := range current {
		if !slices.Contains(tickedBefore, value) && !slices.Contains(result, value) {
			result = append(result, value)
		}
	}
	return result
}

func (v *Visit) queueChange() (change domain.QueueChange, err error) {
	criteria, noteQuestions := v.askedQuestions(domain.QueueSettings{})
	change = domain.QueueChange{
		Name:            new(v.text("title")),
		Kind:            new(v.queueKind()),
		Instructions:    new(v.text("instructions")),
		Blind:           new(v.FormValue("blind") != ""),
		PauseRushing:    new(v.FormValue("pause_rushing") != ""),
		OpenToAll:       new(v.FormValue("open_to_all") != ""),
		Criteria:        &criteria,
		NoteQuestions:   &noteQuestions,
		UnfoldDocuments: new(v.FormValue("unfold_documents") != ""),
		Reviewers:       new(v.form()["reviewers"]),
		Rule:            domain.Clearable[domain.QueueRule]{Given: true},
	}
	if *change.Kind == domain.PairQueue && len(domain.OrZero(change.Criteria)) == 0 {
		change.Criteria = &[]string{queues.DefaultPairQuestion}
	}
	change.ReviewsPerItem, err = v.wholeNumber("reviews_per_item")
	if err != nil {
		return change, err
	}
	change.LeaseSeconds, err = v.wholeNumber("lease_seconds")
	if err != nil {
		return change, err
	}
	change.QuietSeconds, err = v.wholeNumber("quiet_seconds")
	if err != nil {
		return change, err
	}
	if domain.OrZero(change.ReviewsPerItem) != 1 { // with one review, the field is out of sight
		change.Overlap, err = v.share("overlap", 100)
	}
	if err != nil {
		return change, err
	}
	change.GoldShare, err = v.share("gold_share", 100*domain.MaxGoldShare)
	if err != nil {
		return change, err
	}
	change.PassMark, err = v.share("pass_mark", 100)
	if err != nil {
		return change, err
	}
	if v.FormValue("rule") != "" {
		change.Rule.Value, err = v.queueRule()
	}
	return change, err
}

func (v *Visit) queueKind() domain.QueueKind {
	return cmp.Or(domain.QueueKind(v.text("kind")), domain.TraceQueue)
}

func (v *Visit) queueRule() (rule *domain.QueueRule, err error) {
	rule = &domain.QueueRule{Filter: v.filterIn(v.form())}
	if rule.Filter.Since == "" && v.FormValue("from_now") != "" {
		rule.Filter.Since = time.Now().UTC().Format(time.RFC3339)
	}
	rule.Filter.NotInQueue = v.FormValue("leave_out")
	rule.Sample, rule.Seed, err = v.seededSample()
	if err != nil {
		return nil, err
	}
	rule.MaxItems, err = v.wholeNumber("max_items")
	return rule, err
}
