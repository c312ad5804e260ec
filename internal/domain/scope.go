package domain

import (
	"slices"
	"strings"
)

// Permission is a scope: one thing that an author may do in a project.
type Permission string

// The scopes.
const (
	ScopeRead   Permission = "traces:read"
	ScopeWrite  Permission = "traces:write"
	ScopeIngest Permission = "traces:ingest"
	ScopeScores Permission = "scores:write"
	ScopeQueues Permission = "queues"
	ScopeReview Permission = "review"
	ScopeAdmin  Permission = "admin"
)

// Permissions is a set of scopes.
type Permissions []Permission

// AllScopes lists the scopes in their usual order.
var AllScopes = Permissions{ScopeRead, ScopeWrite, ScopeIngest, ScopeScores, ScopeQueues, ScopeReview, ScopeAdmin}

// Any one of these scopes allows the activity. Admin allows everything.
// Only ToWorkQueues lets in an annotator; any other call must ask for that, with OrAnnotator.
var (
	ToReadTraces = Permissions{ScopeRead, ScopeReview}
	ToAudit      = Permissions{ScopeRead}
	ToSendSpans  = Permissions{ScopeIngest, ScopeWrite}
	ToScore      = Permissions{ScopeWrite, ScopeScores, ScopeReview}
	ToWorkQueues = Permissions{ScopeWrite, ScopeQueues, ScopeReview}
	ToWrite      = Permissions{ScopeWrite}
	ToSeeQueues  = Permissions{ScopeRead, ScopeWrite, ScopeReview}
	ToAdminister = Permissions{ScopeAdmin}
)

// OrAnnotator opens a call to annotators as well. The store then keeps them to their own items.
func (held Permissions) OrAnnotator() Permissions { return append(slices.Clone(held), ScopeQueues) }

// Allow reports whether a key with these scopes has one of those needed.
func (held Permissions) Allow(needed Permissions) bool {
	return slices.ContainsFunc(held, func(scope Permission) bool {
		return scope == ScopeAdmin || slices.Contains(needed, scope)
	})
}

// Require is Allow, with the error for the caller.
func (held Permissions) Require(needed Permissions) error {
	if held.Allow(needed) {
		return nil
	}
	if len(held) == 0 {
		return Errorf(Forbidden, "you have no role in this project; a lead can give you one")
	}
	return Errorf(Forbidden, "this needs a key with the scope %s; this key has %s", needed.Join(" or "), held.Join(", "))
}

// Clean checks a list of scopes, and puts it in the usual order.
func (held Permissions) Clean() (Permissions, error) {
	isUnknown := func(scope Permission) bool { return !slices.Contains(AllScopes, scope) }
	if len(held) == 0 || slices.ContainsFunc(held, isUnknown) {
		return nil, Invalid("scopes", "must list one or more of %s", AllScopes.Join(", "))
	}
	return held.inOrder(), nil
}

func (held Permissions) inOrder() Permissions {
	isMissing := func(scope Permission) bool { return !slices.Contains(held, scope) }
	return slices.DeleteFunc(slices.Clone(AllScopes), isMissing)
}

// Plus gives the fewest scopes that allow all that either set does.
func (held Permissions) Plus(more Permissions) Permissions {
	both := slices.Concat(held, more).inOrder()
	if slices.Contains(both, ScopeAdmin) {
		return Permissions{ScopeAdmin}
	}
	if slices.Contains(both, ScopeReview) {
		return slices.DeleteFunc(both, func(scope Permission) bool { return scope == ScopeQueues })
	}
	return both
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

// Role is a preset of kind and scopes.
type Role struct {
	Name    string
	Purpose string // all that it can do
	Kind    AuthorKind
	Scopes  Permissions
}

// Roles are the presets that the dashboard and the CLI offer.
var Roles = []Role{
	{
		Name: "Reviewer", Kind: Person, Scopes: Permissions{ScopeReview},
		Purpose: "Reads and searches every trace, scores any of them and works queues. " +
			"Sees others’ scores outside blind review.",
	},
	{
		Name: "Annotator", Kind: Person, Scopes: Permissions{ScopeQueues},
		Purpose: "Works the queues that name them. Reads only their own items, with earlier turns, " +
			"and nobody else’s scores.",
	},
	{
		Name: "Lead", Kind: Person, Scopes: Permissions{ScopeAdmin},
		Purpose: "Everything in this project, even deleting traces. " +
			"Audits, exports, rules on disputes, and manages queues, people and keys.",
	},
	{
		Name: "Evaluator", Kind: Machine, Scopes: Permissions{ScopeRead, ScopeScores},
		Purpose: "Code or an LLM judge. Reads and exports every trace and score, " +
			"and sets and deletes its own scores.",
	},
	{
		Name: "App", Kind: Machine, Scopes: Permissions{ScopeIngest},
		Purpose: "Sends traces, and its own evaluations of them. Reads nothing.",
	},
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
