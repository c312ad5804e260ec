package handlers

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"divergent/internal/domain"
	"divergent/views/audit"
	"divergent/views/layout"
)

// modesPage reads the address. Its mode is the one on show, and doesn't narrow the counts.
func (v *Visit) modesPage() audit.ModesPage {
	page := audit.ModesPage{
		Filter: v.filter(),
		Shown:  domain.SpellMode(v.FormValue("mode")),
		After:  v.QueryParam("after"),
	}
	page.Filter.Mode = ""
	return page
}

// Modes counts the failure modes, and lists one's notes or else those that have none.
func (v *Visit) Modes() error {
	page := v.modesPage()
	authors, err := v.api.Authors(v.ctx)
	if err != nil {
		return err
	}
	page.Authors = authors.Authors
	queues, err := v.api.Queues(v.ctx)
	if err != nil {
		return err
	}
	page.Queues = queues.Queues
	page.Counts, err = v.api.Modes(v.ctx, domain.ModeQuery{Filter: page.Filter, Trend: true})
	page.Problem = inputError(err)
	if page.Problem != nil {
		return v.renderStatus(page.Problem.Code.Status(), audit.Modes(page))
	}
	if err != nil {
		return err
	}
	page.Unfiltered = page.Counts
	if page.Shown != "" && !page.Filter.IsEmpty() {
		page.Unfiltered, err = v.api.Modes(v.ctx, domain.ModeQuery{})
		if err != nil {
			return err
		}
	}
	query := domain.NoteQuery{Filter: page.Filter, Untagged: page.Shown == ""}
	query.Mode = page.Shown
	query.After = page.After
	page.Notes, err = v.api.Notes(v.ctx, query)
	if err != nil {
		return err
	}
	return v.render(audit.Modes(page))
}

// ModeCounts is the page's table alone.
func (v *Visit) ModeCounts() (err error) {
	page := v.modesPage()
	page.Counts, err = v.api.Modes(v.ctx, domain.ModeQuery{Filter: page.Filter, Trend: true})
	if err != nil {
		return err
	}
	return v.render(audit.ModeCounts(page))
}

// SortNote gives a note a mode, or takes one off.
func (v *Visit) SortNote() error {
	change := domain.NoteChange{AddModes: v.form()["add"], RemoveModes: v.form()["remove"]}
	note, err := v.api.UpdateNote(v.ctx, v.Param("trace"), v.Param("note"), change)
	if err != nil {
		return noteProblem(err)
	}
	return v.render(audit.SortedModes(note.Modes))
}

// MergeMode renames a mode, or merges it into another.
func (v *Visit) MergeMode() error {
	page := v.modesPage()
	if v.text("into") == "" {
		return &domain.Error{Code: domain.InvalidRequest, Field: "into", Message: "give a new name, or another mode's"}
	}
	mode, err := v.api.MergeModes(v.ctx, domain.ModeMerge{From: page.Shown, Into: v.text("into")})
	if err != nil {
		return err
	}
	return v.goTo(page.URL(mode.Name))
}

// DescribeMode says what a mode means.
func (v *Visit) DescribeMode() error {
	page := v.modesPage()
	if err := domain.CheckComment("meaning", v.text("meaning")); err != nil {
		return err
	}
	mode, err := v.api.DescribeMode(v.ctx, domain.ModeDescription{Name: page.Shown, Description: v.text("meaning")})
	if err != nil {
		return err
	}
	return v.goTo(page.URL(mode.Name))
}

// DeleteMode takes a mode off every note.
func (v *Visit) DeleteMode() error {
	page := v.modesPage()
	_, err := v.api.DeleteMode(v.ctx, page.Shown)
	if err != nil {
		return err
	}
	return v.goTo(page.URL(""))
}

