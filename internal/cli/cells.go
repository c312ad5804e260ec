package cli

import (
	"slices"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// printFacts lines up labels and values, given in turn. It leaves out empty values.
func printFacts(out *screen.Screen, labelsAndValues ...string) {
	table := out.Table(screen.Column{}, screen.Column{CutTo: 20})
	for fact := range slices.Chunk(labelsAndValues, 2) {
		if fact[1] != "" {
			table.Row(screen.Dim.Of(fact[0]), screen.Plain.Of(fact[1]))
		}
	}
	table.Print()
}

func numberCell(count int) screen.Text { return screen.Plain.Of(words.Number(count)) }

// tokens shows input and output, or nothing if there were none.
func tokens(input, output int64) string {
	if input == 0 && output == 0 {
		return ""
	}
	return words.Number(input) + " → " + words.Number(output)
}

func errorCount(count int) screen.Text {
	if count == 0 {
		return nil
	}
	return screen.Red.Of(words.Count(count, "error"))
}

func valueCell(value domain.Value) screen.Text {
	switch {
	case value == domain.Bool(true):
		return screen.Green.Of("true")
	case value == domain.Bool(false):
		return screen.Red.Of("false")
	case value.Type == domain.Numeric:
		return screen.Cyan.Of(value.String())
	default:
		return screen.Yellow.Of(value.String())
	}
}

func nameAndValue(score domain.Score) screen.Text {
	return screen.Join(screen.Plain.Of(score.Name), screen.Dim.Of("="), valueCell(score.Value))
}

func kindStyle(kind domain.SpanKind) screen.Style {
	switch kind {
	case domain.KindGeneration:
		return screen.Purple
	case domain.KindTool:
		return screen.Yellow
	case domain.KindAgent:
		return screen.Blue
	case domain.KindRetrieval:
		return screen.Green
	default:
		return screen.Dim
	}
}

func kindCell(kind domain.SpanKind) screen.Text { return kindStyle(kind).Of(string(kind)) }

// prefixed is text after a label, or nothing if there is no text.
func prefixed(label, text string) screen.Text {
	if text == "" {
		return nil
	}
	return screen.Join(screen.Dim.Of(label+" "), screen.Plain.Of(text))
}
