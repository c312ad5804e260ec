package access

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/store"
)

// CreateInvite makes a token that can be traded, once, for a reviewer's key.
func (s Service) CreateInvite(
	ctx context.Context,
	caller domain.Caller,
	request domain.NewInvite,
) (domain.Invite, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Invite, error) {
		if request.QueueID != "" {
			if _, err := queues.Find(tx, request.QueueID); err != nil {
				return domain.Invite{}, err
			}
		}
		token, hash := newSecret("invite_")
		expires := tx.Now + domain.InviteLifetime.Microseconds()
		invite := domain.Invite{ID: domain.NewID("invite"), Token: token, QueueID: domain.Optional(request.QueueID),
			ExpiresAt: store.TimeOf(expires)}
		tx.Exec(`DELETE FROM invites WHERE project = ? AND expires_at <= ?`, tx.Project, tx.Now)
		tx.Exec(`INSERT INTO invites (project, id, hash, inviter, queue, expires_at) VALUES (?, ?, ?, ?, ?, ?)`,
			tx.Project, invite.ID, hash, caller.Author.ID, request.QueueID, expires)
		return invite, nil
	})
}

// Invites lists the invitations that can still be used.
func (s Service) Invites(ctx context.Context, caller domain.Caller) (domain.Invites, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Invites, error) {
		return domain.Invites{Invites: db.All(tx, func(row db.Row) (invite domain.Invite, err error) {
			var queue string
			var expires int64
			err = row.Scan(&invite.ID, &queue, &expires)
			invite.QueueID, invite.ExpiresAt = domain.Optional(queue), store.TimeOf(expires)
			return invite, err
		}, `SELECT id, queue, expires_at FROM invites WHERE project = ? AND expires_at > ? ORDER BY id`, tx.Project, tx.Now)}, nil
	})
}

// DeleteInvite withdraws an invitation.
func (s Service) DeleteInvite(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		if tx.Affected(`DELETE FROM invites WHERE project = ? AND id = ?`, tx.Project, domain.Label(id)) == 0 {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "there is no invitation with this id")
		}
		return domain.Deleted{Deleted: id}, nil
	})
}

// AcceptInvite trades an invitation for a reviewer's key. A refused name doesn't use it up.
func (s Service) AcceptInvite(ctx context.Context, acceptance domain.InviteAcceptance) (domain.Joined, error) {
	gone := domain.Errorf(domain.NotFound,
		"this invitation has been used, withdrawn or has expired; ask your lead for a new link")
	var queueID string
	hash := hashOf(acceptance.Token)
	// Anyone may call this, so a wrong token doesn't get as far as the write lock.
	inviter, err := store.Read(ctx, s.Store, domain.Caller{}, func(tx *store.Tx) (domain.Caller, error) {
		var id string
		tx.Get(`SELECT inviter, queue FROM invites WHERE hash = ? AND expires_at > ?`, db.Args(hash, tx.Now), &id, &queueID)
		if inviter, active := findCaller(tx, `k.id = ?`, id); active {
			return inviter, nil
		}
		return domain.Caller{}, gone
	})
	if err != nil {
		return domain.Joined{}, err
	}
	return store.Write(ctx, s.Store, inviter, store.LockReviews, func(tx *store.Tx) (joined domain.Joined, err error) {
		if tx.Affected(`DELETE FROM invites WHERE hash = ?`, hash) == 0 {
			return joined, gone
		}
		joined.Key, err = createKey(tx, domain.NewKey{Name: acceptance.Name, Kind: domain.Person,
			Scopes: domain.Permissions{domain.ScopeReview}})
		if queue, deleted := queues.Find(tx, queueID); deleted == nil {
			joined.QueueID = &queue.ID
			if !queue.Admits(joined.Key.ID) {
				queue.Reviewers = append(queue.Reviewers, joined.Key.ID)
				queues.SaveSettings(tx, queue)
			}
		}
		return joined, err
	})
}
