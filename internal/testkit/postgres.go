// Package testkit starts real parts for tests: databases, servers and the binary.
package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Postgres is a throwaway PostgreSQL server on loopback.
type Postgres struct {
	Port      int
	dir, bin  string
	databases atomic.Int64
}

// findInitdb takes the PostgreSQL that $POSTGRES_BIN names, or else Debian's newest, or else the one on PATH.
func findInitdb() (string, error) {
	if named := os.Getenv("POSTGRES_BIN"); named != "" {
		return exec.LookPath(filepath.Join(named, "initdb"))
	}
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return slices.Max(debian), nil
	}
	return exec.LookPath("initdb")
}

// newPostgres finds a port and an empty folder for a server.
func newPostgres() (*Postgres, error) {
	initdb, err := findInitdb()
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL is not installed; run make setup: %w", err)
	}
	p := &Postgres{bin: filepath.Dir(initdb)}
	p.Port, err = FreePort()
	if err != nil {
		return nil, err
	}
	p.dir, err = UnprivilegedDir()
	return p, err
}

// StartPostgres makes and starts a server. Settings are name=value.
func StartPostgres(settings ...string) (*Postgres, error) {
	p, err := newPostgres()
	if err != nil {
		return nil, err
	}
	if err := p.run(
		"initdb",
		"--no-sync",
		"--auth=trust",
		"--username=postgres",
		"--encoding=UTF8",
		"--locale=C",
	); err != nil {
		return nil, err
	}
	config := fmt.Sprintf("port=%d\nlisten_addresses='127.0.0.1'\nunix_socket_directories=''\nmax_connections=300\n",
		p.Port)
	for _, setting := range settings {
		config += setting + "\n"
	}
	if err := os.WriteFile(filepath.Join(p.dir, "data", "postgresql.auto.conf"), []byte(config), 0o644); err != nil {
		return nil, err
	}
	return p, p.Start()
}

func (p *Postgres) run(program string, args ...string) error {
	command := Unprivileged(filepath.Join(p.bin, program), append(args, "-D", filepath.Join(p.dir, "data"))...)
	command.Dir = p.dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// Start starts the server, and waits until it takes connections.
func (p *Postgres) Start() error { return p.run("pg_ctl", "start", "-w", "-l", p.LogPath()) }

// Crash stops the server without a checkpoint, so that it must recover when it starts again.
func (p *Postgres) Crash() error { return p.run("pg_ctl", "stop", "-w", "-m", "immediate") }

// LogPath is the server's log file.
func (p *Postgres) LogPath() string { return filepath.Join(p.dir, "log") }

// Close stops the server and deletes its data.
func (p *Postgres) Close() {
	_ = p.Crash()
	_ = os.RemoveAll(p.dir)
}

// NewDatabase makes an empty database, and returns its URL.
func (p *Postgres) NewDatabase(ctx context.Context) (string, error) {
	server := fmt.Sprintf("postgres://postgres@127.0.0.1:%d/", p.Port)
	conn, err := pgx.Connect(ctx, server+"postgres")
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	name := "test" + strconv.FormatInt(p.databases.Add(1), 10)
	_, err = conn.Exec(ctx, "CREATE DATABASE "+name)
	return server + name + "?sslmode=disable", err
}

// Unprivileged makes a command that doesn't run as root, which PostgreSQL and PgBouncer refuse to.
func Unprivileged(program string, args ...string) *exec.Cmd {
	if os.Geteuid() != 0 {
		return exec.Command(program, args...)
	}
	return exec.Command(
		"setpriv",
		append([]string{"--reuid=nobody", "--regid=nogroup", "--clear-groups", program}, args...)...)
}

// UnprivilegedDir makes a temporary folder that an Unprivileged command can write in.
func UnprivilegedDir() (string, error) {
	dir, err := os.MkdirTemp("", "divergent-test-")
	if err == nil && os.Geteuid() == 0 {
		err = exec.Command("chown", "nobody", dir).Run()
	}
	return dir, err
}

// sharedPostgres serves a whole package's tests. Syncing is off only because no test of it cuts the power.
var sharedPostgres = sync.OnceValues(func() (*Postgres, error) {
	p, err := StartPostgres("fsync=off")
	if err == nil {
		AtExit(p.Close)
	}
	return p, err
})

// PostgresClient makes a command for a program, such as psql, of the same version as the tests' server.
func PostgresClient(t testing.TB, program string, args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(Must(sharedPostgres())(t).bin, program), args...)
}

// Engine is one of the two databases.
type Engine string

// The engines.
const (
	SQLite     Engine = "sqlite"
	PostgreSQL Engine = "postgres"
)

// NewDatabase returns the location of an empty database.
func NewDatabase(t testing.TB, engine Engine) string {
	t.Helper()
	if engine == SQLite {
		return filepath.Join(t.TempDir(), "divergent.db")
	}
	return Must(Must(sharedPostgres())(t).NewDatabase(t.Context()))(t)
}

// OnBothEngines runs a test on SQLite and on PostgreSQL, in parallel with other tests.
// With -short, as in `make check`, it runs on SQLite alone, and under `make test-citus` on PostgreSQL alone.
func OnBothEngines(t *testing.T, test func(t *testing.T, engine Engine)) {
	t.Parallel()
	engines := []Engine{SQLite, PostgreSQL}
	if testing.Short() {
		engines = []Engine{SQLite}
	} else if CitusURL() != "" {
		engines = []Engine{PostgreSQL}
	}
	for _, engine := range engines {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}
