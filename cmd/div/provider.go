package main

import (
	"errors"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/access"
	"divergent/internal/server"
)

func addProviderFlags(command *cobra.Command, options *server.ProviderOptions) {
	flags := command.Flags()
	flags.Var(issuerFlag(&options.Issuer), "oidc-issuer", "sign people in through this OpenID Connect provider")
	flags.StringVar(&options.ClientID, "oidc-client-id", "",
		"the `id` that the provider gave; its secret goes in $DIVERGENT_OIDC_CLIENT_SECRET")
	flags.StringVar(&options.Name, "oidc-name", "single sign-on", "the provider's `name` on the sign-in page")
	flags.Var(domainsFlag(&options.Domains), "oidc-domains", "let anyone with an email in these sign in, with no role")
	flags.StringVar(&options.Org, "oidc-org", access.DefaultOrg, "the `org` that those people join")
	flags.BoolVar(&options.Only, "oidc-only", false, "allow no other way to sign in to the dashboard")
}

// issuerFlag keeps the address as it is written, since tokens must name it exactly.
func issuerFlag(issuer *string) *checkedFlag {
	return newFlag("url", "", func(text string) error {
		*issuer = strings.TrimSpace(text)
		parsed, err := url.Parse(*issuer)
		if err != nil || parsed.Host == "" {
			return errors.New("must be an address like https://accounts.example.com")
		}
		isLocal := parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback()
		if parsed.Scheme == "https" || parsed.Scheme == "http" && isLocal {
			return nil
		}
		return errors.New("must use https, unless the provider is on this machine")
	})
}

func domainsFlag(domains *[]string) *checkedFlag {
	return newFlag("domains", "", func(text string) error {
		for name := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
			name = strings.ToLower(strings.TrimPrefix(name, "@"))
			if strings.ContainsAny(name, "@*/") {
				return errors.New("must be whole domains with commas between, like example.com,example.org")
			}
			*domains = append(*domains, name)
		}
		return nil
	})
}

// finishProviderOptions reads the client's secret, which has no flag since other users can read a process's arguments.
func finishProviderOptions(options *server.ProviderOptions) error {
	options.ClientSecret = strings.TrimSpace(os.Getenv("DIVERGENT_OIDC_CLIENT_SECRET"))
	isWanted := options.Issuer != "" || options.ClientID != "" || options.Only || len(options.Domains) > 0
	if isWanted && (options.Issuer == "" || options.ClientID == "") {
		return errors.New("signing in through a provider needs both --oidc-issuer and --oidc-client-id")
	}
	return nil
}
