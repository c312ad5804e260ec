package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"divergent/internal/testkit"
)

// process is a server under measurement, with a folder of its own.
type process struct {
	testkit.Site
	dir       string
	output    testkit.Output
	pid       int
	exited    chan struct{}
	startedIn time.Duration
	stop      func() // also deletes the folder
}

func freeAddr() string { return fmt.Sprintf("127.0.0.1:%d", must(testkit.FreePort())) }

// command runs a program in dir, with none of the caller's own settings.
func (b *bench) command(dir, program string, args ...string) *exec.Cmd {
	program = must(filepath.Abs(must(exec.LookPath(program))))
	command := exec.CommandContext(b.ctx, program, args...)
	command.Dir = dir
	command.Env = []string{
		"HOME=" + dir,
		"PATH=" + filepath.Dir(program) + string(os.PathListSeparator) + os.Getenv("PATH"),
	}
	return command
}

func outputOf(command *exec.Cmd) []byte {
	var complaint bytes.Buffer
	command.Stderr = &complaint
	output, err := command.Output()
	expect(err == nil, "%s: %v: %s", command, err, &complaint)
	return output
}

// start runs a server, and waits until a path answers at addr.
func (b *bench) start(command *exec.Cmd, addr, readyPath string) *process {
	p := &process{Site: testkit.NewSite("http://" + addr), dir: command.Dir, exited: make(chan struct{})}
	command.Stdout, command.Stderr = &p.output, &p.output
	command.Cancel = func() error { return kill(command.Process.Pid) }
	started := time.Now()
	check(command.Start())
	p.pid = command.Process.Pid
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()
	p.stop = sync.OnceFunc(func() {
		select {
		case <-p.exited:
		default:
			_ = kill(p.pid)
			<-p.exited
		}
		_ = os.RemoveAll(p.dir)
	})
	b.atEnd(p.stop)
	b.waitUntil(command.Path+" answers", func() bool {
		select {
		case <-p.exited:
			expect(false, "%s ended as it started:\n%s", command.Path, &p.output)
		default:
		}
		reply, err := p.Try(http.MethodGet, readyPath, "", nil)
		return err == nil && reply.Status == http.StatusOK
	})
	p.startedIn = time.Since(started)
	return p
}

// family is a process and all that it started, as MLflow does its workers.
func family(pid int) []int {
	children := map[int][]int{}
	all, _ := procfs.AllProcs()
	for _, proc := range all {
		if stat, err := proc.Stat(); err == nil {
			children[stat.PPID] = append(children[stat.PPID], proc.PID)
		}
	}
	members := []int{pid}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i]]...)
	}
	return members
}

func kill(head int) (err error) {
	for _, pid := range family(head) {
		member, _ := os.FindProcess(pid) // always succeeds on Unix
		err = errors.Join(err, member.Kill())
	}
	return err
}

// memory is the resident size now, and at its highest.
func (p *process) memory() (now, peak byteSize) {
	for _, pid := range family(p.pid) {
		status := must(must(procfs.NewProc(pid)).NewStatus())
		now += byteSize(status.VmRSS)
		peak += byteSize(status.VmHWM)
	}
	return now, peak
}

// cpu is the processor time used so far.
func (p *process) cpu() (total time.Duration) {
	for _, pid := range family(p.pid) {
		total += cpuOf(pid)
	}
	return total
}

func cpuOf(pid int) time.Duration {
	stat := must(must(procfs.NewProc(pid)).Stat())
	return time.Duration(stat.CPUTime() * float64(time.Second))
}

// diskUsage is the space that a file or folder takes. Badger's files are sparse, so their lengths would overstate it.
func diskUsage(path string) byteSize {
	usage, _ := exec.Command("du", "-sk", path).Output() // it fails, yet sums the rest, if a file goes meanwhile
	var kibibytes byteSize
	_, _ = fmt.Sscan(string(usage), &kibibytes) // what doesn't exist takes none
	return kibibytes << 10
}

// shutDown asks the server to stop, so that it writes out what it holds in memory.
func (p *process) shutDown() {
	check(must(os.FindProcess(p.pid)).Signal(syscall.SIGTERM))
	select {
	case <-p.exited:
	case <-time.After(time.Minute):
		expect(false, "a server didn't stop when asked:\n%s", &p.output)
	}
}

// call makes a request that must succeed, and returns the body.
func call(site testkit.Site, method, path, key string, body []byte, headers ...string) []byte {
	reply := must(site.Try(method, path, key, body, headers...))
	expect(reply.Status < http.StatusMultipleChoices, "%s %s answered %d %.300q", method, path, reply.Status, reply.Body)
	return reply.Body
}

func postJSON(site testkit.Site, path, key, body string, headers ...string) []byte {
	return call(site, http.MethodPost, path, key, []byte(body), append(headers, "Content-Type", "application/json")...)
}
