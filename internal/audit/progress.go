package audit

import "divergent/internal/domain"

// progress is how far people have come through some drawn items. It decides, for Home and for the corrected rate,
// whether the labelled ones may stand for the rest.
type progress struct {
	drawn, labelled float64
	passedOver      float64 // those with no label, though a later one has: skipped, say, or disputed
	isShuffled      bool    // whether they are all served in one random order
}

// isShuffled is true of a sample that a person drew. A whole filter is served oldest first, and so is a rule's sample.
func isShuffled(draw domain.Choice) bool { return draw.Sample != nil && draw.How != domain.ChosenRule }

// most is the share of some items that can stand for them all, whichever they are.
const most = 0.8

// isMostlyDone reports whether it no longer matters much which items were labelled first.
func (p progress) isMostlyDone() bool { return p.labelled >= most*p.drawn }

// isInOrder reports whether people have labelled what they were served, and not just what they chose of it.
func (p progress) isInOrder() bool { return p.labelled >= most*(p.labelled+p.passedOver) }

// isRandom reports whether the items that are labelled so far are a random sample themselves.
func (p progress) isRandom() bool { return (p.isShuffled && p.isInOrder()) || p.isMostlyDone() }

// followedBy is the progress of two draws together. A queue serves the earlier one first.
func (p progress) followedBy(later progress) progress {
	return progress{drawn: p.drawn + later.drawn, labelled: p.labelled + later.labelled}
}
