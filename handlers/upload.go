package handlers

import (
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"divergent/internal/domain"
)

const (
	maxUploadFields     = 10_000
	maxUploadFieldBytes = 2 << 20         // for all of them
	longestStall        = 3 * time.Minute // more than an import waits for a busy server
)

// upload is a form whose last part is a file, which is read as it arrives and never held whole.
type upload struct {
	fields url.Values
	name   string
	file   io.Reader
	body   io.Reader
}

// upload reads a form as far as the start of its file.
func (v *Visit) upload() (upload, error) {
	request := v.Request()
	request.Body = &patientBody{ReadCloser: request.Body, connection: http.NewResponseController(v.Response())}
	sent := upload{fields: url.Values{}, body: request.Body}
	parts, err := request.MultipartReader()
	if err != nil {
		return sent, domain.Invalid("file", "is required")
	}
	room := maxUploadFieldBytes
	for range maxUploadFields {
		part, err := parts.NextPart()
		if err != nil {
			return sent, errUploadBroken()
		}
		if part.FormName() == "file" {
			sent.name = domain.Label(part.FileName())
			sent.file = part
			return sent, nil
		}
		value, err := io.ReadAll(io.LimitReader(part, int64(room)))
		if err != nil {
			return sent, errUploadBroken()
		}
		room -= len(part.FormName()) + len(value)
		if room <= 0 {
			break
		}
		sent.fields.Add(part.FormName(), string(value))
	}
	return sent, domain.Errorf(domain.TooLarge, "this file has too many columns for the dashboard; use div import")
}

func errUploadBroken() error {
	return domain.Errorf(domain.InvalidRequest, "the file didn’t arrive whole; try again")
}

// skipRest reads to the end. A browser takes a reply that comes sooner for a broken connection.
func (u upload) skipRest() { _, _ = io.Copy(io.Discard, u.body) }

// patientBody lets a request take as long as it keeps moving, in place of the server's limit on the whole of it.
type patientBody struct {
	io.ReadCloser
	connection *http.ResponseController

	// An import that has failed may still be reading. Once the body has ended, that mustn't touch the connection.
	mu    sync.Mutex
	ended error
}

func (b *patientBody) Read(buffer []byte) (n int, _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ended == nil {
		_ = b.connection.SetReadDeadline(time.Now().Add(longestStall)) // without it, the server's limit stands
		n, b.ended = b.ReadCloser.Read(buffer)
	}
	return n, b.ended
}
