// Package address puts the project, and the path that the dashboard is hosted under, into its addresses.
//
// Handlers and views write every address as if there were neither: /traces. On the way out it becomes,
// say, /review/p/support/traces, and on the way in both parts are taken off again.
package address

import (
	"net/url"
	"strings"

	"divergent/internal/domain"
)

const projectMark = "/p/"

// sharedPaths start the addresses that are the same in every project.
var sharedPaths = []string{"/static/", "/signin", "/signout", "/join/", projectMark}

// Base is what goes in front of one visit's addresses.
type Base struct {
	Prefix  string // the path of --public-url
	Project string // a slug. The default project's is left out, so a team with one project never sees it.
}

// PrefixOf is the path in a public URL.
func PrefixOf(publicURL string) string {
	parsed, err := url.Parse(publicURL)
	if err != nil {
		return ""
	}
	return parsed.Path
}

// OriginOf is a public URL without its path.
func OriginOf(publicURL string) string { return strings.TrimSuffix(publicURL, PrefixOf(publicURL)) }

// In is a path in a project other than the visit's own.
func In(project, path string) string { return projectMark + url.PathEscape(project) + path }

// Of is a path as a browser must ask for it. An address on another site, or a relative one, stays as it is.
func (b Base) Of(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") {
		return path
	}
	return b.Prefix + b.InProject(path)
}

// InProject is a path with its project, but no prefix.
func (b Base) InProject(path string) string {
	if !b.hasProject() {
		return path
	}
	for _, shared := range sharedPaths {
		if strings.HasPrefix(path, shared) {
			return path
		}
	}
	return In(b.Project, path)
}

func (b Base) hasProject() bool { return b.Project != "" && b.Project != domain.DefaultProject }

// WithoutPrefix takes a prefix off an address, if it is there. A proxy may or may not have done so already.
func WithoutPrefix(address *url.URL, prefix string) *url.URL {
	rest, found := strings.CutPrefix(address.Path, prefix)
	if !found || prefix == "" || rest != "" && !strings.HasPrefix(rest, "/") {
		return address
	}
	shorter := *address
	shorter.Path = "/" + strings.TrimPrefix(rest, "/")
	shorter.RawPath = strings.TrimPrefix(address.RawPath, prefix)
	return &shorter
}

// WithoutProject takes the project out of an address. Its slug is empty if the address names none.
func WithoutProject(address *url.URL) (_ *url.URL, slug string) {
	rest, found := strings.CutPrefix(address.Path, projectMark)
	if !found {
		return address, ""
	}
	slug, _, _ = strings.Cut(rest, "/")
	return WithoutPrefix(address, projectMark+slug), slug
}
