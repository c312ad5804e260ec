package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/procfs"
)

// StartStandby copies the server to a new one, and returns once every commit waits for that one.
func (p *Postgres) StartStandby(t testing.TB) *Postgres {
	standby := Must(newPostgres())(t)
	t.Cleanup(standby.Close)
	primary := fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres", p.Port)
	Check(t, standby.run("pg_basebackup", "--dbname", primary, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"))
	settingsFile := filepath.Join(standby.dir, "data", "postgresql.auto.conf")
	settings := fmt.Appendf(Must(os.ReadFile(settingsFile))(t), "port=%d\n", standby.Port)
	Check(t, os.WriteFile(settingsFile, settings, 0o644))
	Check(t, standby.Start())

	// Set after the copy, or the standby would wait for a standby of its own once promoted.
	ctx := t.Context()
	conn := Must(pgx.Connect(ctx, primary))(t)
	defer conn.Close(ctx)
	Must(conn.Exec(ctx, `ALTER SYSTEM SET synchronous_standby_names = '*'`))(t)
	Must(conn.Exec(ctx, `SELECT pg_reload_conf()`))(t)
	Eventually(t, "the standby is synchronous", func() (synchronous bool) {
		const query = `SELECT EXISTS (SELECT FROM pg_stat_replication WHERE sync_state = 'sync')`
		Check(t, conn.QueryRow(ctx, query).Scan(&synchronous))
		return synchronous
	})
	return standby
}

// Promote makes a standby take writes.
func (p *Postgres) Promote() error { return p.run("pg_ctl", "promote", "-w") }

// Freeze stops the server's processes where they are, with their connections open, until thaw is called.
func (p *Postgres) Freeze(t testing.TB) (thaw func()) {
	frozen := p.stopProcesses(t)
	thaw = sync.OnceFunc(func() { signalAll(frozen, syscall.SIGCONT) })
	t.Cleanup(thaw)
	return thaw
}

// Kill ends all of the server's processes with SIGKILL. They are stopped first, so that none sees another go.
func (p *Postgres) Kill(t testing.TB) {
	signalAll(p.stopProcesses(t), syscall.SIGKILL)
	t.Cleanup(func() { _ = p.Start() }) // which frees the shared memory that they leave behind
}

// stopProcesses sends SIGSTOP to each of the server's processes, and returns their ids.
func (p *Postgres) stopProcesses(t testing.TB) []int {
	pidFile := Must(os.ReadFile(filepath.Join(p.dir, "data", "postmaster.pid")))(t)
	parent := Must(strconv.Atoi(strings.Fields(string(pidFile))[0]))(t)
	Check(t, syscall.Kill(parent, syscall.SIGSTOP)) // first, so that it starts no more children
	var children []int
	for _, process := range Must(procfs.AllProcs())(t) {
		if stat, err := process.Stat(); err == nil && stat.PPID == parent {
			children = append(children, process.PID)
		}
	}
	signalAll(children, syscall.SIGSTOP)
	return append(children, parent)
}

func signalAll(pids []int, signal syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal) // it may just have ended
	}
}
