package mcp

import (
	"context"
	"io"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"divergent/internal/client"
	"divergent/internal/domain"
)

// maxMediaBytes is the largest image that the usual models take.
const maxMediaBytes = 5_000_000

type oneMedia struct {
	oneSpan
	Media string `json:"media" required:"true" doc:"An id from a reply's media, whose span_id is the span to give."`
}

// mediaFile is described in a reply's JSON, and its bytes follow as content of their own.
type mediaFile struct {
	ID       string `json:"id"`
	MimeType string `json:"mime_type"`
	Bytes    int    `json:"bytes"`
	data     []byte
}

func getMedia(api *client.Client, ctx context.Context, in oneMedia) (mediaFile, error) {
	id := strings.TrimPrefix(in.Media, domain.MediaPrefix)
	response, err := api.Media(ctx, in.Trace, in.Span, id)
	if err != nil {
		return mediaFile{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxMediaBytes+1))
	if err != nil {
		return mediaFile{}, domain.Errorf(domain.Unavailable, "the file was cut short; try again")
	}
	if len(data) > maxMediaBytes {
		return mediaFile{}, domain.Errorf(domain.TooLarge,
			"this file is over 5 MB; fetch it from /api/traces/%s/spans/%s/media/%s", in.Trace, in.Span, id)
	}
	return mediaFile{ID: id, MimeType: response.Header.Get("Content-Type"), Bytes: len(data), data: data}, nil
}

func (f mediaFile) content() mcp.Content {
	switch family, _, _ := strings.Cut(f.MimeType, "/"); family {
	case "image":
		return &mcp.ImageContent{MIMEType: f.MimeType, Data: f.data}
	case "audio":
		return &mcp.AudioContent{MIMEType: f.MimeType, Data: f.data}
	default:
		file := &mcp.ResourceContents{URI: domain.MediaPrefix + f.ID, MIMEType: f.MimeType, Blob: f.data}
		return &mcp.EmbeddedResource{Resource: file}
	}
}
