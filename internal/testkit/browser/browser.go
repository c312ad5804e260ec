// Package browser drives the machine's own Chromium, for tests and the benchmark.
package browser

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/playwright-community/playwright-go"
)

// Tool is the path of something that `make setup` put in .tools.
func Tool(path string) (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err == nil {
		path = filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), ".tools", path)
		_, err = os.Stat(path)
	}
	return path, err
}

// Launch starts the chromium on PATH, or the one that $CHROMIUM names.
func Launch() (_ playwright.Browser, stop func(), err error) {
	driver, driverErr := Tool("playwright")
	node, nodeErr := exec.LookPath("node")
	chromium, chromiumErr := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	err = errors.Join(driverErr, nodeErr, chromiumErr, os.Setenv("PLAYWRIGHT_DRIVER_PATH", driver),
		os.Setenv("PLAYWRIGHT_NODEJS_PATH", node))
	if err != nil {
		return nil, nil, fmt.Errorf("run make setup first: %w", err)
	}
	running, err := playwright.Run()
	if err != nil {
		return nil, nil, err
	}
	launched, err := running.Chromium.Launch(playwright.BrowserTypeLaunchOptions{
		ExecutablePath: &chromium,
		Args: []string{
			"--disable-quic",
			"--disable-background-networking",
			"--disable-component-update",
			"--disable-sync",
		},
	})
	if err != nil {
		return nil, nil, errors.Join(err, running.Stop())
	}
	return launched, func() {
		_ = launched.Close()
		_ = running.Stop()
	}, nil
}
