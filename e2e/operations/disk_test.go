package operations_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// smallDisk is a real file system that only processes in its mount namespace can see. It needs no root.
type smallDisk struct {
	t      *testing.T
	dir    string
	holder string // the id of the process that keeps it mounted
}

func newSmallDisk(t *testing.T) smallDisk {
	const script = `mount -t tmpfs -o size=48m tmpfs "$0" && echo mounted && exec sleep 600`
	dir := t.TempDir()
	holder := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script, dir)
	output := background(t, holder)
	testkit.Eventually(t, "the disk is mounted", func() bool { return output.String() != "" })
	testkit.Equal(t, "what mounting said", output.String(), "mounted\n")
	return smallDisk{t, dir, strconv.Itoa(holder.Process.Pid)}
}

// enter gives nsenter's arguments for running div on the disk's database.
func (d smallDisk) enter(args ...string) []string {
	div := testkit.Must(testkit.BuildBinary())(d.t)
	enter := []string{"--target", d.holder, "--user", "--mount", "--preserve-credentials", div}
	return append(append(enter, args...), "--db", filepath.Join(d.dir, "divergent.db"))
}

func (d smallDisk) serve(flags ...string) *testkit.Process {
	return testkit.StartBinary(d.t, "nsenter", d.enter(append([]string{"serve"}, flags...)...)...)
}

func (d smallDisk) path(name string) string {
	return filepath.Join("/proc", d.holder, "root", d.dir, name)
}

// fill takes every byte that is left, as another program might.
func (d smallDisk) fill() {
	err := os.WriteFile(d.path("filler"), make([]byte, 48<<20), 0o600)
	if !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatalf("filling the disk gave %v", err)
	}
}

func (d smallDisk) mustBeSound() {
	finish(d.t, exec.Command("nsenter", d.enter("admin", "check")...)).mustSucceed(d.t)
}

// heavyTrace takes about 200 kB on disk for each span.
func heavyTrace(trace uint64, spans int) []byte {
	all := []testkit.Span{testkit.Chat(trace, "question", "answer")}
	for id := range uint64(spans) {
		attributes := testkit.Attributes{"noise": noise(trace<<8+id, 200_000)}
		all = append(all, testkit.Span{Trace: trace, ID: id + 2, Parent: 1, Name: "step", Attributes: attributes})
	}
	return testkit.Request(all...)
}

// sendUntilFull returns how many traces were taken, numbered from 1.
func sendUntilFull(t *testing.T, server *testkit.Process, key string) (taken uint64) {
	for export(server.Site, key, heavyTrace(taken+1, 10)) == nil {
		taken++
	}
	refusal := testkit.Must(server.Export(key, heavyTrace(taken+1, 10)))(t)
	testkit.Contains(t, string(refusal.Body), "disk is full")
	return taken
}

func TestDeletingMakesRoomOnADiskThatTracesFilled(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	server := disk.serve()
	lead := server.Lead()
	taken := sendUntilFull(t, server, server.LeadKey)
	mustSay(t, lead.Health(t.Context()), "disk is full")
	testkit.Check(t, lead.Ready(t.Context()))
	testkit.Equal(t, "traces listed", len(allTraces(t, lead, domain.Filter{})), int(taken))
	testkit.Contains(t, server.Output.String(), "the disk is full")

	for trace := range taken {
		testkit.Must(lead.DeleteTrace(t.Context(), testkit.TraceID(trace+1)))(t)
	}
	testkit.Check(t, lead.Health(t.Context()))
	for trace := range taken / 2 {
		testkit.Check(t, export(server.Site, server.LeadKey, heavyTrace(1000+trace, 10)))
	}
	disk.mustBeSound()
}

// Its pages would fit in the log, and then there would be no room to copy them into the file.
func TestOneLargeWriteCannotTakeTheReserve(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	server := disk.serve()
	testkit.Check(t, export(server.Site, server.LeadKey, heavyTrace(1, 90)))
	refusal := testkit.Must(server.Export(server.LeadKey, heavyTrace(2, 120)))(t)
	testkit.Contains(t, string(refusal.Body), "disk is full")
	disk.fill()
	testkit.Must(server.Lead().DeleteTrace(t.Context(), testkit.TraceID(1)))(t)
	testkit.Check(t, export(server.Site, server.LeadKey, heavyTrace(3, 5)))
	disk.mustBeSound()
}

func TestExpiryMakesRoomOnADiskThatAnotherProgramFilled(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	server := disk.serve()
	key := server.LeadKey
	for trace := range uint64(4) { // each is larger than the reserve, which is 3 MB here
		testkit.Check(t, export(server.Site, key, heavyTrace(trace+1, 25)))
	}
	server.Stop()
	disk.fill()

	server = disk.serve("--retention", "1s")
	lead := server.Client(key)
	testkit.Eventually(t, "the traces have expired", func() bool { return len(allTraces(t, lead, domain.Filter{})) == 0 })
	testkit.Eventually(t, "their space is used again", func() bool {
		return export(server.Site, key, heavyTrace(5, 10)) == nil
	})

	testkit.Check(t, os.Remove(disk.path("filler")))
	testkit.Eventually(t, "the server notices the room", func() bool {
		return lead.Health(t.Context()) == nil && strings.Contains(server.Output.String(), "room again")
	})
	testkit.Must(os.Stat(disk.path("divergent.db-reserve")))(t)
	disk.mustBeSound()
}
