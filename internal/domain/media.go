package domain

// MediaPrefix starts the text that stands in for a file's bytes, and the file's id follows it.
const MediaPrefix = "media:"

// The ways in which a reply can carry images, recordings and files.
const (
	MediaInline = "inline"
	MediaLinked = "link"
)

// ContentQuery says how content is to be given.
type ContentQuery struct {
	Media string `query:"media" enum:"inline,link" doc:"With link, input and output hold media:ID in place of base64."`
}

// Media describes an image, a recording or a file that was sent inside a span.
type Media struct {
	ID       string `json:"id" doc:"The same for the same bytes."`
	SpanID   string `json:"span_id" doc:"A span to fetch it from."`
	MimeType string `json:"mime_type" doc:"As the app stated it."`
	Name     string `json:"name,omitzero"`
	Bytes    int    `json:"bytes"`
	Width    int    `json:"width,omitzero" doc:"In pixels, of a PNG, JPEG or GIF image."`
	Height   int    `json:"height,omitzero"`
}

// MediaFile is media with its bytes.
type MediaFile struct {
	Media
	Data []byte
}
