// Package audit loads the scores that a lead asks about, for package figures to work on, and exports them.
package audit

import (
	"bufio"
	"context"
	"log/slog"
	"net/http"

	"divergent/internal/api"
	"divergent/internal/store"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"divergent/internal/audit/export"
	"divergent/internal/domain"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
}

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	read := domain.ToAudit
	api.Handle(a, api.Route{
		ID: "list_audit_names", Pattern: "GET /api/audit/names", Needs: read,
		Summary: "Count the scores of each name",
	}, api.NoInput(s.NameUsages))
	api.Handle(a, api.Route{
		ID: "get_overview", Pattern: "GET /api/audit/overview", Needs: read,
		Summary: "Get one name's distribution and trend",
	}, api.WithQuery(s.Overview))
	api.Handle(a, api.Route{
		ID: "get_agreement", Pattern: "GET /api/audit/agreement", Needs: read,
		Summary: "Get how far people and judges agree on one name",
	}, api.WithQuery(s.Agreement))
	api.Handle(a, api.Route{
		ID: "get_figures", Pattern: "GET /api/audit/figures", Needs: read,
		Summary: "Get one name's overview and agreement together",
	}, api.WithQuery(s.Figures))
	api.Handle(a, api.Route{
		ID: "list_disputes", Pattern: "GET /api/audit/disputes", Needs: read,
		Summary: "List where people disagree on one name, widest first",
	}, api.WithQuery(s.Disputes))
	api.Handle(a, api.Route{
		ID: "get_reviewers", Pattern: "GET /api/audit/reviewers", Needs: read,
		Summary: "Describe each person's work on one name",
	}, api.WithQuery(s.Reviewers))
	api.Handle(a, api.Route{
		ID: "list_counted_items", Pattern: "GET /api/audit/items", Needs: read,
		Summary: "List the items behind one of the audit's counts",
	}, api.WithQuery(s.CountedItems))
	api.Handle(a, api.Route{
		ID: "compare_judges", Pattern: "GET /api/audit/judges", Needs: read,
		Summary: "Compare two judges on the same items",
	}, api.WithQuery(s.TwoJudges))
	api.Handle(a, api.Route{
		ID: "get_home", Pattern: "GET /api/audit/home", Needs: read,
		Summary: "Get quality, agreement and judges in the last period and the one before",
	}, api.WithQuery(s.Home))

	api.Handle(a, api.Route{
		ID: "compare", Pattern: "GET /api/audit/compare", Needs: read,
		Summary: "Find whether one release, model or other set of traces scores better than another",
	}, api.WithQuery(s.Compare))
	api.Handle(a, api.Route{
		ID: "list_compare_choices", Pattern: "GET /api/audit/compare/choices", Needs: read,
		Summary: "List the versions, models and attributes in which the traces with a score differ",
	}, api.WithQuery(s.CompareChoices))
	api.Handle(a, api.Route{
		ID: "get_estimate", Pattern: "GET /api/audit/estimate", Needs: read,
		Summary: "Get a judge's mean, corrected by people's labels on the random sample that a queue drew",
	}, api.WithQuery(s.Estimate))

	op := a.Operation(api.Route{
		ID: "export", Pattern: "GET /api/export", Needs: read,
		Summary: "Stream traces with their scores, corrections and final labels",
	})
	op.Responses = map[string]*huma.Response{
		"200": {
			Description: "The rows. If they can't all be sent, the connection is broken off.",
			Content:     map[string]*huma.MediaType{},
		},
	}
	for _, format := range export.Formats {
		op.Responses["200"].Content[format.ContentType] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	}
	huma.Register(a.Huma, op, func(ctx context.Context, query *domain.ExportQuery) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(stream huma.Context) {
			r, w := humago.Unwrap(stream)
			s.serveExport(w, r.WithContext(ctx), *query)
		}}, nil
	})
}

func (s Service) serveExport(w http.ResponseWriter, r *http.Request, query domain.ExportQuery) {
	if err := domain.CheckLengths(query); err != nil {
		api.WriteError(w, r, err)
		return
	}
	format := export.Formats[query.Format]
	out := bufio.NewWriterSize(w, 64<<10)
	started := false
	start := func() {
		if !started {
			started = true
			w.Header().Set("Content-Type", format.ContentType)
			w.Header().Set("Content-Disposition", export.Attachment(query.Format, s.exportName(r.Context(), query)...))
			_ = format.Header(out) // its error stays in out
		}
	}
	err := s.Export(r.Context(), api.CallerOf(r.Context()), query, func(row *domain.ExportRow) error {
		start()
		return format.Row(out, row)
	})
	if err != nil && !started {
		api.WriteError(w, r, err)
		return
	}
	start()
	if err != nil || out.Flush() != nil {
		if err != nil && out.Flush() == nil && r.Context().Err() == nil { // not the client's doing
			slog.ErrorContext(r.Context(), "an export was cut off", "error", err)
		}
		// Without the last chunk, every HTTP client reports the download as failed.
		panic(http.ErrAbortHandler)
	}
}
