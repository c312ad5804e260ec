package testkit

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/prometheus/procfs"

	"divergent/internal/client"
	"divergent/internal/domain"
)

// BuildBinary builds div as users do, once, and returns its path.
var BuildBinary = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp("", "divergent-bin-")
	if err != nil {
		return "", err
	}
	AtExit(func() { _ = os.RemoveAll(dir) })
	path := filepath.Join(dir, "div")
	build := exec.Command("go", "build", "-o", path, "divergent/cmd/div")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building div: %w\n%s", err, output)
	}
	return path, nil
})

// Div makes a command for the binary, with home as its home folder and none of the caller's own settings.
func Div(t testing.TB, home string, args ...string) *exec.Cmd {
	return inHome(home, Must(BuildBinary())(t), args...)
}

func inHome(home, binary string, args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	command.Dir = home
	command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	return command
}

// Output collects what a process writes, and can be read while it runs.
type Output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *Output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(data)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}

// Process is a running `div serve` or `div dashboard`.
type Process struct {
	Site
	Home    string
	LeadKey string // if it printed one
	Output  *Output
	Cmd     *exec.Cmd
	Env     []string // more variables, from the next Restart

	t      testing.TB
	binary string
	args   []string
	exited chan struct{}
}

var printedKey = regexp.MustCompile(domain.KeyPrefix + `[a-z2-7]{26}`)

// Serve starts `div serve` on a database, and waits until it is healthy. It is killed when the test ends.
func Serve(t testing.TB, database string, flags ...string) *Process {
	t.Helper()
	return Start(t, append([]string{"serve", "--db", database}, flags...)...)
}

// Start is Serve for any command that takes --addr.
func Start(t testing.TB, args ...string) *Process {
	t.Helper()
	return StartBinary(t, Must(BuildBinary())(t), args...)
}

// StartBinary is Start for a div that was built some other way. It runs in an empty home folder.
func StartBinary(t testing.TB, binary string, args ...string) *Process {
	t.Helper()
	addr := fmt.Sprintf("127.0.0.1:%d", Must(FreePort())(t))
	p := &Process{
		Site:   NewSite("http://" + addr),
		Home:   t.TempDir(),
		Output: &Output{},
		t:      t,
		binary: binary,
		args:   slices.Concat(args, []string{"--addr", addr}),
	}
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("div %s wrote:\n%s", args[0], p.Output)
		}
	})
	p.Restart()
	p.LeadKey = printedKey.FindString(p.Output.String())
	return p
}

// Restart starts the process again, on the same address, once it has ended.
func (p *Process) Restart() {
	p.t.Helper()
	starts := strings.Count(p.Output.String(), "listening")
	command := inHome(p.Home, p.binary, p.args...)
	command.Env = append(command.Env, p.Env...)
	exited := make(chan struct{})
	command.Stdout, command.Stderr = p.Output, p.Output
	Check(p.t, command.Start())
	p.Cmd, p.exited = command, exited
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	Eventually(p.t, "the server is healthy", func() bool {
		select {
		case <-exited:
			p.t.Fatalf("div ended as it started:\n%s", p.Output)
		default:
		}
		return strings.Count(p.Output.String(), "listening") > starts && p.api.Ready(p.t.Context()) == nil
	})
}

// Lead is a client with the key that the server printed.
func (p *Process) Lead() *client.Client { return p.Client(p.LeadKey) }

// CapMemory makes the process crash if it asks for more than so many bytes, as a container's limit would.
func (p *Process) CapMemory(bytes uint64) {
	Check(p.t, exec.Command("prlimit", "--pid", fmt.Sprint(p.Cmd.Process.Pid), fmt.Sprint("--data=", bytes)).Run())
}

// PeakMemory is the most bytes that the process has had resident.
func (p *Process) PeakMemory() uint64 { return Must(p.proc().NewStatus())(p.t).VmHWM }

// CPUSeconds is the processor time that the process has used.
func (p *Process) CPUSeconds() float64 { return Must(p.proc().Stat())(p.t).CPUTime() }

func (p *Process) proc() procfs.Proc { return Must(procfs.NewProc(p.Cmd.Process.Pid))(p.t) }

// Stop asks the process to shut down, and waits until it has.
func (p *Process) Stop() { p.signal(syscall.SIGTERM) }

// Kill ends the process with no warning.
func (p *Process) Kill() { p.signal(syscall.SIGKILL) }

func (p *Process) signal(signal syscall.Signal) {
	if p.Cmd != nil {
		_ = p.Cmd.Process.Signal(signal)
		<-p.exited
	}
}

// FreePort finds a loopback port that nothing listens on.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
