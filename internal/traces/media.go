package traces

import (
	"context"
	"maps"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

// mediaReaders bounds memory. A page asks for all its images at once, and each takes several times its size to read.
var mediaReaders = make(chan struct{}, 2)

// Media returns an image, a recording or a file from a span's input or output.
func (s Service) Media(
	ctx context.Context,
	caller domain.Caller,
	traceID, spanID, id string,
) (domain.MediaFile, error) {
	select {
	case mediaReaders <- struct{}{}:
		defer func() { <-mediaReaders }()
	case <-ctx.Done():
		return domain.MediaFile{}, ctx.Err()
	}
	span, _, err := s.storedSpan(ctx, caller, findEvenMasked, traceID, spanID)
	if err != nil {
		return domain.MediaFile{}, err
	}
	file, found := genai.FindMedia(&span.Span, id)
	if !found {
		return file, domain.Errorf(domain.NotFound, "this span has no such media")
	}
	return file, nil
}

type oneMedia struct {
	InSpan
	Media string `path:"media" doc:"An id from the list that media=link gives."`
}

func (s Service) mediaRoute(a *api.API) {
	op := a.Operation(api.Route{
		ID:      "get_media",
		Pattern: "GET /api/traces/{trace}/spans/{span}/media/{media}",
		Needs:   domain.ToReadTraces.OrAnnotator(),
		Summary: "Get the bytes of an image, a recording or a file",
	})
	op.Responses = map[string]*huma.Response{"200": {
		Description: "The bytes. Any type that a browser could run comes as a download.",
		Content:     map[string]*huma.MediaType{"*/*": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
	}}
	huma.Register(a.Huma, op, func(ctx context.Context, in *oneMedia) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(stream huma.Context) {
			r, w := humago.Unwrap(stream)
			s.serveMedia(w, r.WithContext(ctx), in)
		}}, nil
	})
}

func (s Service) serveMedia(w http.ResponseWriter, r *http.Request, in *oneMedia) {
	file, err := s.Media(r.Context(), api.CallerOf(r.Context()), in.Trace, in.Span, in.Media)
	if err != nil {
		api.WriteError(w, r, err)
		return
	}
	maps.Copy(w.Header(), file.Headers())
	w.Header().Set("Content-Length", strconv.Itoa(len(file.Data)))
	_, _ = w.Write(file.Data) // it fails only if the caller has left
}
