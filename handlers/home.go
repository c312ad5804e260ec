package handlers

import (
	"net/http"
	"slices"
	"strconv"

	"divergent/internal/domain"
	"divergent/views/home"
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
	page := home.Page{Days: home.Periods[0]}
	if days, _ := strconv.Atoi(v.QueryParam("days")); slices.Contains(home.Periods, days) {
		page.Days = days
	}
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
