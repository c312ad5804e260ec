package testkit

import (
	"flag"
	"slices"
	"sync"
	"testing"
	"time"
)

var exit struct {
	sync.Mutex
	cleanups []func()
}

// AtExit has Main call cleanup after the last test.
func AtExit(cleanup func()) {
	exit.Lock()
	defer exit.Unlock()
	exit.cleanups = append(exit.cleanups, cleanup)
}

// Main is the TestMain of a package that uses the kit. It seeds property tests, unless -rapid.seed does.
func Main(m *testing.M) {
	defer RunCleanups()
	if flag.Lookup("rapid.seed") != nil {
		_ = flag.Set("rapid.seed", "20270102") // the command line is parsed after this
	}
	m.Run()
}

// RunCleanups stops what the kit shares between tests.
func RunCleanups() {
	exit.Lock()
	defer exit.Unlock()
	for _, cleanup := range slices.Backward(exit.cleanups) {
		cleanup()
	}
	exit.cleanups = nil
}

// Failer is the part of a test, or of a property, that can fail it.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must unwraps a result: Must(call())(t).
func Must[T any](value T, err error) func(Failer) T {
	return func(t Failer) T {
		t.Helper()
		Check(t, err)
		return value
	}
}

// Check fails the test on an error.
func Check(t Failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// Eventually waits for something that another process or goroutine brings about.
func Eventually(t Failer, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(45 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
