package server

import (
	"fmt"
	"io"
	"net/http"

	"divergent/internal/access"
	"divergent/internal/access/openid"
	"divergent/internal/domain"
	"divergent/internal/store"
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

func welcome(out io.Writer, site string, lead *access.FirstLead) {
	fmt.Fprintf(out, "\nThis is the first lead's key. It is shown only now, so keep it:\n\n  %s\n\n", lead.Secret)
	fmt.Fprintf(out, "This link signs them in. It works once, within a day:\n\n  %s\n\n",
		site+domain.LinkPath(lead.Link.Token))
}
