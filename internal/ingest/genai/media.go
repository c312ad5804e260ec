package genai

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

const (
	mediaIDBytes  = 16
	maxMediaDepth = 12 // each level reads its content again
)

// Attachments takes the images, recordings and files out of content, and remembers each once.
type Attachments struct {
	found  []attachment
	ids    map[string]bool
	spanID string // of the content being read
}

type attachment struct {
	domain.Media
	encoded string
}

// Link copies a span's content, with domain.MediaPrefix and an id in place of each file's base64.
func (a *Attachments) Link(content *domain.Content, spanID string) *domain.Content {
	if content == nil {
		return nil
	}
	a.spanID = spanID
	linked := *content
	if content.Value != nil {
		linked.Value = a.appendLinked(nil, nodeOf(content.Value), 0)
	}
	linked.Messages = slices.Clone(content.Messages)
	for i, message := range content.Messages {
		linked.Messages[i].Parts = make([]domain.Part, len(message.Parts))
		for j, part := range message.Parts {
			linked.Messages[i].Parts[j] = a.appendLinked(nil, nodeOf(part), 0)
		}
	}
	return &linked
}

// List describes what Link has taken out.
func (a *Attachments) List() (list []domain.Media) {
	for _, file := range a.found {
		list = append(list, file.Media)
	}
	return list
}

// FindMedia returns the file with an id from a span's input or output.
func FindMedia(span *otlp.Span, id string) (file domain.MediaFile, found bool) {
	var attachments Attachments
	attachments.Link(Input(span), "")
	if !attachments.ids[id] {
		attachments.Link(Output(span), "")
	}
	for _, each := range attachments.found {
		if each.ID == id {
			return domain.MediaFile{Media: each.Media, Data: decodeBase64(each.encoded)}, true
		}
	}
	return domain.MediaFile{}, false
}

// appendLinked writes a value without its files. They are known by a data URL, or by
// the object around them being a media part in some provider's format.
func (a *Attachments) appendLinked(dst []byte, value node, depth int) []byte {
	switch {
	case isString(value) && isDataURL(value.Str):
		return a.appendReference(dst, value, domain.Media{})
	case isString(value) && depth < maxMediaDepth && holdsEncodedMedia(value.Str):
		return a.appendLinkedText(dst, value, depth)
	case !value.IsArray() && !value.IsObject() || depth >= maxMediaDepth:
		return append(dst, value.Raw...)
	}
	if data, described := mediaIn(value); data != "" {
		return a.appendMediaPart(dst, value, data, described, depth)
	}
	return appendMembers(dst, value, func(dst []byte, member node) []byte {
		return a.appendLinked(dst, member, depth+1)
	})
}

// holdsEncodedMedia guesses whether text is JSON with a file in it, as a tool's result often is.
func holdsEncodedMedia(text string) bool {
	return startsAsJSON(text) && (strings.Contains(text, "base64") || strings.Contains(text, `"image/`) ||
		strings.Contains(text, `"audio/`))
}

// appendLinkedText rewrites JSON text only if there is a file in it.
func (a *Attachments) appendLinkedText(dst []byte, value node, depth int) []byte {
	inner, isJSON := parse(value.Str)
	if !isJSON {
		return append(dst, value.Raw...)
	}
	linked := asString(a.appendLinked(nil, inner, depth+1))
	if linked == inner.Raw {
		return append(dst, value.Raw...)
	}
	return appendQuoted(dst, linked)
}

// appendMediaPart writes a part, however deep in it the data is.
func (a *Attachments) appendMediaPart(dst []byte, value node, data string, described domain.Media, depth int) []byte {
	switch {
	case isString(value) && (value.Str == data || isDataURL(value.Str)):
		return a.appendReference(dst, value, described)
	case !value.IsObject() || depth >= maxMediaDepth:
		return append(dst, value.Raw...)
	}
	return appendMembers(dst, value, func(dst []byte, member node) []byte {
		return a.appendMediaPart(dst, member, data, described, depth+1)
	})
}

// mediaIn returns the base64 of an object that is a media part, and what the part says of it.
func mediaIn(value node) (data string, described domain.Media) {
	fields := fieldsOf(value)
	switch fields.get("type").Str {
	case domain.PartBlob:
	case domain.PartText, domain.PartReasoning, domain.PartToolCall, domain.PartToolResponse:
		return "", domain.Media{}
	default:
		fields = fieldsOf(nodeOf(readPart(value, fields)))
	}
	if fields.get("type").Str != domain.PartBlob {
		return "", domain.Media{}
	}
	return fields.get("content").Str, domain.Media{
		MimeType: fields.get("mime_type").Str,
		Name:     fields.get("filename", "name", "title").Str,
	}
}

// appendMembers writes an array or an object, with each member as write makes it.
func appendMembers(dst []byte, value node, write func(dst []byte, member node) []byte) []byte {
	dst = append(dst, value.Raw[0])
	start := len(dst)
	value.ForEach(func(key, member node) bool {
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if value.IsObject() {
			dst = append(append(dst, key.Raw...), ':')
		}
		dst = write(dst, member)
		return true
	})
	return append(dst, value.Raw[len(value.Raw)-1])
}

// appendReference remembers a file and writes its id. What isn't base64, such as a library's placeholder, stays.
func (a *Attachments) appendReference(dst []byte, value node, file domain.Media) []byte {
	encoded := value.Str
	if isDataURL(encoded) {
		var header string
		header, encoded, _ = strings.Cut(strings.TrimPrefix(encoded, "data:"), ";base64,")
		file.MimeType = cmp.Or(header, file.MimeType)
	}
	file.Bytes = decodedSize(encoded)
	if file.Bytes == 0 {
		return append(dst, value.Raw...)
	}
	hash := sha256.Sum256(asBytes(encoded))
	file.ID = hex.EncodeToString(hash[:mediaIDBytes])
	file.MimeType = domain.Label(cmp.Or(file.MimeType, sniffedType(encoded)))
	file.Width, file.Height = imageSize(encoded)
	file.SpanID = a.spanID
	file.Name = domain.Label(file.Name)
	if !a.ids[file.ID] {
		if a.ids == nil {
			a.ids = map[string]bool{}
		}
		a.ids[file.ID] = true
		a.found = append(a.found, attachment{file, encoded})
	}
	return appendQuoted(dst, domain.MediaPrefix+file.ID)
}
