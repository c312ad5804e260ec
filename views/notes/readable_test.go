package notes

import (
	"testing"

	"divergent/internal/domain"
)

func TestAQuoteReadsAsItWasShown(t *testing.T) {
	for want, quote := range map[string]domain.Quote{
		"refund is done":  {Prefix: "**Your ", Exact: "refund** is `done", Suffix: "`."},
		"one\ntwo":        {Prefix: "*", Exact: "one*\n**two", Suffix: "**"},
		`late" café`:      {Prefix: `{"status": "\"`, Exact: `late\" caf\u00e9`, Suffix: `"}`},
		`C:\new is 2*3*4`: {Exact: `C:\new is 2*3*4`},
		`C:\new`:          {Prefix: `{"path": "`, Exact: `C:\\new`, Suffix: `"}`},
		"**":              {Exact: "**", Suffix: "bold**"},
	} {
		if got := readable(quote); got != want {
			t.Errorf("%+v reads %q, want %q", quote, got, want)
		}
	}
}
