package sessions_test

import (
	"fmt"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// turn is a trace of a session that starts so many minutes after the epoch as its number.
func turn(session string, trace uint64) Span {
	span := Chat(trace, fmt.Sprint("Question ", trace), fmt.Sprint("Answer ", trace))
	span.Start = time.Duration(trace) * time.Minute
	span.End = span.Start + time.Second
	span.Attributes["session.id"] = session
	return span
}

// resendingChat is a session whose every turn sends all that was said before it.
func resendingChat(session string, turns uint64) (spans []Span) {
	history := []string{"system", "Be brief."}
	for number := uint64(1); number <= turns; number++ {
		span := turn(session, number)
		history = append(history, "user", fmt.Sprint("Question ", number))
		span.Attributes["gen_ai.input.messages"] = Messages(history...)
		history = append(history, "assistant", fmt.Sprint("Answer ", number))
		spans = append(spans, span)
	}
	return spans
}

func listSessions(w *World, by Actor, filter domain.Filter, limit int) (ids []string) {
	w.T.Helper()
	for query := (domain.SessionQuery{Filter: filter, Limit: limit}); ; {
		page := Must(by.Sessions(ctx, query))(w.T)
		for _, session := range page.Sessions {
			ids = append(ids, session.ID)
		}
		if page.Older == nil {
			return ids
		}
		query.Before = *page.Older
	}
}

func turnsOfChat(at string, limit int) domain.TurnQuery {
	query := domain.TurnQuery{At: at, Limit: limit}
	query.Session = "chat"
	return query
}

func scoreSession(w *World, by Actor, session string, correct any) domain.Score {
	w.T.Helper()
	score := domain.SessionJudgement{Session: session, Name: "correct", Value: ValueOf(correct)}
	return Must(by.SetSessionScore(ctx, score))(w.T)
}
