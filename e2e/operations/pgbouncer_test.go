package operations_test

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"divergent/internal/testkit"
)

// So few connections that every client's transactions land on ones that others have used.
const pgBouncerConfig = `[databases]
* = host=127.0.0.1 port=%s user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
`

// behindPgBouncer starts PgBouncer in transaction mode, and returns the database's URL through it.
func behindPgBouncer(t *testing.T, database string) string {
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer") // not on an ordinary user's PATH on Debian
	}
	if err != nil {
		t.Fatalf("PgBouncer is not installed; run make setup: %v", err)
	}
	location := testkit.Must(url.Parse(database))(t)
	port := testkit.Must(testkit.FreePort())(t)
	dir := testkit.Must(testkit.UnprivilegedDir())(t)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	config := filepath.Join(dir, "pgbouncer.ini")
	testkit.Check(t, os.WriteFile(config, fmt.Appendf(nil, pgBouncerConfig, location.Port(), port), 0o644))
	background(t, testkit.Unprivileged(program, config))
	location.Host = fmt.Sprint("127.0.0.1:", port)
	testkit.Eventually(t, "PgBouncer listens", func() bool { return listens(location.Host) })
	return location.String()
}
