package cli

import (
	"strings"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// markdownText keeps an app's text from being read as markup, or as a mention, in a pull request.
var markdownText = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", `*`, `\*`, `_`, `\_`, `[`, `\[`, `]`, `\]`, `<`, `\<`, `>`, `\>`, `|`, `\|`,
	`~`, `\~`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `@`, "@&#8203;", "\n", " ",
).Replace

func printDifferenceAsMarkdown(out *screen.Screen, result domain.Difference) {
	unit := words.Unit{IsShare: result.IsShare}
	line := func(text string) { out.Line(screen.Plain.Of(text)) }
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = markdownText(cell)
		}
		line("| " + strings.Join(cells, " | ") + " |")
	}
	line("### " + markdownText(result.Title) + ": " + words.VerdictTitle(result.Verdict))
	line("")
	line(markdownText(result.Reading))
	line("")
	measure := words.MeanOf(result.Measure) + ", by " + words.SourceOf(result.Measure)
	row("Side", measure+" (95% interval)", "Items", "Inputs")
	line("|---|---|--:|--:|")
	for _, side := range []domain.Side{result.A, result.B} {
		mean := unit.Estimate(side.Mean.Mean, side.Low, side.High)
		row(side.Label, mean, words.Number(side.Items), words.Number(side.Inputs))
	}
	row("Difference", unit.EstimatedChange(result.Difference, result.Low, result.High), "", words.BasisOf(result))
	if len(result.Changes) == 0 {
		return
	}
	line("")
	line("Inputs: " + changeCounts(result) + ". These changed most:")
	line("")
	row("Input", result.A.Label, result.B.Label, "Trace")
	line("|---|--:|--:|---|")
	for _, change := range result.Changes {
		row(domain.OrZero(change.InputPreview), unit.Mean(change.A.Mean), unit.Mean(change.B.Mean), change.B.TraceID)
	}
}
