package domain

import (
	"slices"
	"strings"
	"time"
)

// KeyPrefix starts every key's secret, so that one can be recognised and redacted.
// 26 characters of lower-case base32 follow.
const KeyPrefix = "div_"

// Permission is one of a key's scopes.
type Permission string

// The scopes.
const (
	ScopeRead   Permission = "traces:read"
	ScopeWrite  Permission = "traces:write"
	ScopeIngest Permission = "traces:ingest"
	ScopeReview Permission = "review"
	ScopeAdmin  Permission = "admin"
)

// Permissions is a set of scopes.
type Permissions []Permission

// AllScopes lists the scopes in their usual order.
var AllScopes = Permissions{ScopeRead, ScopeWrite, ScopeIngest, ScopeReview, ScopeAdmin}

// Any one of these scopes allows the activity. Admin allows everything.
var (
	ToReadTraces = Permissions{ScopeRead, ScopeReview}
	ToAudit      = Permissions{ScopeRead}
	ToSendSpans  = Permissions{ScopeIngest, ScopeWrite}
	ToScore      = Permissions{ScopeWrite, ScopeReview}
	ToWrite      = Permissions{ScopeWrite}
	ToSeeQueues  = Permissions{ScopeRead, ScopeWrite, ScopeReview}
	ToAdminister = Permissions{ScopeAdmin}
)

// Allow reports whether a key with these scopes has one of those needed.
func (held Permissions) Allow(needed Permissions) bool {
	return slices.ContainsFunc(
		held,
		func(scope Permission) bool { return scope == ScopeAdmin || slices.Contains(needed, scope) },
	)
}

// Require is Allow, with the error for the caller.
func (held Permissions) Require(needed Permissions) error {
	if held.Allow(needed) {
		return nil
	}
	return Errorf(Forbidden, "this needs a key with the scope %s; this key has %s", needed.Join(" or "), held.Join(", "))
}

// Join lists the scopes with a separator.
func (held Permissions) Join(separator string) string {
	names := make([]string, len(held))
	for i, scope := range held {
		names[i] = string(scope)
	}
	return strings.Join(names, separator)
}

// SplitScopes reads a list of scopes with commas between. It doesn't check them.
func SplitScopes(list string) (scopes Permissions) {
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		scopes = append(scopes, Permission(strings.ToLower(name)))
	}
	return scopes
}

// AuthorKind tells people from programs.
type AuthorKind string

// The kinds of author.
const (
	Person  AuthorKind = "person"
	Machine AuthorKind = "machine"
)

// Author is a key as the maker of scores. Its id is the key's.
type Author struct {
	ID   string     `json:"id"`
	Name string     `json:"name"`
	Kind AuthorKind `json:"kind" enum:"person,machine"`
}

// Authors lists everyone who can score, or once could.
type Authors struct {
	Authors []Author `json:"authors"`
}

// Org is a team. Nothing is shared between orgs.
type Org struct {
	ID   int64  `json:"-"`
	Name string `json:"name"`
}

// Project holds one product's traces, with their scores, criteria, queues and history.
type Project struct {
	ID   int64  `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
}

// Caller is the key that a call was made with.
type Caller struct {
	Author  Author      `json:"author"`
	Org     Org         `json:"org"`
	Project Project     `json:"project"`
	Scopes  Permissions `json:"scopes"`
}

// Can reports whether the caller has one of the scopes needed.
func (c Caller) Can(needed Permissions) bool { return c.Scopes.Allow(needed) }

// Key describes a key. Its secret is given only when it is made or rotated.
type Key struct {
	Author
	Scopes    Permissions `json:"scopes"`
	CreatedAt time.Time   `json:"created_at"`
	Secret    string      `json:"key,omitzero"`
}

// Keys lists an org's active keys.
type Keys struct {
	Keys []Key `json:"keys"`
}

// NewKey asks for a key.
type NewKey struct {
	Name   string      `json:"name" doc:"1 to 100 characters, unlike any active key's name."`
	Kind   AuthorKind  `json:"kind" enum:"person,machine"`
	Scopes Permissions `json:"scopes" doc:"Any of traces:read, traces:write, traces:ingest, review and admin."`
}

// Clean checks the request, and puts its name and scopes in their usual form.
func (k NewKey) Clean() (NewKey, error) {
	name, err := CleanName("name", k.Name)
	if err != nil {
		return k, err
	}
	if strings.EqualFold(name, Me) {
		return k, Invalid("name", "can't be %q, which filters read as the caller", Me)
	}
	if k.Kind != Person && k.Kind != Machine {
		return k, Invalid("kind", "must be person or machine")
	}
	unknown := func(scope Permission) bool { return !slices.Contains(AllScopes, scope) }
	if len(k.Scopes) == 0 || slices.ContainsFunc(k.Scopes, unknown) {
		return k, Invalid("scopes", "must list one or more of %s", AllScopes.Join(", "))
	}
	scopes := slices.DeleteFunc(
		slices.Clone(AllScopes),
		func(scope Permission) bool { return !slices.Contains(k.Scopes, scope) },
	)
	return NewKey{Name: name, Kind: k.Kind, Scopes: scopes}, nil
}

// Role is a preset of kind and scopes.
type Role struct {
	Name, Purpose string
	Kind          AuthorKind
	Scopes        Permissions
}

// Roles are the presets that the dashboard and the CLI offer.
var Roles = []Role{
	{"Reviewer", "Reads traces, scores them and works queues.", Person, Permissions{ScopeReview}},
	{"Evaluator", "Code or an LLM judge that reads traces and sets scores.", Machine, Permissions{ScopeRead, ScopeWrite}},
	{"App", "Sends traces, and nothing else.", Machine, Permissions{ScopeIngest}},
	{"Lead", "Everything, with keys, queues and rulings.", Person, Permissions{ScopeAdmin}},
}

// RoleNamed finds a preset, in any letter case.
func RoleNamed(name string) (Role, bool) {
	for _, role := range Roles {
		if strings.EqualFold(role.Name, name) {
			return role, true
		}
	}
	return Role{}, false
}

// RoleName names the preset that has just these scopes, or lists them if none does.
func (held Permissions) RoleName() string {
	for _, role := range Roles {
		if slices.Equal(role.Scopes, held) {
			return role.Name
		}
	}
	return held.Join(", ")
}
