package handlers

import (
	"slices"

	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/audit"
)

// auditScope reads which scores the visitor is looking at. On these pages name is the score's.
func (v *Visit) auditScope() domain.AuditScope {
	filter := v.filter()
	filter.Name = v.QueryParam("trace_name")
	scope := filter.Scope(v.text("name"))
	scope.DataType = domain.DataType(v.QueryParam("data_type"))
	return scope
}

// audit renders one of the tabs about a score name, inside the frame that they share.
func (v *Visit) audit(tab string, load func(audit.Frame) (templ.Component, error)) error {
	usages, err := v.api.NameUsages(v.ctx)
	if err != nil {
		return err
	}
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return err
	}
	frame := audit.Frame{
		Tab:    tab,
		Query:  domain.AuditQuery{AuditScope: v.auditScope(), Level: domain.Level(v.QueryParam("level"))},
		Names:  usages.Names,
		Queues: all.Queues,
	}
	if len(frame.Names) == 0 {
		return v.render(audit.Page(frame, audit.NothingToAudit()))
	}
	if frame.Query.Name == "" {
		frame.Query.Name = slices.MaxFunc(frame.Names, func(a, b domain.NameUsage) int { return a.People - b.People }).Name
	}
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

// History lists who changed what.
func (v *Visit) History() error {
	query := domain.HistoryQuery{
		Trace: v.text("trace"), Name: v.text("name"), Author: v.text("author"), Actor: v.text("actor"),
		After: v.QueryParam("after"),
	}
	query.Since, query.Until = v.times()
	page, err := v.api.History(v.ctx, query)
	if problem := inputError(err); problem != nil {
		return v.renderStatus(problem.Code.Status(), audit.History(query, page, problem))
	}
	if err != nil {
		return err
	}
	return v.render(audit.History(query, page, nil))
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
