package layout

import (
	"context"
	"slices"

	"divergent/internal/domain"
)

// scoreChip sums up one name's scores on a trace.
type scoreChip struct {
	name, title string
	mine        string
	others      []string // distinct
}

const maxChips, maxChipValues = 3, 3

// scoreChips groups scores by name, the viewer's names first.
func scoreChips(ctx context.Context, scores []domain.Score) (shown []*scoreChip, more int) {
	byName := map[string]*scoreChip{}
	for _, score := range scores {
		chip := byName[score.Name]
		if chip == nil {
			name := ScoreLabel(ctx, score.Name)
			chip = &scoreChip{name: name, title: name}
			byName[score.Name] = chip
			shown = append(shown, chip)
		}
		label := ValueLabel(score.Value)
		if score.DataType == domain.Numeric && len(label) > 6 {
			label = Trimmed(score.Value.Number, 3)
		}
		chip.title += "\n" + authorName(ctx, score.Author) + ": " + ValueLabel(score.Value) + partRemark(score)
		if IsMine(ctx, score.Author) && chip.mine == "" {
			chip.mine = label
		} else if !slices.Contains(chip.others, label) && len(chip.others) < maxChipValues {
			chip.others = append(chip.others, label)
		}
	}
	slices.SortStableFunc(shown, func(a, b *scoreChip) int { return Pick(a.mine == "", 1, 0) - Pick(b.mine == "", 1, 0) })
	return shown[:min(len(shown), maxChips)], max(len(shown)-maxChips, 0)
}

func partRemark(score domain.Score) string {
	switch {
	case score.SpanID != nil:
		return " (on a span)"
	case score.SessionID != nil:
		return " (on the whole session)"
	default:
		return ""
	}
}
