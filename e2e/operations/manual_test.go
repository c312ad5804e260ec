package operations_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"divergent/internal/testkit"
)

func readDoc(t *testing.T, name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join("../../docs", name)))(t))
}

// documented is what a pattern's group matches in a file under docs, which must have one match.
func documented(t *testing.T, name, pattern string) string {
	t.Helper()
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(readDoc(t, name), -1)
	if len(matches) != 1 {
		t.Fatalf("docs/%s has %d matches of %s, and not one", name, len(matches), pattern)
	}
	return matches[0][1]
}

// adapted puts this machine's values in place of an example's, given in pairs. Each must be in the example.
func adapted(t *testing.T, example string, oldAndNew ...string) string {
	t.Helper()
	for i := 0; i < len(oldAndNew); i += 2 {
		testkit.Contains(t, example, oldAndNew[i])
	}
	return strings.NewReplacer(oldAndNew...).Replace(example)
}

func TestTheManualAndTheDeploymentFilesNameRealSettings(t *testing.T) {
	t.Parallel()
	variable := regexp.MustCompile(`DIVERGENT_[A-Z_]+`)
	help := div(t, "serve", "--help").mustSucceed(t).stdout + div(t, "dashboard", "--help").mustSucceed(t).stdout
	known := map[string]bool{}
	for _, name := range variable.FindAllString(help, -1) {
		known[name] = true
	}
	for _, file := range []string{
		"operations.md", "deploying.md", "postgresql.md",
		"deploy/Dockerfile", "deploy/compose.yaml", "deploy/divergent.service",
	} {
		for _, name := range variable.FindAllString(readDoc(t, file), -1) {
			if !known[name] {
				t.Errorf("docs/%s names %s, which the server doesn't read", file, name)
			}
		}
	}
}

func TestTheDockerfileBuildsWithTheProjectsGo(t *testing.T) {
	t.Parallel()
	inImage := documented(t, "deploy/Dockerfile", `golang:(\d+\.\d+)`)
	testkit.Equal(t, "the image's Go", inImage, documented(t, "../go.mod", `(?m)^go (\d+\.\d+)`))
}
