package access

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores/history"
	"divergent/internal/store"
)

// Offboarding lists what revoking an author would end.
func (s Service) Offboarding(ctx context.Context, caller domain.Caller, id string) (domain.Offboarding, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Offboarding, error) {
		leaver, heirs, err := findLeaver(tx, id)
		if err != nil {
			return domain.Offboarding{}, err
		}
		account := accountOf(tx, id)
		ends := domain.Offboarding{
			Author:   leaver.Author,
			Key:      tx.Exists(`SELECT 1 FROM credentials WHERE author = ? AND kind = 'key'`, id),
			Password: account.Password,
			Provider: account.Provider,
			SignIns:  len(account.SignIns),
			Heirs:    heirs,
		}
		invites := tx.Int(`SELECT count(*) FROM invites WHERE inviter = ? AND expires_at > ?`, id, tx.Now)
		links := tx.Int(`SELECT count(*) FROM credentials WHERE maker = ? AND expires_at > ?`, id, tx.Now)
		ends.Invitations = int(invites + links)
		for _, login := range keysWhere(tx, `k.approver = ?`, id) {
			ends.Logins = append(ends.Logins, login.Author)
		}
		for _, each := range leaver.Projects {
			ends.Projects = append(ends.Projects, each.Project)
			ends.Leases += queues.CountLeases(tx.As(store.Server(each.ID)), id)
		}
		return ends, nil
	})
}

// RevokeKey ends an author everywhere. Their scores stay.
func (s Service) RevokeKey(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Deleted, error) {
		_, heirs, err := findLeaver(tx, id)
		if err != nil {
			return domain.Deleted{}, err
		}
		for _, heir := range heirs {
			makeOwner(tx, heir.ID)
		}
		revoke(tx, id)
		return domain.Deleted{Deleted: id}, nil
	})
}

// findLeaver loads an author whom the caller may revoke. If that is the last owner, it also finds their heirs.
func findLeaver(tx *store.Tx, id string) (leaver domain.Caller, heirs []domain.Author, err error) {
	key, err := findKey(tx, id, isMemberOrCandidate(tx.Caller))
	if err != nil {
		return leaver, nil, err
	}
	if len(key.Scopes) == 0 && key.Elsewhere { // it is for the projects that they are in
		return leaver, nil, errNoKey
	}
	leaver, err = inCallersCharge(tx, id)
	if err != nil || !leaver.Owner || len(otherOwners(tx, id)) > 0 {
		return leaver, nil, err
	}
	heirs = db.All(tx, store.ScanAuthor, `SELECT k.id, k.name, k.kind FROM authors k
		WHERE k.org = ? AND k.id <> ? AND NOT k.revoked AND k.approver = ''
		AND ? = (SELECT count(*) FROM roles r WHERE r.author = k.id AND r.scopes LIKE '%admin%') ORDER BY k.id`,
		leaver.Org.ID, id, len(leaver.Projects))
	if len(heirs) == 0 {
		return leaver, nil, domain.Errorf(domain.Conflict,
			"this is the last admin key for all projects; make someone else an owner first, or rotate this key")
	}
	return leaver, heirs, nil
}

func revoke(tx *store.Tx, id string) {
	leaver, _ := findCaller(tx, id, tx.Project)
	for _, each := range leaver.Projects {
		there := inProject(tx, each.Project)
		queues.FreeLeases(there, id)
		history.Record(there, history.Event{Op: domain.OpKeyRevoked, Author: id, OldValue: tx.ToJSON(each.Scopes)})
	}
	tx.Exec(`UPDATE authors SET revoked = TRUE, owner = FALSE, email = '', password = '', identity = '' WHERE id = ?`, id)
	endCredentials(tx, id)
	tx.Exec(`DELETE FROM credentials WHERE maker = ?`, id)
	tx.Exec(`DELETE FROM invites WHERE inviter = ?`, id)
	for _, login := range loginsApprovedBy(tx, id) {
		revoke(tx, login.ID)
	}
}
