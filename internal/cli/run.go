package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/client"
)

// run is one run of a command: its arguments, where it writes, and the API.
type run struct {
	command    *cobra.Command
	args       []string
	json       bool
	out, notes *screen.Screen // standard output and standard error
	account    account
	api        *client.Client // nil for a command that needs no key
}

type action func(context.Context, *run) error

// lastWords is how long an interrupted command has to finish a line and clean up.
// One that is blocked on its input or output is then left behind.
const lastWords = 500 * time.Millisecond

// local makes a command's RunE from an action that may do without a key.
func local(do action) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		done := make(chan error, 1)
		r := &run{command: command, args: args, out: screen.New(os.Stdout), notes: screen.New(os.Stderr)}
		r.json, _ = command.Flags().GetBool("json")
		go func() {
			err := do(ctx, r)
			done <- cmp.Or(err, r.out.Flush())
		}()
		var err error
		select {
		case err = <-done:
		case <-ctx.Done():
			select {
			case err = <-done:
			case <-time.After(lastWords):
				err = ctx.Err()
			}
		}
		if err == nil || ctx.Err() == nil {
			return r.account.explain(err)
		}
		if r.notes.Terminal {
			fmt.Fprintln(os.Stderr) // after the ^C, or an unanswered question
		}
		return context.Canceled
	}
}

// remote makes a command's RunE from an action that calls the API.
func remote(do action) func(*cobra.Command, []string) error {
	return local(func(ctx context.Context, r *run) (err error) {
		r.account, err = findAccount(r.command)
		if err != nil {
			return err
		}
		r.api, err = r.account.client()
		if err != nil {
			return err
		}
		return do(ctx, r)
	})
}

// show writes a reply: as JSON if that was asked for, and otherwise for people.
func (r *run) show(reply any, forPeople func()) error {
	if r.json {
		return r.out.JSON(reply)
	}
	forPeople()
	return nil
}

// note writes a line beside the output, where a pipe doesn't take it.
func (r *run) note(texts ...screen.Text) {
	_ = r.out.Flush() // to keep the order; its error stays for the last Flush
	r.notes.Line(texts...)
	_ = r.notes.Flush()
}

func (r *run) warn(format string, args ...any) { r.note(warning(format, args...)) }

func warning(format string, args ...any) screen.Text {
	return screen.Join(screen.Yellow.Of("! "), screen.Plain.F(format, args...))
}

func success(format string, args ...any) screen.Text {
	return screen.Join(screen.Green.Of("✓ "), screen.Plain.F(format, args...))
}

// mustAsk reports whether a person is there to confirm, and hasn't already.
func (r *run) mustAsk() bool {
	yes, _ := r.command.Flags().GetBool("yes")
	return !yes && screen.IsTerminal(os.Stdin)
}

// confirm asks before something that can't be undone, and fails unless the answer is yes.
func (r *run) confirm(format string, args ...any) error {
	r.notes.Print(screen.Yellow.Of("? "), screen.Plain.F(format, args...), screen.Dim.Of(" [y/N] "))
	_ = r.notes.Flush()
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return errors.New("cancelled; nothing was changed")
	}
	return nil
}
