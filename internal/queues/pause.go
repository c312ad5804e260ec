package queues

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/rollup"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// fewestGoldToPause is the smallest sample on which anyone is paused for their accuracy.
const fewestGoldToPause = 10

// A person is rushing once this many of their recent reviews came faster than the text can be read.
const (
	recentReviews = 20
	tooManyRushed = 15
)

// The least time in which an item can be judged. The rate is about four times that of ordinary reading.
const (
	leastReadingTime = time.Second
	perCharacter     = 10 * time.Millisecond
	mostReadingTime  = 10 * time.Second // long texts are rightly skimmed
)

// speeds has a letter for each of a reviewer's recent reviews, oldest first: r if it was rushed, and o if not.
type speeds string

func (s speeds) with(rushed bool) speeds {
	if rushed {
		s += "r"
	} else {
		s += "o"
	}
	return s[max(len(s)-recentReviews, 0):]
}

func (s speeds) isRushing() bool {
	return len(s) == recentReviews && strings.Count(string(s), "r") >= tooManyRushed
}

// checkQuality follows a first submission. It pauses a reviewer who is clearly too fast, or too often wrong.
func (r *reviewer) checkQuality(item *itemRow, w *work) {
	if r.author.Kind == domain.Person && w.took > 0 {
		r.recent = r.recent.with(r.wasRushed(item, time.Duration(w.took)*time.Microsecond))
	}
	switch {
	case r.queue.PauseRushing && r.recent.isRushing():
		r.pause(domain.PausedForSpeed)
	case w.isGold() && r.isBelowPassMark():
		r.pause(domain.PausedForAccuracy)
	}
}

func (r *reviewer) wasRushed(item *itemRow, took time.Duration) bool {
	if took < leastReadingTime {
		return true
	}
	return took < mostReadingTime && took < time.Duration(charactersIn(r.Tx, item))*perCharacter
}

// charactersIn is the length of an item's question and answer.
func charactersIn(tx *store.Tx, item *itemRow) int {
	trace := traces.ByKey(tx, []int64{item.trace})[item.trace]
	if trace == nil {
		return 0
	}
	input := trace.Input.Span
	output := trace.Output.Span
	if item.SpanID != nil {
		input = rollup.ParseID(*item.SpanID)
		output = input
	}
	said := traces.SpansOf(tx, trace).Conversation(input, output, domain.ContentQuery{})
	return utf8.RuneCountInString(genai.Question(said.Input)) + utf8.RuneCountInString(genai.Answer(said.Output))
}

// isBelowPassMark goes by the answers since a lead last let the reviewer go on.
func (r *reviewer) isBelowPassMark() bool {
	isOld := func(w *work) bool { return w.claimedAt <= r.resumedAt }
	since := slices.DeleteFunc(goldWork(r.Tx, r.queue, r.author.ID), isOld)
	if len(since) < fewestGoldToPause {
		return false
	}
	accuracy := domain.OrZero(goldKey(r.Tx, r.queue).accuracy(since))
	return accuracy.Items >= fewestGoldToPause && accuracy.High < r.queue.PassMark
}

func (r *reviewer) pause(reason domain.PauseReason) {
	r.paused = reason
	r.endLease()
	r.record(store.Server(r.Project), domain.OpReviewerPaused, reason.InWords())
}

// record adds to the history something that befell the reviewer in this queue.
func (r *reviewer) record(actor domain.Caller, op domain.HistoryOp, comment string) {
	event := history.Event{Op: op, Author: r.author.ID, NewValue: r.ToJSON(r.queue.Name), NewComment: comment}
	history.Record(r.As(actor), event)
}

// Resume lets a paused reviewer go on, or dismisses the warning that they are rushing. They are judged afresh.
func (s Service) Resume(ctx context.Context, caller domain.Caller, queueID, who string) (domain.Standing, error) {
	resume := func(tx *store.Tx, queue *Row) (domain.Standing, error) {
		r, err := reviewerInPath(tx, queue, who)
		if err != nil {
			return domain.Standing{}, err
		}
		if r.paused != "" {
			r.record(caller, domain.OpReviewerResumed, "")
			r.resumedAt = tx.Now
		}
		r.practicePassed = r.practicePassed || r.paused == domain.PausedForPractice
		r.paused = ""
		r.recent = ""
		r.save()
		return r.standing(r.author), nil
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, inQueue(queueID, resume))
}

func reviewerInPath(tx *store.Tx, queue *Row, who string) (*reviewer, error) {
	r, err := reviewerNamed(tx, queue, who)
	if err != nil {
		return nil, domain.Errorf(domain.NotFound, "there is no author with this id or name")
	}
	return r, nil
}

func (r *reviewerRow) standing(author domain.Author) domain.Standing {
	return domain.Standing{
		Author:   author,
		Paused:   domain.Optional(r.paused),
		Rushing:  r.recent.isRushing(),
		SetAside: r.setAside,
	}
}
