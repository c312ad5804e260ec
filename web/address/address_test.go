package address_test

import (
	"net/url"
	"testing"

	"divergent/web/address"
)

func TestOnlyAddressesInTagsAreRewritten(t *testing.T) {
	base := address.Base{Prefix: "/review", Project: "support"}
	for written, want := range map[string]string{
		`<a href="/traces?q=a&amp;b">x</a>`:       `<a href="/review/p/support/traces?q=a&amp;b">x</a>`,
		`<form hx-post="/cli" action="/signout">`: `<form hx-post="/review/p/support/cli" action="/review/signout">`,
		`<use href="/static/1/i.svg#x"/>`:         `<use href="/review/static/1/i.svg#x"/>`,
		`<a href="/p/other/">`:                    `<a href="/review/p/other/">`,
		`<body data-base-url="/">`:                `<body data-base-url="/review/p/support/">`,
	} {
		if got := string(base.Page([]byte(written))); got != want {
			t.Errorf("%s became %s, want %s", written, got, want)
		}
	}
	for _, kept := range []string{
		`<a href="//example.com/">`, `<a href="https://example.com/">`, `<a href="#main">`, `<a href="">`,
		`<input value="/traces">`, `<button data-copy="/etc/hosts">`, `<code>see href="/traces"</code>`,
		`<textarea><a href="/traces"></textarea>`, "<pre>a\r\nB &amp; <B CLASS=x></pre><unfinished",
	} {
		if got := string(base.Page([]byte(kept))); got != kept {
			t.Errorf("%s became %s", kept, got)
		}
	}
}

func TestAnAddressComesBackAsItWasWritten(t *testing.T) {
	bases := []address.Base{{}, {Prefix: "/a/b"}, {Project: "support"}, {Prefix: "/review", Project: "review"}}
	for _, base := range bases {
		for _, path := range []string{"/", "/traces?q=%2Fp%2F", "/queues/a%2Fb/review", "/reviewers"} {
			asked, err := url.Parse(base.Of(path))
			if err != nil {
				t.Fatal(err)
			}
			got, project := address.WithoutProject(address.WithoutPrefix(asked, base.Prefix))
			if got.RequestURI() != path || project != base.Project {
				t.Errorf("%s came back as %s in %q", asked, got, project)
			}
		}
	}
}
