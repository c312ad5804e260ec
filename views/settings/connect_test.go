package settings

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualGivesTheSameSettingsAsTheFirstRunPage(t *testing.T) {
	manual, err := os.ReadFile("../../docs/connect.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, recipe := range append([]recipe{exporterVariables}, appRecipes...) {
		if code := recipe.at("http://127.0.0.1:7420"); !strings.Contains(string(manual), code) {
			t.Errorf("docs/connect.md lacks:\n%s", code)
		}
	}
}
