// Package screen writes for people: lines, paragraphs and tables, in colour only
// on a terminal. Traces hold text from strangers, so all that it writes is escaped.
package screen

import (
	"bufio"
	"cmp"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"divergent/internal/domain"
)

// Screen is buffered output. A failed write is reported by Flush.
type Screen struct {
	Terminal bool
	Width    int // 0 if there is no limit
	color    bool
	out      *bufio.Writer
}

// New makes a screen of standard output or standard error.
func New(file *os.File) *Screen {
	s := &Screen{Terminal: IsTerminal(file), out: bufio.NewWriterSize(file, 32<<10)}
	if s.Terminal {
		width, _, _ := term.GetSize(int(file.Fd()))
		s.Width = cmp.Or(width, 80)
		s.color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return s
}

// IsTerminal reports whether a person is at the other end of the file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Flush writes what is buffered.
func (s *Screen) Flush() error { return s.out.Flush() }

// Print writes texts, with no newline.
func (s *Screen) Print(texts ...Text) {
	for _, text := range texts {
		for _, run := range text {
			if s.color && run.style != Plain {
				_, _ = s.out.WriteString("\x1b[" + string(run.style) + "m" + run.text + "\x1b[0m")
			} else {
				_, _ = s.out.WriteString(run.text)
			}
		}
	}
}

// Line writes texts and a newline.
func (s *Screen) Line(texts ...Text) {
	s.Print(texts...)
	_ = s.out.WriteByte('\n')
}

// Heading starts a section.
func (s *Screen) Heading(title string, notes ...Text) {
	s.Line()
	s.Line(List(append([]Text{Bold.Of(title)}, notes...)...))
}

// readableWidth is as long as a line of prose gets, however wide the terminal.
const readableWidth = 120

// Paragraphs writes text of any length, indented, and wrapped on a terminal.
func (s *Screen) Paragraphs(indent int, style Style, text string) {
	margin := Plain.Of(strings.Repeat(" ", indent))
	width := max(min(s.Width, readableWidth)-indent, 20)
	for line := range strings.Lines(text) {
		line = Escape(strings.ReplaceAll(strings.TrimRight(line, " \r\n"), "\t", "    "))
		if line == "" {
			s.Line()
		}
		for line != "" {
			end := len(line)
			if s.Terminal {
				end = breakAt(line, width)
			}
			s.Line(margin, Text{{style, strings.TrimRight(line[:end], " ")}})
			line = strings.TrimLeft(line[end:], " ")
		}
	}
}

// breakAt finds how much of a line fits in a width, preferring to end after a word.
func breakAt(line string, width int) int {
	used, afterWord := 0, 0
	for offset, r := range line {
		if r == ' ' && used > width/2 {
			afterWord = offset
		}
		used += runewidth.RuneWidth(r)
		if used > width {
			return cmp.Or(afterWord, offset)
		}
	}
	return len(line)
}

// JSON writes a value as the API does: indented on a terminal, and otherwise on one line.
func (s *Screen) JSON(value any) error {
	if !s.Terminal {
		return s.JSONLine(value)
	}
	return s.writeJSON(EncodeLine(value, jsontext.WithIndent("  ")))
}

// JSONLine writes a value on one line, even on a terminal.
func (s *Screen) JSONLine(value any) error { return s.writeJSON(EncodeLine(value)) }

func (s *Screen) writeJSON(line string, err error) error {
	if err == nil {
		_, err = s.out.WriteString(line)
	}
	return err
}

// EncodeLine is a value as escaped JSON, with a newline.
func EncodeLine(value any, options ...json.Options) (string, error) {
	encoded, err := json.Marshal(value, append(options, domain.JSONOutput)...)
	return Escape(string(append(encoded, '\n'))), err
}
