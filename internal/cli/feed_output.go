package cli

import (
	"os"
	"sync/atomic"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

// feedWriter writes pages of the feed at once, and records the last seq that it wrote.
type feedWriter interface {
	scores([]domain.Score) error
	changes([]domain.Change) error
}

// atomicWrite is as much as a pipe takes whole or not at all. Writing no more
// at a time leaves a slow reader no half of a line, whenever the feed is stopped.
const atomicWrite = 4096

// feedLines writes one JSON object a line.
type feedLines struct {
	printed *atomic.Int64
	pending []byte
	lastSeq int64 // of the pending lines; 0 if they are scores
}

func (l *feedLines) scores(scores []domain.Score) error {
	for _, score := range scores {
		if err := l.add(score, 0); err != nil {
			return err
		}
	}
	return l.flush()
}

func (l *feedLines) changes(changes []domain.Change) error {
	for _, change := range changes {
		if err := l.add(change, change.Seq); err != nil {
			return err
		}
	}
	return l.flush()
}

func (l *feedLines) add(value any, seq int64) error {
	line, err := screen.EncodeLine(value)
	if err == nil && len(l.pending)+len(line) > atomicWrite {
		err = l.flush()
	}
	l.pending = append(l.pending, line...)
	l.lastSeq = seq
	return err
}

func (l *feedLines) flush() error {
	if len(l.pending) == 0 {
		return nil
	}
	_, err := os.Stdout.Write(l.pending)
	l.pending = l.pending[:0]
	if err == nil && l.lastSeq > 0 {
		l.printed.Store(l.lastSeq)
	}
	return err
}

// feedTable writes for a person who is watching.
type feedTable struct {
	out                     *screen.Screen
	printed                 *atomic.Int64
	scoreTable, changeTable *screen.Table
}

func newFeedTable(out *screen.Screen, printed *atomic.Int64) *feedTable {
	return &feedTable{
		out,
		printed,
		scoreTable(out),
		out.Table(
			screen.Column{
				Title: "   SEQ",
				Right: true,
			},
			screen.Column{Title: "AT", Spare: 1},
			screen.Column{Title: "TRACE"},
			screen.Column{Title: "CHANGE", CutTo: 24},
		),
	}
}

func (t *feedTable) scores(scores []domain.Score) error {
	for _, score := range scores {
		t.scoreTable.Row(scoreRow(t.out, score)...)
	}
	t.scoreTable.Stream()
	return t.out.Flush()
}

func (t *feedTable) changes(changes []domain.Change) error {
	for _, change := range changes {
		t.changeTable.Row(screen.Plain.F("%d", change.Seq), screen.Dim.Of(change.At.Local().Format("Jan 02 15:04:05")),
			screen.Cyan.Of(change.TraceID), describeChange(change))
	}
	t.changeTable.Stream()
	err := t.out.Flush()
	if err == nil && len(changes) > 0 {
		t.printed.Store(changes[len(changes)-1].Seq)
	}
	return err
}

func describeChange(change domain.Change) screen.Text {
	if change.Score == nil {
		return screen.List(screen.Red.Of(string(change.Op)), screen.Dim.Of(domain.OrZero(change.ScoreID)))
	}
	return screen.List(nameAndValue(*change.Score), screen.Plain.Of(change.Score.Author.Name),
		screen.Dim.Of(domain.OrZero(change.Score.Comment)))
}
