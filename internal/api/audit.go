package api

import (
	"bufio"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"divergent/internal/audit/export"
	"divergent/internal/domain"
)

func (a *API) auditRoutes() {
	read := domain.ToAudit
	handle(a, Route{"list_history", "GET /api/audit/history", read, "List who changed what, newest first"}, withQuery(a.store.History))
	handle(a, Route{"list_audit_names", "GET /api/audit/names", read, "Count the scores of each name"}, noInput(a.store.NameUsages))
	handle(a, Route{"get_overview", "GET /api/audit/overview", read, "Get one name's distribution and trend"}, withQuery(a.store.Overview))
	handle(a, Route{"get_agreement", "GET /api/audit/agreement", read, "Get how far people and judges agree on one name"}, withQuery(a.store.Agreement))
	handle(a, Route{"list_disputes", "GET /api/audit/disputes", read, "List where people disagree on one name, widest first"}, withQuery(a.store.Disputes))
	handle(a, Route{"get_reviewers", "GET /api/audit/reviewers", read, "Describe each person's work on one name"}, withQuery(a.store.Reviewers))

	op := a.operation(Route{"export", "GET /api/export", read, "Stream traces with their scores, corrections and final labels"})
	op.Responses = map[string]*huma.Response{"200": {Description: "The rows. If they can't all be sent, the connection is broken off.", Content: map[string]*huma.MediaType{}}}
	for _, format := range export.Formats {
		op.Responses["200"].Content[format.ContentType] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	}
	huma.Register(a.huma, op, func(ctx context.Context, query *domain.ExportQuery) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(stream huma.Context) {
			r, w := humago.Unwrap(stream)
			a.export(w, r.WithContext(ctx), *query)
		}}, nil
	})
}

func (a *API) export(w http.ResponseWriter, r *http.Request, query domain.ExportQuery) {
	format, out, started := export.Formats[query.Format], bufio.NewWriterSize(w, 64<<10), false
	start := func() {
		if !started {
			started = true
			w.Header().Set("Content-Type", format.ContentType)
			w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="divergent-%s.%s"`, time.Now().UTC().Format(time.DateOnly), query.Format))
			_ = format.Header(out) // its error stays in out
		}
	}
	err := a.store.Export(r.Context(), callerOf(r.Context()), query.AuditScope, func(row *domain.ExportRow) error {
		start()
		return format.Row(out, row)
	})
	if err != nil && !started {
		writeError(w, r, err)
		return
	}
	if start(); err != nil || out.Flush() != nil {
		if err != nil && out.Flush() == nil && r.Context().Err() == nil { // not the client's doing
			slog.ErrorContext(r.Context(), "an export was cut off", "error", err)
		}
		// Without the last chunk, every HTTP client reports the download as failed.
		panic(http.ErrAbortHandler)
	}
}
