package dashboard_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"divergent/internal/testkit"
)

// runIn runs a program in a folder, with some more variables, and returns what it printed.
func runIn(t *testing.T, dir string, variables []string, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = dir
	command.Env = append(os.Environ(), variables...)
	run := testkit.Launch(t, command)
	return run.Succeed() + run.Errors.String()
}

// mainJobWith does the main job as someone who has just installed a binary would: no settings, and an empty folder.
func mainJobWith(t *testing.T, binary string) {
	server := testkit.StartBinary(t, binary, "serve")
	mainJob(t, team{server, t, server.Lead()}, server.URL, server.URL)
}

// These two aren't parallel: their builds would starve the other tests' browsers.

func TestTheArchiveDoesTheMainJob(t *testing.T) {
	dist := t.TempDir()
	name := "div_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	runIn(t, "../..", []string{"DIST=" + dist, "VERSION=v1.2.3", "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH},
		".ci/dist")
	read := func(path ...string) []byte {
		return testkit.Must(os.ReadFile(filepath.Join(dist, filepath.Join(path...))))(t)
	}
	testkit.Equal(t, "the checksums", string(read("checksums.txt")),
		fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(read(name+".tar.gz")), name))

	runIn(t, dist, nil, "tar", "-xzf", name+".tar.gz")
	for _, borrowed := range []string{"modernc.org/sqlite", "htmx", "lucide", "==== Go/"} {
		if !strings.Contains(string(read(name, "THIRD_PARTY_LICENCES.txt")), borrowed) {
			t.Errorf("the archive lacks the licence of %s", borrowed)
		}
	}
	binary := filepath.Join(dist, name, "div")
	testkit.Equal(t, "the version", runIn(t, dist, nil, binary, "--version"), "div version v1.2.3\n")
	mainJobWith(t, binary)
}

func TestGoInstallFromACloneDoesTheMainJob(t *testing.T) {
	// A repository made from the files as they stand, so that work not yet committed is what gets tested.
	dir := t.TempDir()
	origin := []string{
		"GIT_DIR=" + filepath.Join(dir, "origin"),
		"GIT_WORK_TREE=" + testkit.Must(filepath.Abs("../.."))(t),
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
	}
	runIn(t, dir, origin, "git", "init", "--quiet")
	runIn(t, dir, origin, "git", "add", "--all")
	runIn(t, dir, origin, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet",
		"--message", "The tree under test")
	runIn(t, dir, nil, "git", "clone", "--quiet", "file://"+filepath.Join(dir, "origin"), "clone")
	runIn(t, filepath.Join(dir, "clone"), []string{"GOBIN=" + dir, "CGO_ENABLED=0"}, "go", "install", "./cmd/div")
	testkit.Check(t, os.RemoveAll(filepath.Join(dir, "clone")))
	mainJobWith(t, filepath.Join(dir, "div"))
}
