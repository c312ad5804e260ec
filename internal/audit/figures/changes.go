package figures

import (
	"cmp"
	"math"
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// Change is an input on which the sides differ.
type Change struct {
	A, B       Outcome
	Difference float64
	Verdict    domain.Verdict
}

// Outcome is how one side did on an input.
type Outcome struct {
	Mean    float64
	Items   int
	Example Target // the item that shows the change best
}

// changedInput is as much of a change as sorting needs.
type changedInput struct {
	gain   float64
	newest int64 // the key of side b's trace
	place  int   // in Trials.inputs
}

// compareChanges puts the largest first, and of equal ones the worse and then the newer.
func compareChanges(a, b changedInput) int {
	if a.gain != b.gain {
		return cmp.Or(cmp.Compare(math.Abs(b.gain), math.Abs(a.gain)), cmp.Compare(a.gain, b.gain))
	}
	return cmp.Or(cmp.Compare(b.newest, a.newest), cmp.Compare(b.place, a.place))
}

func largest(changed []changedInput, few int) []changedInput {
	slices.SortFunc(changed, compareChanges)
	return changed[:min(few, len(changed))]
}

// Changes counts the shared inputs in the result by how they changed.
// It lists the first few of those that went one way, or either way if none is given.
func (t *Trials) Changes(result *domain.Difference, within stats.Range, wanted domain.Verdict, few int) []Change {
	var changed []changedInput
	for place, each := range t.inputs {
		if !each.isShared() {
			continue
		}
		gain := gainOf(result, t.mean(each[SideB])-t.mean(each[SideA]))
		switch {
		case stats.Finite(gain) == nil || within.IsNothing(gain):
			result.Unchanged++
			continue
		case gain > 0:
			result.GotBetter++
		default:
			result.GotWorse++
		}
		if wanted == "" || wanted == verdictOf(gain) {
			changed = append(changed, changedInput{gain, t.items[each[SideB].highest].Trace, place})
		}
		if len(changed)/4 > few { // so that those that can't be listed are never all sorted together
			changed = largest(changed, few)
		}
	}
	changed = largest(changed, few)
	changes := make([]Change, len(changed))
	for i := range changes {
		changes[i] = t.change(t.inputs[changed[i].place], verdictOf(changed[i].gain))
	}
	return changes
}

func verdictOf(gain float64) domain.Verdict {
	if gain > 0 {
		return domain.Better
	}
	return domain.Worse
}

func (t *Trials) change(on input, verdict domain.Verdict) Change {
	a, b := on[SideA], on[SideB]
	difference := t.mean(b) - t.mean(a)
	if difference > 0 {
		return Change{t.outcome(a, a.lowest), t.outcome(b, b.highest), difference, verdict}
	}
	return Change{t.outcome(a, a.highest), t.outcome(b, b.lowest), difference, verdict}
}

func (t *Trials) outcome(of cluster, example int32) Outcome {
	return Outcome{Mean: t.mean(of), Items: int(of.items), Example: t.items[example].Target}
}
