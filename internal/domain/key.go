package domain

import (
	"strings"
	"time"
)

// KeyPrefix starts every key's secret, so that one can be recognised and redacted.
// 26 characters of lower-case base32 follow.
const KeyPrefix = "div_"

// AuthorKind tells people from programs.
type AuthorKind string

// The kinds of author.
const (
	Person  AuthorKind = "person"
	Machine AuthorKind = "machine"
)

// Author is a person or a program, as the maker of scores. It is the same however they sign in.
type Author struct {
	ID     string     `json:"id"`
	Name   string     `json:"name"`
	Kind   AuthorKind `json:"kind" enum:"person,machine"`
	Former bool       `json:"former,omitzero" doc:"Has left the project. Given in lists of authors, the audit and the history."`

	Imported bool `json:"imported,omitzero" doc:"Was named in an imported file, and has no key."`
}

// Authors lists everyone who can score, or once could.
type Authors struct {
	Authors []Author `json:"authors"`
}

// Key describes an author with their role in a project. A secret is given only when it is made or rotated.
type Key struct {
	Author
	Scopes     Permissions `json:"scopes"`
	Owner      bool        `json:"owner"`
	Email      string      `json:"email,omitzero"`
	Elsewhere  bool        `json:"elsewhere" doc:"Whether they have a role in another project."`
	ApprovedBy string      `json:"approved_by,omitzero" doc:"For a key from div login: the id of who approved it."`
	CreatedAt  time.Time   `json:"created_at"`
	Secret     string      `json:"key,omitzero"`
}

// RoleName names the author's role.
func (k Key) RoleName() string {
	if k.Owner {
		return OwnerRole
	}
	return k.Scopes.RoleName()
}

// Keys lists active authors.
type Keys struct {
	Keys []Key `json:"keys"`
}

// NewKey asks for a new author, with a key and a role in one project.
type NewKey struct {
	Name   string      `json:"name" doc:"1 to 100 characters, unlike any active key's name in the project."`
	Kind   AuthorKind  `json:"kind" enum:"person,machine"`
	Scopes Permissions `json:"scopes" doc:"Any of traces:read, traces:write, traces:ingest, scores:write, queues, review and admin."`
}

// Clean checks the request, and puts its name and scopes in their usual form.
func (k NewKey) Clean() (_ NewKey, err error) {
	k.Name, err = CleanName("name", k.Name)
	if err != nil {
		return k, err
	}
	if strings.EqualFold(k.Name, Me) {
		return k, Invalid("name", "can't be %q, which filters read as the caller", Me)
	}
	if k.Kind != Person && k.Kind != Machine {
		return k, Invalid("kind", "must be person or machine")
	}
	k.Scopes, err = k.Scopes.Clean()
	return k, err
}

// OwnerRole is what a lead of every project is called.
const OwnerRole = "Owner"

// RoleChange gives an author a role in a project.
type RoleChange struct {
	Scopes Permissions `json:"scopes" required:"false" doc:"As for a new key. Not needed for an owner."`
	Owner  bool        `json:"owner" required:"false" doc:"Makes them a lead of every project. Only an owner can give or take this."`
}

// Offboarding is all that ends with an author.
type Offboarding struct {
	Author      Author    `json:"author"`
	Projects    []Project `json:"projects"`
	Key         bool      `json:"key"`
	Password    bool      `json:"password"`
	Provider    bool      `json:"provider" doc:"Whether they sign in through OpenID Connect."`
	SignIns     int       `json:"sign_ins" doc:"Browser sessions."`
	Invitations int       `json:"invitations" doc:"Open invitations and reset links that they made."`
	Logins      []Author  `json:"logins" doc:"The div login keys that they approved."`
	Leases      int       `json:"leases" doc:"Queue items that they hold."`
	Heirs       []Author  `json:"heirs" doc:"If they are the last owner: the leads who become owners."`
}
