package cli_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// copyOf applies lines of scores and changes, as a program that keeps a copy would.
func copyOf(t *testing.T, lines string) map[string]domain.Score {
	t.Helper()
	scores := testkit.ScoreCopy{}
	for line := range strings.Lines(lines) {
		if change := decode[domain.Change](t, line); change.Op != "" {
			scores.Apply(change)
		} else {
			score := decode[domain.Score](t, line)
			scores[score.ID] = score
		}
	}
	return scores
}

var resumeLine = regexp.MustCompile(`To resume: div (.*)\n$`)

// resumption waits for a feed to end, and returns the arguments that it said to go on with.
func resumption(t *testing.T, r testkit.Running) string {
	t.Helper()
	r.Status()
	match := resumeLine.FindStringSubmatch(r.Errors.String())
	if match == nil {
		t.Fatalf("it didn't say how to resume:\n%s", r.Errors)
	}
	return match[1]
}

func TestFollowMissesNothingAcrossARestartAndSignals(t *testing.T) {
	// Under nohup a child would ignore SIGHUP too, unless its parent listens for it.
	_, stop := signal.NotifyContext(t.Context(), syscall.SIGHUP)
	defer stop()
	s := newSite(t)
	s.addScores(3, 70, "")
	follow := s.lead.start("scores", "--changes", "--resync", "--follow", "--json")
	awaitText(t, follow.Out, s.score(s.lead, 1, "before-restart", domain.Bool(true)).ID)
	s.Kill()
	awaitText(t, follow.Errors, "Trying again")
	s.Restart()
	s.score(s.lead, 1, "s0", domain.Category("replaced"))
	testkit.Must(s.api.DeleteTrace(t.Context(), testkit.TraceID(2)))(t)

	var printed string
	for _, ending := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		seen := s.score(s.lead, 3, "before-"+strings.ReplaceAll(ending.String(), " ", "-"), domain.Bool(true))
		awaitText(t, follow.Out, seen.ID)
		testkit.Check(t, follow.Process.Signal(ending))
		printed += follow.Succeed()
		testkit.Must(s.api.DeleteScore(t.Context(), seen.TraceID, seen.ID))(t)
		testkit.Contains(t, resumption(t, follow), "--after", "--follow", "--json")
		follow = s.lead.start(strings.Fields(resumption(t, follow))...)
	}
	awaitText(t, follow.Out, s.score(s.lead, 1, "last", domain.Bool(true)).ID)
	printed += follow.Out.String()
	testkit.Equal(t, "the result", copyOf(t, printed), copyOf(t, s.lead.run("scores", "--json")))

	var last int64
	for _, change := range decodeLines[domain.Change](t, printed) {
		if last != 0 && change.Seq != last+1 {
			t.Errorf("seq %d follows %d", change.Seq, last)
		}
		last = change.Seq
	}
}

func TestAnUnfinishedResyncSaysToResyncAgain(t *testing.T) {
	s := newSite(t)
	s.addScores(3, 70, "")
	stalled := s.behind(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Has("after") {
			<-r.Context().Done()
		}
		return r.Context().Err() != nil
	})
	feed := stalled.start("scores", "--changes", "--resync", "--follow", "--json")
	testkit.Eventually(t, "the first page is printed", func() bool {
		return strings.Count(feed.Out.String(), "\n") == 200
	})
	testkit.Check(t, feed.Process.Signal(syscall.SIGINT))
	testkit.Equal(t, "the result", resumption(t, feed), "scores --changes --resync --follow --json")
	testkit.Equal(t, "the result", feed.Status(), 130)
}

// intoPipe starts a command whose output the test reads, or doesn't.
func (u user) intoPipe(args ...string) (testkit.Running, *os.File) {
	reader, writer, err := os.Pipe()
	testkit.Check(u.t, err)
	defer writer.Close()
	command := u.command(args...)
	command.Stdout = writer
	return testkit.Launch(u.t, command), reader
}

func TestTheFeedSaysHowToResumeWhenItsReaderStops(t *testing.T) {
	s := newSite(t)
	s.addScores(1, 100, strings.Repeat("more than a pipe holds ", 80))

	feed, pipe := s.lead.intoPipe("scores", "--changes", "--resync", "--json")
	testkit.Must(pipe.Read(make([]byte, 1)))(t)
	pipe.Close()
	testkit.Equal(t, "the result", resumption(t, feed), "scores --changes --resync --json")
	testkit.Equal(t, "the result", feed.Status(), 141)

	quiet, pipe := s.lead.intoPipe("scores", "--changes", "--after", "99", "--follow", "--json")
	testkit.Must(bufio.NewReader(pipe).ReadString('\n'))(t)
	pipe.Close()
	testkit.Equal(t, "the result", resumption(t, quiet), "scores --changes --after 100 --follow --json")

	blocked, pipe := s.lead.intoPipe("scores", "--changes", "--json")
	lines := bufio.NewReader(pipe)
	testkit.Must(lines.Peek(1))(t)
	testkit.Check(t, blocked.Process.Signal(syscall.SIGTERM))
	rest := s.lead.run(strings.Fields(resumption(t, blocked))...)
	testkit.Equal(t, "the result", string(testkit.Must(io.ReadAll(lines))(t))+rest,
		s.lead.run("scores", "--changes", "--json"))
}

func TestAnExpiredCursorSaysToResync(t *testing.T) {
	s := newSite(t)
	s.addScores(1, 2, "")
	finished := s.lead.start("scores", "--changes", "--after", "1")
	testkit.Equal(t, "the result", decode[domain.Change](t, finished.Succeed()).Seq, 2)
	testkit.Equal(t, "the result", resumption(t, finished), "scores --changes --after 2")
	testkit.Contains(t, s.lead.fail("scores", "--changes", "--after", "3", "--follow"), "cursor_expired",
		"To resume: div scores --changes --resync --follow\n")
	testkit.Contains(t, s.lead.fail("scores", "--changes", "--after", "1", "--resync"), "can't go with --after")
	testkit.Contains(t, s.lead.fail("scores", "--changes", "--name", "s0"), "can't go with --name")
}
