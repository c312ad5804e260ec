package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/client"
	"divergent/internal/domain"
)

// The statuses that shells give a process ended by Ctrl-C, and by a closed pipe.
const (
	statusInterrupted = 130
	statusPipeClosed  = 141
)

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// advised is an error, with what to do about it.
type advised struct {
	error
	advice string
}

func (a advised) Unwrap() error { return a.error }

func advise(err error, format string, args ...any) error {
	return advised{err, fmt.Sprintf(format, args...)}
}

// report tells the user what went wrong, and returns the exit status.
func report(command *cobra.Command, err error) (status int) {
	if chosen, ok := errors.AsType[exitStatus](err); ok {
		return int(chosen)
	}
	notes := screen.New(os.Stderr)
	defer notes.Flush()
	switch {
	case errors.Is(err, context.Canceled):
		status = statusInterrupted
	case errors.Is(err, syscall.EPIPE) && !client.IsUnreachable(err):
		status = statusPipeClosed
	default:
		status = 1
		first, rest, _ := strings.Cut(describe(command, err), "\n")
		notes.Print(screen.Red.Of("error: "), screen.Plain.Of(first))
		if known, ok := errors.AsType[*domain.Error](err); ok {
			notes.Print(screen.Dim.F(" (%s)", known.Code))
		}
		notes.Line()
		notes.Paragraphs(0, screen.Plain, rest)
	}
	printAdvice(notes, err)
	return status
}

// printAdvice writes the innermost advice first. It isn't wrapped, since it may hold a command to copy.
func printAdvice(notes *screen.Screen, err error) {
	if found, ok := errors.AsType[advised](err); ok {
		printAdvice(notes, found.error)
		notes.Line(screen.Plain.Of(found.advice))
	}
}

// describe calls the field at fault by its flag's name, if it has one.
func describe(command *cobra.Command, err error) string {
	known, ok := errors.AsType[*domain.Error](err)
	if !ok || known.Field == "" {
		return err.Error()
	}
	name := flagName(known.Field)
	if renamed, ok := map[string]string{"span_id": "span", "data_type": "type", "lease_seconds": "lease"}[known.Field]; ok &&
		!command.Flags().Changed(name) {
		name = renamed
	}
	if rest, named := strings.CutPrefix(err.Error(), known.Field); named && command.Flags().Changed(name) {
		return "--" + name + rest
	}
	return err.Error()
}
