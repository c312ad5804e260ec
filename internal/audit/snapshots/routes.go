// Package snapshots freezes a set of traces, with their content and labels, as lines of JSON.
package snapshots

import (
	"bufio"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"divergent/internal/api"
	"divergent/internal/audit/export"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Service is the feature's API. Each method owns its transactions.
type Service struct {
	Store *store.Store
}

var contentType = export.Formats["jsonl"].ContentType

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	api.HandleCreate(a, api.Route{
		ID: "create_snapshot", Pattern: "POST /api/snapshots", Needs: domain.ToWrite,
		Summary: "Freeze the traces that a filter keeps, with their labels; it needs traces:read too",
	}, api.WithBody(s.Create))
	api.Handle(a, api.Route{
		ID: "list_snapshots", Pattern: "GET /api/snapshots", Needs: domain.ToAudit,
		Summary: "List snapshots, newest first",
	}, api.NoInput(s.List))
	api.Handle(a, api.Route{
		ID: "get_snapshot", Pattern: "GET /api/snapshots/{id}", Needs: domain.ToAudit,
		Summary: "Get a snapshot",
	}, api.ByID(s.Get))
	api.Handle(a, api.Route{
		ID: "delete_snapshot", Pattern: "DELETE /api/snapshots/{id}", Needs: domain.ToAdminister,
		Summary: "Delete a snapshot",
	}, api.ByID(s.Delete))

	op := a.Operation(api.Route{
		ID: "export_snapshot", Pattern: "GET /api/snapshots/{id}/export", Needs: domain.ToAudit,
		Summary: "Stream a snapshot's lines, whose hash is its sha256",
	})
	op.Responses = map[string]*huma.Response{
		"200": {
			Description: "The lines. If they can't all be sent, the connection is broken off.",
			Content:     map[string]*huma.MediaType{contentType: {Schema: &huma.Schema{Type: huma.TypeString}}},
		},
	}
	huma.Register(a.Huma, op, func(ctx context.Context, in *api.InID) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(stream huma.Context) {
			r, w := humago.Unwrap(stream)
			s.serveLines(w, r.WithContext(ctx), in.ID)
		}}, nil
	})
}

func (s Service) serveLines(w http.ResponseWriter, r *http.Request, id string) {
	caller := api.CallerOf(r.Context())
	snapshot, err := s.Get(r.Context(), caller, id)
	if err != nil {
		api.WriteError(w, r, err)
		return
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", export.Attachment("jsonl", snapshot.Name, snapshot.SHA256[:8]))
	out := bufio.NewWriterSize(w, 64<<10)
	if s.writeLines(r.Context(), caller, snapshot, out) != nil || out.Flush() != nil {
		panic(http.ErrAbortHandler) // without the last chunk, every HTTP client reports the download as failed
	}
}
