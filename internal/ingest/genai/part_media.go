package genai

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"

	"divergent/internal/domain"
)

// media describes an image, a recording or a file. Its methods make the part
// that says where the data is, or nothing if they aren't given a string.
type media struct{ modality, mimeType string }

const (
	modalityImage    = "image"
	modalityAudio    = "audio"
	modalityVideo    = "video"
	modalityDocument = "document"
)

func mediaOf(fields object) media {
	return media{
		fields.take("modality").Str,
		fields.take("mime_type", "mimeType", "media_type", "mediaType", "contentType").Str,
	}
}

// as supplies a modality that the part's type implies.
func (m media) as(modality string) media {
	m.modality = cmp.Or(m.modality, modality)
	return m
}

func (m media) part(kind, key string, value node) builder {
	if !isString(value) {
		return nil
	}
	return m.described(kind).with(key, value)
}

// described is a part that lacks only its data.
func (m media) described(kind string) builder {
	family, _, _ := strings.Cut(m.mimeType, "/")
	if family != modalityImage && family != modalityAudio && family != modalityVideo {
		family = modalityDocument
	}
	part := newPart(kind).with("modality", literal(cmp.Or(m.modality, family)))
	if m.mimeType != "" {
		part = part.with("mime_type", literal(m.mimeType))
	}
	return part
}

// inline takes base64, though libraries also put a URL in its place.
func (m media) inline(data node) builder {
	if strings.Contains(data.Str[:min(len(data.Str), 16)], ":") {
		return m.at(data)
	}
	return m.part(domain.PartBlob, "content", data)
}

// at takes a URL, which may hold the data itself.
func (m media) at(address node) builder {
	rest, isData := strings.CutPrefix(address.Str, "data:")
	header, data, complete := strings.Cut(rest, ",")
	if !isData || !complete {
		return m.part(domain.PartURI, "uri", address)
	}
	if !strings.HasSuffix(header, ";base64") {
		if unescaped, err := url.PathUnescape(data); err == nil {
			data = unescaped
		}
		data = base64.StdEncoding.EncodeToString([]byte(data))
	}
	mimeType, _, _ := strings.Cut(header, ";")
	m.mimeType = cmp.Or(mimeType, m.mimeType)
	return m.described(domain.PartBlob).withText("content", data)
}

// stored takes the id of a file that was uploaded to the provider.
func (m media) stored(id node) builder { return m.part(domain.PartFile, "file_id", id) }

// from looks for the data under any of the names that providers give it.
func (m media) from(fields object) builder {
	if data := fields.take("data", "file_data", "base64", "bytes", "blob", "image"); data.Exists() {
		return m.inline(data)
	}
	if address := fields.take("url", "image_url", "file_url", "uri", "fileUri", "file_uri"); address.Exists() {
		return m.at(address)
	}
	return m.stored(fields.take("file_id"))
}

// nestedMedia reads a part whose data is described by an object inside it.
func nestedMedia(modality string, inner object) builder {
	part := mediaOf(inner).as(modality).from(inner)
	if part == nil {
		return nil
	}
	return part.withRest(inner)
}
