package handlers

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"divergent/internal/domain"
	"divergent/views/audit"
	"divergent/views/home"
	"divergent/views/layout"
)

// repliesOnHome is how many of the newest replies Home shows.
const repliesOnHome = 5

// Start leads to Home or, in a project with no traces yet, to how to send one.
func (v *Visit) Start() error {
	if !v.caller.Can(domain.ToReadTraces) {
		return v.Redirect(http.StatusSeeOther, "/home")
	}
	newest, err := v.api.Traces(v.ctx, domain.TraceQuery{Limit: 1})
	if err != nil {
		return err
	}
	if len(newest.Traces) == 0 {
		return v.Redirect(http.StatusSeeOther, "/traces")
	}
	return v.Redirect(http.StatusSeeOther, "/home")
}

// Home shows what waits for the visitor and, to those who audit, how things stand.
func (v *Visit) Home() (err error) {
	page := home.Page{Days: v.homeDays()}
	page.Waiting, err = v.api.Waiting(v.ctx)
	if err != nil {
		return err
	}
	if v.caller.Can(domain.ToReadTraces.OrAnnotator()) {
		page.Replies, err = v.api.Replies(v.ctx, domain.NotePaging{Limit: repliesOnHome})
		if err != nil {
			return err
		}
	}
	if v.caller.Can(domain.ToAudit) {
		figures, err := v.api.Home(v.ctx, domain.HomeQuery{Days: page.Days})
		if err != nil {
			return err
		}
		page.Figures = &figures
	}
	return v.render(home.Show(page))
}

func (v *Visit) homeDays() int {
	if days, _ := strconv.Atoi(v.text("days")); slices.Contains(home.Periods, days) {
		return days
	}
	return home.Periods[0]
}

// DrawFromAll opens a queue with a random sample of the traces in Home's two periods.
// It asks Home again first, since a sample may have been drawn, or even reviewed, since the page was shown.
func (v *Visit) DrawFromAll() error {
	if err := v.caller.Scopes.Require(domain.ToAdminister); err != nil {
		return err
	}
	name := v.text("name")
	figures, err := v.api.Home(v.ctx, domain.HomeQuery{Days: v.homeDays()})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(figures.NoSample, func(score domain.Unsampled) bool { return score.Name == name })
	if at < 0 {
		return v.goTo(layout.URL("/home", nil, "days", strconv.Itoa(v.homeDays())))
	}
	if waiting := figures.NoSample[at].Queue; waiting != nil {
		return v.goTo(layout.QueueURL(*waiting, ""))
	}
	return v.drawSince(name, figures.Before)
}

// drawSince uses the same queue and seed every time, so doing it twice adds little or nothing.
func (v *Visit) drawSince(name string, since time.Time) error {
	queue, err := v.queueNamed(domain.Clip("Random sample of all traces: "+name, 100), domain.TraceQueue, name,
		"These traces were drawn at random, to measure quality. Please answer every one.")
	if err != nil {
		return err
	}
	draw := domain.NewItems{Filter: &domain.Filter{StartedSince: layout.ISO(since)}, Seed: domain.Seed(queue.ID)}
	share, err := v.shareForSample(queue.ID, draw)
	if err != nil {
		return err
	}
	draw.Sample = &share
	if _, err := v.api.AddItems(v.ctx, queue.ID, draw); err != nil {
		return err
	}
	return v.goTo(layout.QueueURL(queue.ID, ""))
}

// shareForSample finds the share of a filter's traces that makes a sample. It counts small
// shares first, since there may be more traces than one call can take.
func (v *Visit) shareForSample(queueID string, draw domain.NewItems) (float64, error) {
	draw.DryRun = true
	for _, share := range []float64{0.005, 1} {
		draw.Sample = &share
		counted, err := v.api.AddItems(v.ctx, queueID, draw)
		if err != nil {
			return 0, err
		}
		if drawn := counted.Added + counted.Already; drawn > audit.SampleSize {
			return share * audit.SampleSize / float64(drawn), nil
		}
	}
	return 1, nil
}
