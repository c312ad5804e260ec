package access

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/store"
)

// inviteRow is a row of invites.
type inviteRow struct {
	domain.Invite
	project int64
	inviter string
}

// openInvites lists the invitations that pass a condition, and can still be used.
func openInvites(tx *store.Tx, condition string, value any) []inviteRow {
	scan := func(row db.Row) (invite inviteRow, err error) {
		var queue, scopes string
		var expires int64
		err = row.Scan(&invite.project, &invite.ID, &invite.inviter, &queue, &scopes, &invite.Email, &expires)
		invite.QueueID = domain.Optional(queue)
		invite.Scopes = domain.SplitScopes(scopes)
		invite.ExpiresAt = store.TimeOf(expires)
		return invite, err
	}
	return db.All(tx, scan, `SELECT project, id, inviter, queue, scopes, email, expires_at FROM invites
		WHERE `+condition+` AND expires_at > ? ORDER BY id`, value, tx.Now)
}

// CreateInvite makes a token that lets one person into the project.
func (s Service) CreateInvite(
	ctx context.Context,
	caller domain.Caller,
	request domain.NewInvite,
) (domain.Invite, error) {
	request, err := request.Clean()
	if err != nil {
		return domain.Invite{}, err
	}
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Invite, error) {
		if request.QueueID != "" {
			if _, err := queues.FindOpen(tx, request.QueueID); err != nil {
				return domain.Invite{}, err
			}
		}
		token, hash := newSecret("invite_")
		expires := tx.Now + domain.InviteLifetime.Microseconds()
		invite := domain.Invite{
			ID:        domain.NewID("invite"),
			Token:     token,
			QueueID:   domain.Optional(request.QueueID),
			Scopes:    request.Scopes,
			Email:     request.Email,
			ExpiresAt: store.TimeOf(expires),
		}
		tx.Exec(`DELETE FROM invites WHERE project = ? AND expires_at <= ?`, tx.Project, tx.Now)
		tx.Exec(`INSERT INTO invites (project, id, hash, inviter, queue, scopes, email, expires_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			tx.Project, invite.ID, hash, caller.Author.ID, request.QueueID, invite.Scopes.Join(","), invite.Email, expires)
		return invite, nil
	})
}

// Invites lists the invitations that can still be used.
func (s Service) Invites(ctx context.Context, caller domain.Caller) (domain.Invites, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.Invites, _ error) {
		for _, row := range openInvites(tx, `project = ?`, tx.Project) {
			result.Invites = append(result.Invites, row.Invite)
		}
		return result, nil
	})
}

// DeleteInvite withdraws an invitation.
func (s Service) DeleteInvite(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Deleted, error) {
		if !deleteInvite(tx, id) {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "there is no invitation with this id")
		}
		return domain.Deleted{Deleted: id}, nil
	})
}

func deleteInvite(tx *store.Tx, id string) (found bool) {
	return tx.Affected(`DELETE FROM invites WHERE project = ? AND id = ?`, tx.Project, domain.Label(id)) > 0
}