// ModeToCriterion makes a yes/no criterion of a mode, and opens it.
func (v *Visit) ModeToCriterion() error {
	name, err := v.criterionFor(v.modesPage().Shown)
	if err != nil {
		return err
	}
	return v.goTo(layout.URL("/settings/criteria", nil, "edit", name) + "#editor")
}

// ModeToQueue makes a queue of a mode's traces, which asks whether each has the mode.
func (v *Visit) ModeToQueue() error {
	page := v.modesPage()
	criterion, err := v.criterionFor(page.Shown)
	if err != nil {
		return err
	}
	queueID, err := v.queueFor(page.Shown, criterion)
	if err != nil {
		return err
	}
	page.Filter.Mode = page.Shown
	_, err = v.api.AddItems(v.ctx, queueID, domain.NewItems{Filter: &page.Filter})
	if err != nil {
		return err
	}
	return v.goTo(layout.QueueURL(queueID, ""))
}

// queueFor finds the queue that was made for a mode, or makes it.
func (v *Visit) queueFor(mode, criterion string) (id string, _ error) {
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return "", err
	}
	for _, queue := range all.Queues {
		if queue.Name == mode && slices.Contains(queue.Criteria, criterion) && !queue.Archived {
			return queue.ID, nil
		}
	}
	queue, err := v.api.CreateQueue(v.ctx, domain.QueueChange{Name: &mode, Criteria: &[]string{criterion}})
	return queue.ID, err
}

// criterionFor finds the yes/no criterion that has a mode's name as its title, or makes it.
func (v *Visit) criterionFor(mode string) (name string, _ error) {
	if err := v.caller.Scopes.Require(domain.ToAdminister); err != nil {
		return "", err
	}
	all, err := v.api.Criteria(v.ctx)
	if err != nil {
		return "", err
	}
	for _, criterion := range all.Criteria {
		if criterion.DataType == domain.Boolean && strings.EqualFold(domain.OrZero(criterion.Title), mode) {
			return criterion.Name, nil
		}
	}
	modes, err := v.api.Modes(v.ctx, domain.ModeQuery{})
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(modes.Modes, func(each domain.Mode) bool { return strings.EqualFold(each.Name, mode) })
	if at < 0 {
		return "", domain.Errorf(domain.NotFound, "this mode has been renamed or deleted; reload to see how")
	}
	name, err = v.freeScoreName(mode, all.Criteria)
	if err != nil {
		return "", err
	}
	_, err = v.api.SetCriterion(v.ctx, name, domain.CriterionRule{
		DataType:       domain.Boolean,
		Title:          &modes.Modes[at].Name,
		Description:    cmp.Or(modes.Modes[at].Description, new("Does this go wrong here?")),
		HigherIsBetter: new(false),
	})
	return name, err
}

var (
	outsideScoreNames = regexp.MustCompile(`[^a-z0-9]+`)
	accents           = regexp.MustCompile(`\p{Mn}`)
	// These letters don't come apart into a plain one and an accent.
	wholeLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i")
)

func withoutAccents(lowerCase string) string {
	return wholeLetters.Replace(accents.ReplaceAllString(norm.NFKD.String(lowerCase), ""))
}

// freeScoreName makes a score name out of a title, unlike any that a criterion or a score has.
func (v *Visit) freeScoreName(title string, criteria []domain.Criterion) (string, error) {
	usages, err := v.api.NameUsages(v.ctx)
	if err != nil {
		return "", err
	}
	taken := map[string]bool{}
	for _, criterion := range criteria {
		taken[criterion.Name] = true
	}
	for _, usage := range usages.Names {
		taken[usage.Name] = true
	}
	const longestStem = 56 // which leaves room for a number
	stem := outsideScoreNames.ReplaceAllString(withoutAccents(strings.ToLower(title)), "_")
	stem = cmp.Or(strings.Trim(domain.Clip(stem, longestStem), "_"), "mode")
	name := stem
	for number := 2; taken[name]; number++ {
		name = fmt.Sprintf("%s_%d", stem, number)
	}
	return name, nil
}
