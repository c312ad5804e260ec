// Package access says who may do what: projects, people, roles, keys, invitations and signing in.
package access

import (
	"context"

	"divergent/internal/access/openid"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store     *store.Store
	PublicURL string // where people reach the dashboard, if that is known
	Company   CompanySignIn
}

// CompanySignIn is how an OpenID Connect provider is used.
type CompanySignIn struct {
	Provider *openid.Provider // nil if there is none
	Name     string           // as people know it
	Only     bool             // whether it is the only way to sign in
	Domains  []string         // people with an email in one of these may sign in uninvited,
	Org      string           // and are then members of this org, with no role
}

// change runs a write to who may do what. These take turns across the whole database, since one may
// reach into several projects, and checks such as "the last owner stays" must see each other's work.
func change[T any](ctx context.Context, s Service, caller domain.Caller, work func(*store.Tx) (T, error)) (T, error) {
	return store.Write(ctx, s.Store, caller, store.NoLocks, func(tx *store.Tx) (T, error) {
		tx.Lock(store.InstanceLock, 0)
		return work(tx.Enter(caller))
	})
}

// inProject continues a change in another project of the same org, as the same author.
func inProject(tx *store.Tx, project domain.Project) *store.Tx {
	caller := tx.Caller
	caller.Project = project
	return tx.Enter(caller)
}

// anyone is the caller of what needs no key.
var anyone = domain.Caller{}

// conflictIn is a conflict that one field can resolve.
func conflictIn(field, format string, args ...any) error {
	conflict := domain.Errorf(domain.Conflict, format, args...)
	conflict.Field = field
	return conflict
}
