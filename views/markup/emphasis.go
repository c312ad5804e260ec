package markup

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const emphasisCharacters = "*_~"

// A single ~ means "about", and __ is far more often Python than bold.
var emphasisTags = map[string]struct{ open, close string }{
	"*":   {"<em>", "</em>"},
	"_":   {"<em>", "</em>"},
	"**":  {"<strong>", "</strong>"},
	"***": {"<strong><em>", "</em></strong>"},
	"~~":  {"<del>", "</del>"},
}

// emphasis pairs up the marks in a line that stand around whole words. Any other mark is text.
type emphasis struct {
	w      *markdownWriter
	line   stretch
	open   []stretch // marks that wait for their other half, at most one of a kind
	paired []piece
}

// read takes the run of marks at a position, and returns where to read on.
func (e *emphasis) read(at int) int {
	run := stretch{at, at + runLength(e.w.source[at:e.line.stop])}
	mark := e.w.text(run)
	if _, known := emphasisTags[mark]; !known {
		return run.stop
	}
	before, after := e.w.around(run, e.line)
	same := slices.IndexFunc(e.open, func(opener stretch) bool { return e.w.text(opener) == mark })
	closes := canClose(mark, before, after)
	switch {
	case closes && same >= 0:
		e.pair(same, run)
	case closes && e.closesTwo(mark):
		inner := e.open[len(e.open)-1]
		middle := run.start + inner.stop - inner.start
		e.pair(len(e.open)-1, stretch{run.start, middle})
		e.pair(len(e.open)-1, stretch{middle, run.stop})
	case canOpen(mark, before, after):
		if same >= 0 {
			e.open = slices.Delete(e.open, same, same+1)
		}
		e.open = append(e.open, run)
	}
	return run.stop
}

// closesTwo reports whether a mark is like the last one in "**bold and *italic***".
func (e *emphasis) closesTwo(mark string) bool {
	count := len(e.open)
	return count >= 2 && e.w.text(e.open[count-1])+e.w.text(e.open[count-2]) == mark
}

// pair matches a closing mark with one of the open ones. Those opened since stay text.
func (e *emphasis) pair(index int, closer stretch) {
	w, opener := e.w, e.open[index]
	e.open = e.open[:index]
	mark := w.text(opener)
	if mark == "_" && !isPhrase(w.source[opener.stop:closer.start]) {
		return
	}
	if mark == "*" && commandFlag.MatchString(w.source[max(e.line.start, opener.start-flagReach):opener.start]) {
		return
	}
	open := func() {
		w.hide(opener.stop)
		w.tag(emphasisTags[mark].open)
	}
	shut := func() {
		w.tag(emphasisTags[mark].close)
		w.hide(closer.stop)
	}
	e.paired = append(e.paired, piece{opener, open}, piece{closer, shut})
}

// After a flag, as in "rm -rf *tmp*", asterisks are a pattern's.
var commandFlag = regexp.MustCompile(` --?[a-zA-Z]+ [^ ]* ?$`)

const flagReach = 60 // bytes

// isPhrase tells "_some words_" from a name such as _id_.
func isPhrase(text string) bool { return strings.Contains(text, " ") && !strings.Contains(text, "_") }

func canOpen(mark string, before, after rune) bool {
	startsText := !unicode.IsSpace(after) && !strings.ContainsRune(`.,;:/\)]}=`, after)
	return startsText && isBoundary(mark, before, `([{"'*_~>/-:`)
}

func canClose(mark string, before, after rune) bool {
	endsText := !unicode.IsSpace(before) && !strings.ContainsRune(`/\([{=`, before)
	return endsText && isBoundary(mark, after, `.,;:!?)]}"'*_~</-`)
}

// isBoundary reports whether the character outside a mark parts it from the next word.
func isBoundary(mark string, outside rune, punctuation string) bool {
	if outside > unicode.MaxASCII {
		// Chinese has no spaces to put around bold, but a single * between its words multiplies them.
		return len(mark) > 1 || unicode.IsPunct(outside) || unicode.IsSpace(outside)
	}
	if len(mark) == 1 && strings.ContainsRune("/-:", outside) {
		return outside == ':' // in src/*test*/ and *a*-b the marks are a pattern's
	}
	return unicode.IsSpace(outside) || strings.ContainsRune(punctuation, outside)
}
