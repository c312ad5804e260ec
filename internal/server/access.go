package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"divergent/internal/access"
	"divergent/internal/access/openid"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/web"
	"divergent/web/address"
)

// ProviderOptions are the --oidc flags of `div serve`.
type ProviderOptions struct {
	openid.Settings
	Name, Org string
	Domains   []string
	Only      bool
}

func newGuard(data *store.Store, options Options) *access.Guard {
	service := access.Service{Store: data, PublicURL: options.PublicURL}
	if given := options.Provider; given.Issuer != "" {
		service.Company = access.CompanySignIn{
			Provider: openid.New(given.Settings, data.Options.Now),
			Name:     given.Name,
			Only:     given.Only,
			Domains:  given.Domains,
			Org:      given.Org,
		}
	}
	return access.NewGuard(service)
}

// underPublicPath answers both with and without the path of the public URL, so a proxy may keep it or take it off.
func underPublicPath(publicURL string, handler http.Handler) http.Handler {
	prefix := address.PrefixOf(publicURL)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = access.WithAddress(r)
		r.URL = address.WithoutPrefix(r.URL, prefix)
		handler.ServeHTTP(w, r)
	})
}

// IsOwnPath reports whether a path starts as one that the server answers.
// That can't be the public path, which is taken off any request that has it.
func IsOwnPath(path string) bool {
	firstPart := func(path string) string { return strings.Split(path+"/", "/")[1] }
	own := append(web.Routes(), "/api", "/v1", "/mcp", "/healthz", "/readyz", address.In("", ""))
	return path != "" && slices.ContainsFunc(own, func(route string) bool { return firstPart(route) == firstPart(path) })
}

// greeting says where the server is and, if it is new, how its first lead gets in.
func greeting(site string, lead *access.FirstLead) string {
	running := "Divergent is running at " + site + "\n"
	if lead == nil {
		return running
	}
	return running + fmt.Sprintf(`
Sign in with this lead's key. It is shown only now, so keep it:

  %s

Or open this link, which signs the lead in once, within a day:

  %s

`, lead.Secret, site+domain.LinkPath(lead.Link.Token))
}
