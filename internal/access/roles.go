package access

import (
	"context"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// isCandidate is the condition for people whom the caller could bring into this project. An owner can
// choose from the whole org; any other lead only from those who signed in and have never had a role.
func isCandidate(caller domain.Caller) string {
	const isPersonOutside = `k.kind = 'person' AND COALESCE(r.scopes, '') = ''`
	if caller.Owner {
		return isPersonOutside
	}
	return isPersonOutside + ` AND NOT EXISTS (SELECT 1 FROM roles other WHERE other.author = k.id)`
}

func isMemberOrCandidate(caller domain.Caller) string {
	return `(` + hasRoleHere + ` OR ` + isCandidate(caller) + `)`
}

// Candidates lists the people who could be given a role in this project.
func (s Service) Candidates(ctx context.Context, caller domain.Caller) (domain.Keys, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Keys, error) {
		return domain.Keys{Keys: keysWhere(tx, isCandidate(caller))}, nil
	})
}

// SetRole gives a member or a candidate a role in this project, or makes them an owner.
func (s Service) SetRole(
	ctx context.Context,
	caller domain.Caller,
	id string,
	role domain.RoleChange,
) (domain.Key, error) {
	if role.Owner {
		role.Scopes = domain.ToAdminister
	}
	scopes, err := role.Scopes.Clean()
	if err != nil {
		return domain.Key{}, err
	}
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Key, error) {
		key, err := findKey(tx, id, isMemberOrCandidate(caller))
		if err != nil {
			return key, err
		}
		if key.Owner != role.Owner {
			if err := setOwner(tx, key, role.Owner); err != nil {
				return key, err
			}
		}
		setRole(tx, id, scopes)
		return findKey(tx, id, hasRoleHere)
	})
}

func setOwner(tx *store.Tx, key domain.Key, isOwner bool) error {
	switch {
	case !tx.Caller.Owner:
		return domain.Errorf(domain.Forbidden, "only an owner can make someone an owner, or change an owner's role")
	case isOwner:
		makeOwner(tx, key.ID)
	case len(otherOwners(tx, key.ID)) == 0:
		return domain.Errorf(domain.Conflict, "this is the last owner; make someone else an owner first")
	default:
		tx.Exec(`UPDATE authors SET owner = FALSE WHERE id = ?`, key.ID)
		recordOwner(tx, key.ID, false)
	}
	return nil
}

func makeOwner(tx *store.Tx, author string) {
	tx.Exec(`UPDATE authors SET owner = TRUE WHERE id = ?`, author)
	recordOwner(tx, author, true)
	for _, project := range projectsOfOrg(tx) {
		setRole(inProject(tx, project), author, domain.ToAdminister)
	}
}

func recordOwner(tx *store.Tx, author string, isOwner bool) {
	history.Record(tx, history.Event{Op: domain.OpOwnerChanged, Author: author, NewValue: tx.ToJSON(isOwner)})
}

func otherOwners(tx *store.Tx, author string) []domain.Key {
	return keysWhere(tx, `k.owner AND k.id <> ?`, author)
}

// RemoveRole takes an author out of this project, and leaves them their others.
func (s Service) RemoveRole(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Deleted, error) {
		key, err := findKey(tx, id, hasRoleHere)
		if err != nil {
			return domain.Deleted{}, err
		}
		if key.Owner {
			return domain.Deleted{}, domain.Errorf(domain.Conflict, "an owner leads every project; change their role first")
		}
		setRole(tx, id, nil)
		return domain.Deleted{Deleted: id}, nil
	})
}

// setRole changes what an author may do in this project, and ends whatever rested on what they could do before.
func setRole(tx *store.Tx, id string, scopes domain.Permissions) {
	author, _ := findCaller(tx, id, tx.Project)
	if slices.Equal(author.Scopes, scopes) {
		return
	}
	if len(author.Scopes) == 0 { // a newcomer may have a namesake here
		name := freeName(tx, author.Author.Name)
		tx.Exec(`UPDATE authors SET name = ?, folded_name = ? WHERE id = ?`, name, search.Fold(name), id)
	}
	saveRole(tx, id, scopes)
	history.Record(tx, history.Event{
		Op: domain.OpRoleChanged, Author: id, OldValue: tx.ToJSON(author.Scopes), NewValue: tx.ToJSON(scopes),
	})
	if !scopes.Allow(domain.ToWorkQueues) {
		queues.FreeLeases(tx, id)
	}
	if !scopes.Allow(domain.ToAdminister) && author.Can(domain.ToAdminister) {
		tx.Exec(`DELETE FROM invites WHERE project = ? AND inviter = ?`, tx.Project, id)
		tx.Exec(`DELETE FROM credentials WHERE maker = ?`, id)
	}
	if requireLoginScopes(scopes) != nil {
		for _, login := range loginsApprovedBy(tx, id) {
			setRole(tx, login.ID, nil)
		}
	}
}

func saveRole(tx *store.Tx, author string, scopes domain.Permissions) {
	tx.Exec(`INSERT INTO roles (project, author, scopes) VALUES (?, ?, ?)
		ON CONFLICT (project, author) DO UPDATE SET scopes = excluded.scopes`, tx.Project, author, scopes.Join(","))
}
