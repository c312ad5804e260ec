// Package static holds the dashboard's styles, scripts and icons.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"
)

//go:embed css js/*.js vendor favicon.svg
var files embed.FS

// The files that pages refer to.
const (
	Styles  = "styles.css"   // every file in css, joined
	Script  = "js/joined.js" // main.js and all that it imports
	Htmx    = "vendor/htmx/htmx-4.0.2.min.js"
	Icons   = "vendor/lucide/icons-1.94.0.svg"
	Favicon = "favicon.svg"
)

// Prefix starts the path of every file.
const Prefix = "/static/"

type bundle struct {
	version string
	content map[string]string
}

var load = sync.OnceValue(func() *bundle {
	b := &bundle{content: map[string]string{}}
	hash := sha256.New()
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := files.ReadFile(name) // a folder has none
		hash.Write(content)
		if strings.HasPrefix(name, "css/") {
			name = Styles
		}
		b.content[name] += string(content)
		return nil
	})
	b.content[Script] = joinModules("main.js", func(name string) string { return b.content["js/"+name] })
	b.version = hex.EncodeToString(hash.Sum(nil)[:6])
	return b
})

// URL is where a file is served. It changes with the files, so browsers may keep them for good.
func URL(name string) string { return Prefix + load().version + "/" + name }

// Serve answers requests under Prefix.
func Serve(w http.ResponseWriter, r *http.Request) {
	version, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	content := load().content[name]
	if content == "" {
		http.NotFound(w, r)
		return
	}
	// During an upgrade, a page from one server may ask another for a version that it doesn't have.
	if version == load().version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
}
