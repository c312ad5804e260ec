package audit

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// placing is where a trace or a session stands in a comparison.
type placing struct {
	input        figures.InputID
	isOnA, isOnB bool
}

// gatherTrials sorts items by side and input, and counts each side's traces in the result.
// An item that is on both sides, such as a trace that called both models, says nothing of their difference.
func gatherTrials(
	tx *store.Tx,
	query domain.CompareQuery,
	items []figures.Measured,
	result *domain.Difference,
) (*figures.Trials, error) {
	sessions := traces.LoadSessions(tx, sessionsOf(items))
	keys := withTurns(tracesOf(items), sessions)
	placings, err := placeTraces(tx, query, keys)
	if err != nil {
		return nil, err
	}
	trials := figures.NewTrials(items)
	hasInputs := false
	at := 0
	for i, item := range items {
		seek(keys, &at, item.Trace)
		placed := placings[at]
		if i == 0 || item.Trace != items[i-1].Trace {
			countTrace(result, placed)
		}
		if item.Part.IsSession() {
			placed = placeSession(sessions[*item.Part.SessionID()], item.Trace, keys, placings)
		}
		if placed.isOnA != placed.isOnB && item.HasNumber() {
			trials.Add(placed.side(), placed.input, i)
			hasInputs = hasInputs || placed.input != 0
		}
	}
	if attribute, byAttribute := domain.AttributeIn(query.Match); byAttribute && !hasInputs && !trials.IsEmpty() {
		return nil, domain.Invalid("match", "names %q, but no trace of either side has that attribute",
			domain.Clip(attribute, 80))
	}
	return trials, nil
}

func (p placing) side() int {
	if p.isOnA {
		return figures.SideA
	}
	return figures.SideB
}

func countTrace(result *domain.Difference, placed placing) {
	if placed.isOnA {
		result.A.Traces++
	}
	if placed.isOnB {
		result.B.Traces++
	}
}

// withTurns adds every turn of some sessions to sorted keys.
func withTurns(keys []int64, sessions map[string]*traces.Session) []int64 {
	for _, session := range sessions {
		keys = append(keys, session.Keys()...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// placeSession goes by the turns up to the judged one. An app may name its version or its task on only one of them,
// so any turn puts the session on a side. The input is the first: later ones depend on what the app answered.
func placeSession(session *traces.Session, judged int64, keys []int64, placings []placing) (placed placing) {
	for _, turn := range domain.OrZero(session).Turns {
		at, _ := slices.BinarySearch(keys, turn.Key)
		placed.isOnA = placed.isOnA || placings[at].isOnA
		placed.isOnB = placed.isOnB || placings[at].isOnB
		placed.input = cmp.Or(placed.input, placings[at].input)
		if turn.Key == judged {
			break
		}
	}
	return placed
}

// placeTraces finds the sides and the input of each of some sorted traces.
func placeTraces(tx *store.Tx, query domain.CompareQuery, keys []int64) ([]placing, error) {
	sides, err := query.Sides()
	if err != nil {
		return nil, err
	}
	isOnA, err := whichKept(tx, sides.A, keys)
	if err != nil {
		return nil, err
	}
	isOnB, err := whichKept(tx, sides.B, keys)
	if err != nil {
		return nil, err
	}
	placings := make([]placing, len(keys))
	for i, input := range inputsOf(tx, keys, query.Match) {
		placings[i] = placing{input, isOnA[i], isOnB[i]}
	}
	return placings, nil
}

// inputsOf identifies the inputs of some sorted traces, by their text or by an attribute.
func inputsOf(tx *store.Tx, keys []int64, match string) []figures.InputID {
	inputs := make([]figures.InputID, len(keys))
	attribute, byAttribute := domain.AttributeIn(match)
	if !byAttribute {
		var hash int64
		eachTrace(tx, keys, `input_hash`, db.Args(&hash), func(place int) { inputs[place] = figures.InputID(hash) })
		return inputs
	}
	attribute = genai.TraitKey(attribute)
	var traits []byte
	eachTrace(tx, keys, `traits`, db.Args(&traits), func(place int) {
		if value, found := rollup.DecodeTraits(traits).Attribute(attribute); found {
			inputs[place] = figures.InputID(xxhash.Sum64String(value))
		}
	})
	return inputs
}
