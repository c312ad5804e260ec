package scores

// A ruling on a pair is asked for, and given back, the way round that the path has the two traces.

import (
	"cmp"
	"context"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

type onPair[T any] struct {
	traces.InPair
	Body T
}

type onePairRuling struct {
	traces.InPair
	Name string `query:"name" doc:"A preference's name."`
}

// askedPair is a pair as it is stored, and as a request gave it.
type askedPair struct {
	traces.Pair
	given domain.TracePair
}

// writeToPair runs work on the pair that a path names.
func writeToPair[T any](
	ctx context.Context,
	s Service,
	caller domain.Caller,
	in traces.InPair,
	work func(*store.Tx, askedPair) (T, error),
) (T, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (nothing T, _ error) {
		given, err := in.Pair()
		if err != nil {
			return nothing, err
		}
		pair, err := traces.FindPair(tx, given)
		if err != nil {
			return nothing, err
		}
		traces.KeepPairs(tx, pair)
		return work(tx, askedPair{pair, given})
	})
}

// turn restates a value from the one way round to the other, in either direction.
func (p askedPair) turn(value domain.Value) domain.Value { return p.Restate(value, p.given) }

func (p askedPair) turnIfGiven(value domain.Clearable[domain.Value]) domain.Clearable[domain.Value] {
	if value.Value != nil {
		value.Value = new(p.turn(*value.Value))
	}
	return value
}

func (p askedPair) show(ruling *domain.Ruling) *domain.Ruling {
	if ruling != nil {
		ruling.TraceID = p.given.A
		ruling.OtherTraceID = &p.given.B
		ruling.Value = p.turn(ruling.Value)
	}
	return ruling
}

func checkWholePair(part domain.TracePart) error {
	if part != domain.WholeTrace {
		return domain.Invalid("span_id", "and session_id can't go with a pair, which is judged as a whole")
	}
	return nil
}

func (s Service) setPairRuling(
	ctx context.Context,
	caller domain.Caller,
	in *onPair[domain.Judgement],
) (ruling domain.Ruling, created bool, err error) {
	judgement, err := in.Body.Clean()
	if err != nil {
		return ruling, false, err
	}
	if err := cmp.Or(checkWholePair(judgement.Part()), domain.CheckPreference(judgement.Value)); err != nil {
		return ruling, false, err
	}
	ruling, err = writeToPair(ctx, s, caller, in.InPair, func(tx *store.Tx, pair askedPair) (domain.Ruling, error) {
		judgement.Value = pair.turn(judgement.Value)
		created = SetRuling(tx, pair.Target(), judgement)
		return domain.OrZero(pair.show(findRuling(tx, pair.Target(), judgement.Name))), nil
	})
	return ruling, created, err
}

func (s Service) editPairRuling(
	ctx context.Context,
	caller domain.Caller,
	in *onPair[domain.Edit],
) (domain.EditedRuling, error) {
	edit, err := in.Body.Clean()
	if err := cmp.Or(err, checkWholePair(edit.Part())); err != nil {
		return domain.EditedRuling{}, err
	}
	return writeToPair(ctx, s, caller, in.InPair, func(tx *store.Tx, pair askedPair) (domain.EditedRuling, error) {
		edit.Value = pair.turnIfGiven(edit.Value)
		edit.IfValue = pair.turnIfGiven(edit.IfValue)
		ruling, err := applyToRuling(tx, pair.Target(), edit)
		return domain.EditedRuling{Ruling: pair.show(ruling)}, err
	})
}

func (s Service) deletePairRuling(
	ctx context.Context,
	caller domain.Caller,
	in *onePairRuling,
) (domain.Deleted, error) {
	return writeToPair(ctx, s, caller, in.InPair, func(tx *store.Tx, pair askedPair) (domain.Deleted, error) {
		found := withdrawRuling(tx, pair.Target(), domain.Label(in.Name))
		if !found {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "there is no ruling on this name")
		}
		return domain.Deleted{Deleted: in.Name}, nil
	})
}
