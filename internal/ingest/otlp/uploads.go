package otlp

import (
	"regexp"
	"slices"
)

// Langfuse's SDKs take a file out of a span, leave a tag in its place, and upload it apart. It is kept as a log record
// of that span, with its id as an attribute and its data URL as the body.
const (
	UploadEvent = "langfuse.media"
	UploadID    = "id"
)

var uploadTag = regexp.MustCompile(`@@@langfuseMedia:type=[^|]*\|id=([\w-]+)\|source=\w+@@@`)

// maxRestoredBytes bounds what a span's files take once they are back, since a short tag can be repeated.
const maxRestoredBytes = 64 << 20

// RestoreUploads moves uploaded files from the span's events to where their tags are.
func (s *Span) RestoreUploads() {
	isUpload := func(event Event) bool { return event.Name == UploadEvent }
	if !slices.ContainsFunc(s.Events, isUpload) {
		return
	}
	files := map[string]string{}
	for _, event := range s.Events {
		if isUpload(event) {
			files[event.Attributes.Text(UploadID)] = event.Body.Text()
		}
	}
	s.Events = slices.DeleteFunc(s.Events, isUpload)
	room := maxRestoredBytes
	restore := func(tag string) string {
		file, isUploaded := files[uploadTag.FindStringSubmatch(tag)[1]]
		if !isUploaded || len(file) > room {
			return tag
		}
		room -= len(file)
		return file
	}
	for i, attribute := range s.Attributes {
		if attribute.Value.Kind == String {
			s.Attributes[i].Value.data = uploadTag.ReplaceAllStringFunc(attribute.Value.data, restore)
		}
	}
}
