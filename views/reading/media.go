package reading

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/views/layout"
)

// file is media that the page can fetch.
type file struct {
	domain.Media
	url string
}

// gallery holds a page's files by id. A photo resent in every turn keeps one address, and is fetched once.
type gallery map[string]file

func (g gallery) add(traceID string, list []domain.Media) {
	for _, media := range list {
		if _, known := g[media.ID]; !known {
			g[media.ID] = file{media, "/traces/" + traceID + "/spans/" + media.SpanID + "/media/" + media.ID}
		}
	}
}

var mediaReference = regexp.MustCompile(domain.MediaPrefix + "[0-9a-f]+")

// in lists the files that some JSON refers to.
func (g gallery) in(raw string) (files []file) {
	if len(g) == 0 {
		return nil
	}
	for _, reference := range mediaReference.FindAllString(raw, -1) {
		if found, known := g.lookUp(reference); known {
			files = append(files, found)
		}
	}
	return files
}

// lookUp finds the file that a whole text stands for.
func (g gallery) lookUp(text string) (file, bool) {
	id, isReference := strings.CutPrefix(text, domain.MediaPrefix)
	found, known := g[id]
	return found, isReference && known
}

// family is image, audio or video, or empty for a file that can only be saved.
func (f file) family() string {
	family, _, _ := strings.Cut(f.InertType(), "/")
	return family
}

func isWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}

// named puts each file's name or type in place of its id, in a line that sums something up.
func (g gallery) named(line string) string {
	return mediaReference.ReplaceAllStringFunc(line, func(reference string) string {
		if found, known := g.lookUp(reference); known {
			return "(" + found.label() + ")"
		}
		return reference
	})
}

func (f file) label() string { return gist(cmp.Or(f.Name, f.MimeType)) }

func (f file) size() string {
	if f.Bytes < 1000 {
		return words.Count(f.Bytes, "byte")
	}
	return layout.ByteSize(f.Bytes)
}

// dimensions keep an image's room while it loads, so that the page doesn't move when it comes.
func (f file) dimensions() templ.Attributes {
	const tallest = 420 // pixels, as in the style sheet
	if f.Height == 0 {
		return nil
	}
	height := min(f.Height, tallest)
	return templ.Attributes{"width": strconv.Itoa(max(f.Width*height/f.Height, 1)), "height": strconv.Itoa(height)}
}
