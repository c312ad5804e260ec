package dashboard_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// ruledValues lists the rulings on a name as they are stored, the widest dispute's first.
func (m team) ruledValues(name string) (values []string) {
	query := domain.DisputeQuery{Ruled: true}
	query.Name = name
	for _, dispute := range testkit.Must(m.lead.Disputes(m.t.Context(), query))(m.t).Disputes {
		values = append(values, dispute.Ruling.Value.String())
	}
	return values
}

func TestAStaleTabIsToldOfTheLeadsOwnNewerRuling(t *testing.T) {
	m := newTeam(t)
	disputesScreen(m)
	first := m.leadTab()
	first.open("/audit/disputes")
	second := first.anotherTab()
	second.open("/audit/disputes")
	first.sees("main", "A value’s key rules and moves on")
	first.press("4")
	first.sees("main", "Open (3)")

	second.press("1")
	second.sees(".dispute", "Not saved", "since been ruled by Lead: 4")
	testkit.Equal(t, "the ruling", m.ruledValues("helpfulness"), []string{"4"})

	second.click(button("Save mine"))
	first.counts(`.dispute [value="1"]:checked`, 1) // a tab that shows a ruling still follows it
	testkit.Equal(t, "the ruling that was chosen", m.ruledValues("helpfulness"), []string{"1"})
}

func TestControlEnterRulesATypedValueAndMovesOn(t *testing.T) {
	m := newTeam(t)
	anyNumber := domain.CriterionRule{DataType: domain.Numeric, Min: new(-5.0), Max: new(5.0)}
	testkit.Must(m.lead.SetCriterion(t.Context(), "quality", anyNumber))(t)
	m.sendQuestions(3)
	other := m.reviewer("Reviewer A")
	for trace := uint64(1); trace <= 3; trace++ {
		m.score(m.LeadKey, trace, "quality", domain.Number(0.5), "")
		m.score(other.Secret, trace, "quality", domain.Number(3.5), "")
	}
	b := m.leadTab()
	b.open("/audit/disputes")
	b.sees("main", "Type a value, and Ctrl+Enter rules and moves on")
	b.press("4", "Enter", ".", "5") // what is typed on after Enter stays in the field
	b.holds(".dispute:nth-of-type(1) .typed", "4.5")
	b.press("Control+Enter", "3")
	b.holds(".dispute:nth-of-type(2) .typed:focus", "3")
	b.press("Control+Enter", "-", "2", "Control+Enter")
	b.sees("main", "Open (0)")
	testkit.Equal(t, "the rulings", m.ruledValues("quality"), []string{"4.5", "3", "-2"})

	b.press("k", "1", "Enter")
	b.holds(".dispute:nth-of-type(2) .typed", "1")
}
