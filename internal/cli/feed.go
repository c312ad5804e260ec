package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"divergent/internal/client"
	"divergent/internal/domain"
)

const (
	feedPoll    = 250 * time.Millisecond
	feedRetry   = 500 * time.Millisecond
	feedTimeout = 30 * time.Second // for a server that is gone without closing the connection
	feedPage    = 1000

	// needsResync, as a feed's place, means that not every score has been printed.
	needsResync = -1
)

// feed is div scores --changes.
type feed struct {
	start          domain.ChangeQuery
	resync, follow bool
	printed        atomic.Int64 // the seq to resume after; it moves only once a line is written
}

// run prints the feed, and then how to resume it.
func (f *feed) run(command *cobra.Command, args []string) error {
	flags := command.Flags()
	if f.resync && flags.Changed("after") {
		return usageError(command, "--resync finds its own place in the feed, so it can't go with --after")
	}
	if flags.Changed("name") || flags.Changed("trace") || flags.Changed("author") {
		return usageError(command, "--changes lists every change, so it can't go with --name, --trace or --author")
	}
	f.printed.Store(f.start.After)
	if f.resync {
		f.printed.Store(needsResync)
	}
	// Left alone, these signals would end the process before it says how to resume.
	signal.Ignore(syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGHUP)
		defer stop()
		command.SetContext(ctx)
	}

	err := remote(f.print)(command, args)
	if domain.HasCode(err, domain.CursorExpired) {
		f.printed.Store(needsResync)
		err = advise(err, "The feed can't go on from there without a gap. Empty your copy, and read every score again.")
	}
	place := f.printed.Load()
	resume := "To resume: " + f.commandFrom(command, place)
	if err == nil ||
		(errors.Is(err, context.Canceled) && f.follow && place != needsResync) { // Ctrl-C is how following ends
		_, err = fmt.Fprintln(os.Stderr, resume)
		return err
	}
	return advise(err, "%s", resume)
}

func (f *feed) commandFrom(command *cobra.Command, place int64) string {
	line := fmt.Sprintf("%s --changes --after %d", command.CommandPath(), place)
	if place == needsResync {
		line = command.CommandPath() + " --changes --resync"
	}
	if f.follow {
		line += " --follow"
	}
	if asJSON, _ := command.Flags().GetBool("json"); asJSON {
		line += " --json"
	}
	return line
}

func (f *feed) print(ctx context.Context, r *run) error {
	var out feedWriter = &feedLines{printed: &f.printed}
	if r.out.Terminal && !r.json {
		out = newFeedTable(r.out, &f.printed)
	}
	if f.resync {
		fetch := func(query domain.ScoreQuery) (domain.ScorePage, error) {
			return fetchPage(ctx, r, f.follow, r.api.Scores, query)
		}
		err := eachScorePage(domain.ScoreQuery{}, fetch, func(page domain.ScorePage) error {
			err := out.scores(page.Scores)
			if err == nil && page.Next == nil {
				f.printed.Store(page.SnapshotSeq)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	for {
		page, err := fetchPage(ctx, r, f.follow, r.api.Changes,
			domain.ChangeQuery{After: f.printed.Load(), Limit: feedPage})
		if err == nil {
			err = out.changes(page.Changes)
		}
		switch {
		case err != nil:
			return err
		case len(page.Changes) == feedPage:
		case !f.follow:
			return nil
		case readerIsGone(os.Stdout):
			return syscall.EPIPE
		default:
			if err := client.Pause(ctx, feedPoll); err != nil {
				return err
			}
		}
	}
}

// fetchPage makes a call. If patient, it goes on trying for as long as the server is away.
func fetchPage[Query, Page any](
	ctx context.Context,
	r *run,
	patient bool,
	call func(context.Context, Query) (Page, error),
	query Query,
) (Page, error) {
	for away := false; ; away = true {
		attempt, cancel := context.WithTimeout(ctx, feedTimeout)
		page, err := call(attempt, query)
		cancel()
		if err == nil && away {
			r.note(success("The server is back"))
		}
		if !patient || !client.IsTemporary(err) || ctx.Err() != nil {
			return page, err
		}
		if !away {
			r.warn("%v. Trying again until it answers.", err)
		}
		if err := client.Pause(ctx, feedRetry); err != nil {
			return page, err
		}
	}
}
