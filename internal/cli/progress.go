package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

// progress counts the bytes written to it, in a bar that only a terminal shows.
type progress struct{ bar *progressbar.ProgressBar }

// newProgress starts a bar. A total of -1 isn't known.
func newProgress(notes *screen.Screen, label string, total int64) progress {
	if !notes.Terminal {
		return progress{}
	}
	return progress{progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(screen.Escape(domain.Clip(label, 24))),
		progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(80*time.Millisecond),
		progressbar.OptionSpinnerType(14), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetTheme(progressbar.Theme{Saucer: "━", SaucerPadding: "─"}),
	)}
}

// Write never fails: a file that grows while it is read is no reason to stop.
func (p progress) Write(data []byte) (int, error) {
	if p.bar != nil {
		_ = p.bar.Add(len(data))
	}
	return len(data), nil
}

// clear makes way for a line of text. The bar comes back with the next write.
func (p progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
