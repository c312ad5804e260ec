package testkit

import (
	"os/exec"
	"testing"
	"time"
)

// commandTimeout only keeps a test from hanging. It leaves time to compile the binary on a busy machine.
const commandTimeout = 10 * time.Minute

// Running is a command whose output can be read as it comes.
type Running struct {
	*exec.Cmd
	Out, Errors *Output

	t      testing.TB
	exited chan struct{}
}

// Launch starts a command, and collects whichever of its outputs aren't yet spoken for.
// It is killed when the test ends.
func Launch(t testing.TB, command *exec.Cmd) Running {
	t.Helper()
	r := Running{Cmd: command, Out: &Output{}, Errors: &Output{}, t: t, exited: make(chan struct{})}
	if command.Stdout == nil {
		command.Stdout = r.Out
	}
	if command.Stderr == nil {
		command.Stderr = r.Errors
	}
	command.WaitDelay = 30 * time.Second // a child of its own may keep its outputs open
	Check(t, command.Start())
	go func() {
		_ = command.Wait()
		close(r.exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-r.exited
	})
	return r
}

// Status waits for the command to end, and returns its exit status.
func (r Running) Status() int {
	r.t.Helper()
	select {
	case <-r.exited:
	case <-time.After(commandTimeout):
		r.t.Fatalf("%q never ended:\n%s%s", r.Args, r.Out, r.Errors)
	}
	return r.ProcessState.ExitCode()
}

// Succeed waits for the command to end well, and returns its standard output.
func (r Running) Succeed() string {
	r.t.Helper()
	if status := r.Status(); status != 0 {
		r.t.Fatalf("%q ended with status %d:\n%s%s", r.Args, status, r.Out, r.Errors)
	}
	return r.Out.String()
}
