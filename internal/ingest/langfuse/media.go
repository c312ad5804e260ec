package langfuse

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"regexp"
	"time"

	"github.com/gorilla/securecookie"
	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	logspb "go.opentelemetry.io/proto/otlp/logs/v1"
	"google.golang.org/protobuf/proto"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

const (
	maxFileBytes  = 32 << 20
	grantLifetime = time.Hour
)

// grant lets one file be uploaded for one span. It is the upload's address, since the SDKs send no key there.
type grant struct {
	Project           int64
	Trace, Span, Hash []byte
	MimeType          string
}

// mediaID is the id that the SDK has put in the span.
func (g grant) mediaID() string { return base64.URLEncoding.EncodeToString(g.Hash)[:22] }

func (s Service) grants() *securecookie.SecureCookie {
	key := sha256.Sum256([]byte("uploads " + s.Secret))
	return securecookie.New(key[:], nil).MaxAge(int(grantLifetime.Seconds())).SetSerializer(securecookie.JSONEncoder{})
}

type upcomingFile struct {
	TraceID       string `json:"traceId"`
	ObservationID string `json:"observationId"`
	ContentType   string `json:"contentType"`
	ContentLength int64  `json:"contentLength"`
	Hash          string `json:"sha256Hash"`
}

// The type goes back into the span's JSON as it is, so it may hold nothing that needs escaping there.
var mimeType = regexp.MustCompile(`^[\w.+-]{1,60}/[\w.+-]{1,120}$`)

func (f upcomingFile) grant(project int64) (grant, error) {
	trace, traceErr := domain.ParseTraceID("traceId", f.TraceID)
	span, spanErr := domain.ParseSpanID("observationId", f.ObservationID)
	if err := cmp.Or(traceErr, spanErr); err != nil {
		return grant{}, err
	}
	hash, err := base64.StdEncoding.DecodeString(f.Hash)
	switch {
	case err != nil || len(hash) != sha256.Size:
		return grant{}, domain.Invalid("sha256Hash", "must be the file's SHA-256, in base64")
	case !mimeType.MatchString(f.ContentType):
		return grant{}, domain.Invalid("contentType", "must be a type like image/png")
	case f.ContentLength > maxFileBytes:
		return grant{}, errFileTooLarge()
	}
	granted := grant{Project: project, Hash: hash, MimeType: f.ContentType}
	granted.Trace, _ = hex.DecodeString(trace)
	granted.Span, _ = hex.DecodeString(span)
	return granted, nil
}

func errFileTooLarge() error { return domain.Errorf(domain.TooLarge, "a file can be up to 32 MiB") }

// offerUpload says where to send a file. It asks for it with every span, so that deleting one trace spares the others.
func (s Service) offerUpload(request *http.Request) (object, error) {
	var file upcomingFile
	caller, err := s.read(request, domain.ToSendSpans, &file)
	if err != nil {
		return nil, err
	}
	granted, err := file.grant(caller.Project.ID)
	if err != nil {
		return nil, err
	}
	signed, err := s.grants().Encode("upload", granted)
	return object{
		"mediaId":   granted.mediaID(),
		"uploadUrl": s.baseURL(request) + "/api/public/media/upload/" + signed,
	}, err
}

// baseURL is the server's address, as the sender knows it.
func (s Service) baseURL(request *http.Request) string {
	scheme := "http://"
	if request.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https://"
	}
	return cmp.Or(s.PublicURL, scheme+request.Host)
}

func (s Service) upload(request *http.Request) (object, error) {
	var granted grant
	if s.grants().Decode("upload", request.PathValue("grant"), &granted) != nil {
		return nil, domain.Errorf(domain.Forbidden, "this address to upload to is wrong, or over an hour old")
	}
	return object{}, s.Receiver.ReadBody(request, func(file []byte) error {
		if len(file) > maxFileBytes {
			return errFileTooLarge()
		}
		if hash := sha256.Sum256(file); !bytes.Equal(hash[:], granted.Hash) {
			return domain.Invalid("body", "is not the file that this address is for")
		}
		logs, err := proto.Marshal(granted.asLogs(file))
		if err != nil {
			return err
		}
		return s.Receiver.StoreLogs(request.Context(), granted.Project, logs)
	})
}

// asLogs makes a log record of a file, which then joins its span, and expires and is deleted with it.
func (g grant) asLogs(file []byte) *logspb.LogsData {
	text := func(value string) *commonpb.AnyValue {
		return &commonpb.AnyValue{Value: &commonpb.AnyValue_StringValue{StringValue: value}}
	}
	record := &logspb.LogRecord{
		TraceId: g.Trace, SpanId: g.Span, EventName: otlp.UploadEvent,
		Attributes: []*commonpb.KeyValue{{Key: otlp.UploadID, Value: text(g.mediaID())}},
		Body:       text("data:" + g.MimeType + ";base64," + base64.StdEncoding.EncodeToString(file)),
	}
	scope := &logspb.ScopeLogs{LogRecords: []*logspb.LogRecord{record}}
	return &logspb.LogsData{ResourceLogs: []*logspb.ResourceLogs{{ScopeLogs: []*logspb.ScopeLogs{scope}}}}
}

// noteUpload takes the SDK's report of how an upload went, which we know already.
func (s Service) noteUpload(request *http.Request) (object, error) {
	_, err := s.read(request, domain.ToSendSpans, &struct{}{})
	return object{}, err
}
