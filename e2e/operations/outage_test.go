package operations_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// probe writes to an org of its own, which the load's ledger needn't know of.
type probe struct {
	t      *testing.T
	site   testkit.Site
	key    string
	traces uint64
}

func newProbe(t *testing.T, server *testkit.Process, database string) *probe {
	p := &probe{t: t, site: server.Site, key: leadOf(t, database, "probe"), traces: 1}
	server.Send(t, p.key, spansOf(1)...)
	return p
}

// awaitRefusal waits until a score, an export and the load have each been told to retry.
func (p *probe) awaitRefusal(load *load) {
	p.t.Helper()
	refused := load.refused.Load()
	testkit.Eventually(p.t, "writes get a retryable 503", func() bool {
		p.traces++
		body := fmt.Appendf(nil, `{"name":"probe","value":%d}`, p.traces)
		score := testkit.Must(
			p.site.Try(http.MethodPut, "/api/traces/"+testkit.TraceID(1)+"/scores", p.key, body, "Content-Type",
				"application/json"),
		)(p.t)
		return score.Status == http.StatusServiceUnavailable && score.Header.Get("Retry-After") != "" &&
			isUnavailable(export(p.site, p.key, testkit.Request(spansOf(p.traces)...))) && load.refused.Load() > refused
	})
}

func TestServiceResumesAfterPostgreSQLCrashes(t *testing.T) {
	t.Parallel()
	postgres, database := ownPostgres(t)
	server := testkit.Serve(t, database)
	probe := newProbe(t, server, database)
	load := startLoad(t, server.Site, server.LeadKey, isUnavailable)
	for range 2 {
		testkit.Check(t, postgres.Crash())
		probe.awaitRefusal(load)
		if _, err := server.Lead().Traces(t.Context(), domain.TraceQuery{}); !isUnavailable(err) {
			t.Errorf("with no database, a read gave %v", err)
		}
		if status := get(t, server.Site, "/healthz", "").Status; status != http.StatusServiceUnavailable {
			t.Errorf("with no database, /healthz answered %d", status)
		}
		testkit.Check(t, postgres.Start())
		load.awaitProgress()
	}
	load.finishAndVerify()
	mustKeepSecrets(t, server)
}

func TestServiceResumesAfterSQLiteCannotGrow(t *testing.T) {
	t.Parallel()
	database := testkit.NewDatabase(t, testkit.SQLite)
	server := testkit.Serve(t, database)
	probe := newProbe(t, server, database)
	load := startLoad(t, server.Site, server.LeadKey, isUnavailable)
	limitFiles := func(bytes string) {
		testkit.Check(t, exec.Command("prlimit", "--pid", strconv.Itoa(server.Cmd.Process.Pid), "--fsize="+bytes+":").Run())
	}
	for range 2 {
		// A little more than the larger file holds, so that a write is cut off part of the way.
		size := max(testkit.Must(os.Stat(database))(t).Size(), testkit.Must(os.Stat(database+"-wal"))(t).Size())
		limitFiles(fmt.Sprint(size + 10_000))
		probe.awaitRefusal(load)
		if page, err := server.Lead().Traces(t.Context(), domain.TraceQuery{}); err != nil || len(page.Traces) == 0 {
			t.Errorf("with a full disk, a read gave %d traces and %v", len(page.Traces), err)
		}
		limitFiles("unlimited")
		load.awaitProgress()
	}
	load.finishAndVerify()
	mustKeepSecrets(t, server)
	server.Stop()
	mustBeSound(t, database)
}
