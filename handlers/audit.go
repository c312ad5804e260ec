package handlers

import (
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/audit"
)

// auditScope reads which scores the visitor is looking at. On these pages name is the score's.
func (v *Visit) auditScope() domain.AuditScope { return v.auditScopeIn(v.QueryParams()) }

// auditScopeIn reads the same from the address, or from a form.
func (v *Visit) auditScopeIn(values url.Values) domain.AuditScope {
	filter := v.filterIn(values)
	filter.Name = values.Get("trace_name")
	scope := filter.Scope(strings.TrimSpace(values.Get("name")))
	scope.DataType = domain.DataType(values.Get("data_type"))
	return scope
}

// hasPickedAnotherScore reports whether the form now names another score than its other choices were made for.
func (v *Visit) hasPickedAnotherScore() bool {
	chosenFor := v.text("chosen_for")
	return chosenFor != "" && chosenFor != v.text("name")
}

// chosen reads a parameter that means something for one score only. It is empty once another has been picked.
func (v *Visit) chosen(parameter string) string {
	if v.hasPickedAnotherScore() {
		return ""
	}
	return v.text(parameter)
}

// auditQuery drops a level or a type that was chosen for another score than the form now names.
func (v *Visit) auditQuery() domain.AuditQuery {
	query := domain.AuditQuery{
		AuditScope: v.auditScope(),
		Level:      domain.Level(v.QueryParam("level")),
		Standing:   v.QueryParam("standing") == "true",
	}
	if v.hasPickedAnotherScore() {
		query.Level, query.DataType = "", ""
	}
	return query
}

func (v *Visit) auditFrame(tab string) (audit.Frame, error) {
	if err := v.loadLabels(); err != nil {
		return audit.Frame{}, err
	}
	usages, err := v.api.NameUsages(v.ctx)
	if err != nil {
		return audit.Frame{}, err
	}
	all, err := v.api.Queues(v.ctx)
	return audit.Frame{
		Tab:    tab,
		Query:  v.auditQuery(),
		Names:  usages.Names,
		Queues: all.Queues,
	}, err
}

// audit renders one of the tabs about a score name: the one asked for, or else the one that people use most.
func (v *Visit) audit(tab string, load func(audit.Frame) (templ.Component, error)) error {
	frame, err := v.auditFrame(tab)
	if err != nil {
		return err
	}
	if len(frame.Names) == 0 {
		return v.render(audit.Page(frame, audit.NothingToAudit()))
	}
	if frame.Query.Name == "" {
		frame.Query.Name = slices.MaxFunc(frame.Names, func(a, b domain.NameUsage) int { return a.People - b.People }).Name
	}
	return v.renderInFrame(frame, load)
}

// renderInFrame shows a mistake in the slice beside its form.
func (v *Visit) renderInFrame(frame audit.Frame, load func(audit.Frame) (templ.Component, error)) error {
	content, err := load(frame)
	frame.Problem = inputError(err)
	if frame.Problem != nil {
		return v.renderStatus(frame.Problem.Code.Status(), audit.Page(frame, templ.NopComponent))
	}
	if err != nil {
		return err
	}
	return v.render(audit.Page(frame, content))
}

// Audit shows one name's distribution, trend, agreement and judges.
func (v *Visit) Audit() error {
	return v.audit("/audit", func(frame audit.Frame) (templ.Component, error) {
		figures, err := v.api.Figures(v.ctx, frame.Query)
		if err != nil {
			return nil, err
		}
		return audit.Overview(frame, figures.Overview, figures.Agreement), nil
	})
}

// Reviewers describes each person's work.
func (v *Visit) Reviewers() error {
	return v.audit("/audit/reviewers", func(frame audit.Frame) (templ.Component, error) {
		report, err := v.api.Reviewers(v.ctx, frame.Query)
		if err != nil {
			return nil, err
		}
		return audit.Reviewers(frame, report), nil
	})
}

// TwoJudges compares two judges on the same items.
func (v *Visit) TwoJudges() error {
	return v.audit("/audit", func(frame audit.Frame) (templ.Component, error) {
		query := domain.TwoJudgesQuery{AuditQuery: frame.Query, A: v.QueryParam("a"), B: v.QueryParam("b")}
		result, err := v.api.TwoJudges(v.ctx, query)
		return audit.TwoJudges(frame, result), err
	})
}

// History lists who changed what.
func (v *Visit) History() error {
	frame, err := v.auditFrame("/audit/history")
	if err != nil {
		return err
	}
	slice := frame.Query
	frame.History = domain.HistoryQuery{
		Trace: v.text("trace"), Author: v.text("author"), Actor: v.text("actor"), After: v.QueryParam("after"),
		Name: slice.Name, Since: slice.Since, Until: slice.Until,
		TraceName: slice.TraceName, FilterParameters: slice.FilterParameters,
	}
	return v.renderInFrame(frame, func(frame audit.Frame) (templ.Component, error) {
		page, err := v.api.History(v.ctx, frame.History)
		return audit.History(frame, page), err
	})
}

// Export passes the API's stream on as a download.
func (v *Visit) Export() error {
	response, err := v.api.Export(v.ctx, domain.ExportQuery{AuditScope: v.auditScope(), Format: v.QueryParam("format")})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return v.passOn(response, "Content-Type", "Content-Disposition")
}
