package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"divergent/internal/cli/screen"
	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/web/address"
)

const loginPoll = 500 * time.Millisecond

type loginOptions struct {
	address            string
	withKey, noBrowser bool
}

func loginCommand() *cobra.Command {
	var options loginOptions
	command := &cobra.Command{
		Use:   "login",
		Short: "Get a key for this computer, approved in the dashboard",
		Long: `Get a key for this computer, approved in the dashboard.

The key can read, export, send, score and delete traces, and fill queues. It is
a machine's, and an author of its own, so a script or an agent never overwrites
what you judged by eye. Logging in again gives the same author a new secret. The
key works in the project that it is approved in, which --project chooses.`,
		Example: `  div login
  div login --api-url https://divergent.example.com
  div login --with-key < lead.key`,
		Args: takes(0, 0),
		RunE: local(options.login),
	}
	command.Flags().StringVar(&options.address, "api-url", "",
		"the server's `address` (default $"+urlVariable+", the last login's, or "+defaultURL+")")
	command.Flags().BoolVar(&options.withKey, "with-key", false, "save a key that you have, read from standard input")
	command.Flags().BoolVar(&options.noBrowser, "no-browser", false, "don't open the approval page")
	return finish(command)
}

func (o *loginOptions) login(ctx context.Context, r *run) error {
	saved, err := loadCredentials()
	if err != nil {
		return err
	}
	if o.address == "" {
		saved.Server, err = saved.server()
	} else if saved.Server, err = client.ParseBaseURL(o.address); err != nil {
		err = usageError(r.command, "--api-url %w", err)
	}
	if err != nil {
		return err
	}
	api := client.New(saved.Server)
	var key string
	if o.withKey {
		key, err = readKey(ctx, r)
	} else {
		key, err = o.approval(ctx, r, api)
	}
	if err != nil {
		return err
	}
	caller, err := api.WithKey(key).InProject(ProjectOf(r.command)).Me(ctx)
	if err != nil {
		return err
	}
	saved.Keys[saved.Server] = key
	if err := saved.save(); err != nil {
		return err
	}
	if current, _ := findAccount(r.command); current.keyFrom == keyVariable {
		r.warn("%s is set. Commands use that, not this login, until you unset it.", keyVariable)
	} else if current.url != saved.Server {
		r.warn("%s names another server. Commands go there until you unset it.", urlVariable)
	}
	return r.show(caller, func() {
		r.out.Line(success("Logged in to %s as ", saved.Server), screen.Bold.Of(caller.Author.Name))
	})
}

// approval shows a code, and waits for the key that approving it makes.
func (o *loginOptions) approval(ctx context.Context, r *run, api *client.Client) (string, error) {
	id, err := computerID()
	if err != nil {
		return "", err
	}
	host, _ := os.Hostname()
	computer := domain.Clip(cmp.Or(host, "a computer"), domain.MaxNameLength)
	login, err := api.StartLogin(ctx, domain.LoginRequest{Computer: computer, ComputerID: id})
	if err != nil {
		return "", err
	}
	path := domain.LoginPath(login.Code)
	dashboard := cmp.Or(strings.TrimSuffix(login.URL, path), api.BaseURL())
	o.showCode(r, login.Code, dashboard+address.Base{Project: ProjectOf(r.command)}.Of(path))
	expired := errors.New("the code expired; run div login again for a new one")
	ctx, cancel := context.WithTimeoutCause(ctx, domain.LoginLifetime, expired)
	defer cancel()
	for {
		if err := client.Pause(ctx, loginPoll); err != nil {
			return "", err
		}
		result, err := api.CollectLogin(ctx, login.Token)
		if result.Key != nil {
			return result.Key.Secret, nil
		} else if err != nil && !client.IsTemporary(err) {
			return "", err
		}
	}
}

func (o *loginOptions) showCode(r *run, code, page string) {
	out := r.out
	if r.json {
		out = r.notes
	}
	out.Line(screen.Plain.Of("Your code is "), screen.Bold.Of(code))
	out.Line(screen.Plain.Of("Approve it at "), screen.Cyan.Of(page))
	out.Line(screen.Dim.F("Waiting; the code lasts %.0f minutes…", domain.LoginLifetime.Minutes()))
	_ = out.Flush()
	isWebPage := strings.HasPrefix(page, "http://") || strings.HasPrefix(page, "https://")
	if out.Terminal && isWebPage && !o.noBrowser && os.Getenv("SSH_CONNECTION") == "" {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go func() { _ = browser.OpenURL(page) }() // it may not return until the browser closes
	}
}

func readKey(ctx context.Context, r *run) (string, error) {
	var key string
	stdin := int(os.Stdin.Fd())
	if state, err := term.GetState(stdin); err == nil {
		defer context.AfterFunc(ctx, func() { _ = term.Restore(stdin, state) })() // or Ctrl-C leaves typing hidden
		r.notes.Print(screen.Plain.Of("Paste your key: "))
		_ = r.notes.Flush()
		typed, _ := term.ReadPassword(stdin)
		r.note()
		key = string(typed)
	} else if words := wordsOf(os.Stdin); words.Scan() {
		key = words.Text()
	}
	key = strings.TrimSpace(key)
	if key == "" {
		return "", usageError(r.command, "no key came on standard input")
	}
	return key, nil
}

// wordsOf reads what another program, or a file saved on any system, gave as input.
func wordsOf(input io.Reader) *bufio.Scanner {
	words := bufio.NewScanner(format.WithoutBOM(input))
	words.Split(bufio.ScanWords)
	return words
}
