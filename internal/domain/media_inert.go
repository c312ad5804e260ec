package domain

import (
	"mime"
	"net/http"
	"strings"
)

// inertTypes maps the types that a browser shows or plays, without running anything, to their proper names.
// SVG, HTML and PDF can hold scripts, so they are not among them.
var inertTypes = map[string]string{
	"image/png":   "image/png",
	"image/jpeg":  "image/jpeg",
	"image/jpg":   "image/jpeg",
	"image/gif":   "image/gif",
	"image/webp":  "image/webp",
	"image/avif":  "image/avif",
	"image/bmp":   "image/bmp",
	"audio/wav":   "audio/wav",
	"audio/wave":  "audio/wav",
	"audio/x-wav": "audio/wav",
	"audio/mpeg":  "audio/mpeg",
	"audio/mp3":   "audio/mpeg",
	"audio/mp4":   "audio/mp4",
	"audio/m4a":   "audio/mp4",
	"audio/x-m4a": "audio/mp4",
	"audio/aac":   "audio/aac",
	"audio/flac":  "audio/flac",
	"audio/ogg":   "audio/ogg",
	"audio/opus":  "audio/ogg",
	"audio/webm":  "audio/webm",
	"video/mp4":   "video/mp4",
	"video/webm":  "video/webm",
}

// InertType is the type under which a browser may show or play the media. It is empty for what may only be saved.
func (m Media) InertType() string {
	stated, _, _ := strings.Cut(strings.ToLower(m.MimeType), ";")
	return inertTypes[strings.TrimSpace(stated)]
}

// FileName is the name that the app gave the media, or else one made from its id and type.
func (m Media) FileName() string {
	if m.Name != "" {
		return m.Name
	}
	extensions, _ := mime.ExtensionsByType(m.MimeType)
	if len(extensions) == 0 {
		return m.ID
	}
	_, subtype, _ := strings.Cut(m.MimeType, "/")
	for _, extension := range extensions {
		if extension == "."+subtype {
			return m.ID + extension
		}
	}
	return m.ID + extensions[0]
}

// Headers are those to serve the media with, so that nothing in it can run, whatever it claims to be.
func (m Media) Headers() http.Header {
	contentType := m.InertType()
	disposition := "inline"
	if contentType == "" {
		contentType = "application/octet-stream"
		disposition = "attachment"
	}
	return http.Header{
		"Content-Type":                 {contentType},
		"Content-Disposition":          {mime.FormatMediaType(disposition, map[string]string{"filename": m.FileName()})},
		"Content-Security-Policy":      {"default-src 'none'; media-src 'self'; frame-ancestors 'none'; sandbox"},
		"Cross-Origin-Resource-Policy": {"same-origin"},
		"X-Content-Type-Options":       {"nosniff"},
	}
}
