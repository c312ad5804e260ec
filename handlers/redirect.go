package handlers

import (
	"net/http"
	"net/url"
	"strings"

	"divergent/views/account"
	"divergent/views/layout"
	"divergent/web/address"
)

// maxHeaderURL is the longest address that goes in a header. By default, nginx
// answers 502 if a reply's headers come to more than 4 kB, as a long search can.
const maxHeaderURL = 2000

// goTo ends a form's work on another page.
func (v *Visit) goTo(path string) error {
	switch {
	case len(path) > maxHeaderURL:
		v.Response().Header().Set("HX-Retarget", "body")
		v.Response().Header().Set("HX-Reswap", "innerHTML")
		return v.render(layout.Forward(path))
	case v.isHtmx():
		v.Response().Header().Set("HX-Redirect", path)
		return v.NoContent(http.StatusNoContent)
	default:
		return v.Redirect(http.StatusSeeOther, path)
	}
}

// askToSignIn sends the visitor to sign in, and then back to the page they were on.
func (v *Visit) askToSignIn() error {
	query := url.Values{}
	ended := v.site.Sessions.Key(v.Request()) != ""
	if ended {
		query.Set("ended", "true")
	}
	next := v.pageInView()
	if next != "" {
		query.Set("next", next)
	}
	signIn := layout.URL("/signin", query)
	tooLong := len(signIn) > maxHeaderURL
	switch {
	case tooLong && v.isHtmx():
		v.Response().Header().Set("HX-Refresh", "true") // which leads to the next case
		return v.NoContent(http.StatusUnauthorized)
	case tooLong:
		form := account.SignInForm{Next: localPath(next), Problem: signInNotice(ended)}
		return v.showSignIn(http.StatusUnauthorized, form)
	case v.isHtmx():
		// A browser would follow a redirect unseen, and swap the sign-in page into a fragment.
		v.Response().Header().Set("HX-Redirect", signIn)
		return v.NoContent(http.StatusUnauthorized)
	default:
		return v.Redirect(http.StatusSeeOther, signIn)
	}
}

// pageInView is the page to come back to, if there is one.
func (v *Visit) pageInView() string {
	request := v.Request()
	if v.isHtmx() {
		current, err := url.Parse(request.Header.Get("HX-Current-URL"))
		if err != nil {
			return ""
		}
		return address.WithoutPrefix(current, v.base().Prefix).RequestURI()
	}
	page := address.Base{Project: v.namedProject}.InProject(request.URL.RequestURI())
	if request.Method != http.MethodGet || page == "/" {
		return ""
	}
	return page
}

// localPath keeps a redirect on this site. Any other leads to the start.
func localPath(path string) string {
	parsed, err := url.Parse(path)
	if err != nil || !isLocal(path) {
		return "/"
	}
	return parsed.RequestURI()
}

func isLocal(path string) bool {
	return strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") && !strings.Contains(path, `\`)
}
