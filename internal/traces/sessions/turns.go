package sessions

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

const (
	// pageBytes is about the most content that one page holds. It always has the turn that was asked for.
	pageBytes = 4 << 20
	// pageMessages is about the most messages that are parsed for one page, resent ones included.
	pageMessages = 16_000
	// shortSession is how many turns can resend their history and still be well within that.
	shortSession = 100
	// leadIn is how many turns before a page are read, only to know what they hold. An app resends its history with
	// every turn, so the last one tells of all before it. The other covers a turn that failed.
	leadIn = 2
)

// Turns reads a stretch of a session.
func (s Service) Turns(ctx context.Context, caller domain.Caller, query domain.TurnQuery) (domain.TurnPage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (page domain.TurnPage, _ error) {
		session, judged, err := open(tx, query.SessionView)
		if err != nil {
			return page, err
		}
		at, err := findTurn(tx, session, query.At)
		if err != nil {
			return page, err
		}
		page = domain.TurnPage{JudgedSession: judged, At: at + 1, Failed: failedTurns(session)}
		before, from := affordable(tx, session, at, query.Context, query.Limit)
		page.Turns = readTurns(tx, session, max(at-before, 0), at, min(at+from, len(session.Turns)))
		if count := len(page.Turns); count > 0 && page.Turns[count-1].Number < len(session.Turns) {
			page.Next = new(page.Turns[count-1].Number + 1)
		}
		return page, nil
	})
}

// findTurn gives the index of the turn with a number or a trace id.
func findTurn(tx *store.Tx, session *traces.Session, at string) (int, error) {
	at = strings.TrimSpace(at)
	if at == "" {
		return 0, nil
	}
	if id, err := domain.ParseTraceID("at", at); err == nil {
		trace, err := traces.Find(tx, id)
		if err != nil {
			return 0, err
		}
		index := session.IndexOf(trace.Key)
		if index < 0 {
			return 0, domain.Errorf(domain.NotFound, "the trace %s is not a turn of this session", id)
		}
		return index, nil
	}
	number, err := strconv.Atoi(at)
	if err != nil || number < 1 || number > len(session.Turns) {
		return 0, domain.Invalid("at", "must be a turn's number, from 1 to %d, or its trace id", len(session.Turns))
	}
	return number - 1, nil
}

func failedTurns(session *traces.Session) (numbers []int) {
	for i, turn := range session.Turns {
		if turn.Errors > 0 {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// affordable cuts down how many turns are read before one, and from it on, if each resends a very long history.
func affordable(tx *store.Tx, session *traces.Session, at, before, from int) (_, _ int) {
	if at < shortSession || before+from == 1 {
		return before, from
	}
	messages := 1
	for _, trace := range traces.WithKeys(tx, []int64{session.Turns[at].Key}) {
		asked := traces.SpansOf(tx, trace).Conversation(trace.Input.Span, 0, domain.ContentQuery{})
		messages += len(domain.OrZero(asked.Input).Messages)
	}
	wanted := before + from
	share := func(turns int) int { return min(turns, max(turns*(pageMessages/messages)/wanted, 1)) }
	return share(before), share(from)
}

// readTurns reads the turns from first up to end. If they are too large, it keeps those nearest to the one at.
func readTurns(tx *store.Tx, session *traces.Session, first, at, end int) []domain.Turn {
	var kept []traces.RetoldTurn
	total := 0
	index := max(first-leadIn, 0)
	for turn := range traces.Retell(tx, session.Keys()[index:end]) {
		for index <= at && total > pageBytes {
			total -= kept[0].Bytes
			kept = slices.Delete(kept, 0, 1)
			first++
		}
		if index >= first {
			kept = append(kept, turn)
			total += turn.Bytes
		}
		if index >= at && total > pageBytes {
			break
		}
		index++
	}
	return presentTurns(tx, kept, first)
}

// presentTurns numbers some turns, given how many come before them, and adds their scores.
func presentTurns(tx *store.Tx, retold []traces.RetoldTurn, before int) (turns []domain.Turn) {
	var rows []*traces.Row
	for _, turn := range retold {
		rows = append(rows, turn.Trace)
	}
	for i, trace := range traces.Present(tx, rows...) {
		verdicts := scores.VerdictsOn(tx, rows[i].Target(domain.WholeTrace))
		turns = append(turns, domain.Turn{Number: before + i + 1, Trace: trace, Story: retold[i].Story, Verdicts: verdicts})
	}
	return turns
}
