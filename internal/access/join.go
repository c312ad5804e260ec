package access

import (
	"cmp"
	"context"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/store"
)

// invitation is an invitation that can be accepted now.
type invitation struct {
	domain.Invite
	inviter domain.Caller // in the project that it is to
	queue   *queues.Row   // nil if it has none, or that is closed
}

var errInviteGone = domain.Errorf(domain.NotFound,
	"this invitation has been used, withdrawn or has expired; ask your lead for a new link")

func findInvitation(tx *store.Tx, token string) (invitation, error) {
	rows := openInvites(tx, `hash = ?`, hashOf(token))
	if len(rows) == 0 {
		return invitation{}, errInviteGone
	}
	return invitationOf(tx, rows[0])
}

func invitationOf(tx *store.Tx, row inviteRow) (invitation, error) {
	inviter, _ := findCaller(tx, row.inviter, row.project)
	if !inviter.Can(domain.ToAdminister) {
		return invitation{}, errInviteGone
	}
	found := invitation{Invite: row.Invite, inviter: inviter}
	if row.QueueID == nil {
		return found, nil
	}
	found.queue, _ = queues.FindOpen(tx.As(inviter), *row.QueueID)
	if found.queue == nil && (domain.Caller{Scopes: row.Scopes}).IsAnnotator() {
		return found, domain.Errorf(domain.Conflict,
			"the queue that this invitation is for has been closed; ask %s whether there is another", inviter.Author.Name)
	}
	return found, nil
}

// checkEmail refuses someone whom the invitation is not for.
func (i invitation) checkEmail(email string) error {
	if i.Email != "" && email != "" && email != i.Email {
		return domain.Errorf(domain.Forbidden, "this invitation is for %s, and you are %s", i.Email, email)
	}
	return nil
}

// findInvitationTo continues a change in the project that a token invites to.
func findInvitationTo(tx *store.Tx, token string) (*store.Tx, invitation, error) {
	found, err := findInvitation(tx, token)
	if err != nil {
		return nil, found, err
	}
	return tx.Enter(found.inviter), found, nil
}

// Invitation describes an invitation to its holder, and doesn't use it up.
func (s Service) Invitation(ctx context.Context, token string) (domain.Invitation, error) {
	return store.Read(ctx, s.Store, anyone, func(tx *store.Tx) (domain.Invitation, error) {
		found, err := findInvitation(tx, token)
		if err != nil {
			return domain.Invitation{}, err
		}
		shown := domain.Invitation{
			Inviter: found.inviter.Author.Name, Project: found.inviter.Project, Scopes: found.Scopes, Email: found.Email,
		}
		if found.queue != nil {
			shown.Queue = &found.queue.Name
		}
		return shown, nil
	})
}

// AcceptInvite makes a new person. A refused name or password doesn't use the invitation up.
func (s Service) AcceptInvite(ctx context.Context, acceptance domain.InviteAcceptance) (domain.Joined, error) {
	// Anyone may call this, so a wrong token gets neither a hash worked out nor the write lock.
	shown, err := s.Invitation(ctx, acceptance.Token)
	if err != nil {
		return domain.Joined{}, err
	}
	if err := s.requireOwnSignIn(); err != nil {
		return domain.Joined{}, err
	}
	var chosen *hashedPassword
	if acceptance.Password != (domain.Password{}) {
		acceptance.Email = cmp.Or(shown.Email, acceptance.Email)
		chosen, err = hashPassword(ctx, acceptance.Password)
		if err != nil {
			return domain.Joined{}, err
		}
	}
	return change(ctx, s, anyone, func(tx *store.Tx) (domain.Joined, error) {
		tx, found, err := findInvitationTo(tx, acceptance.Token)
		if err != nil {
			return domain.Joined{}, err
		}
		key, err := createMember(tx, domain.NewKey{Name: acceptance.Name, Kind: domain.Person, Scopes: found.Scopes})
		if err != nil {
			return domain.Joined{}, err
		}
		deleteInvite(tx, found.ID)
		joined, err := found.admit(tx, key.ID)
		if err != nil {
			return joined, err
		}
		if chosen == nil {
			joined.Key.Secret = issueKey(tx, key.ID)
			return joined, nil
		}
		joined.Key.Email = chosen.email
		joined.SignedIn = new(startSession(tx, key.ID, domain.ByPassword, acceptance.Device))
		return joined, chosen.save(tx, key.ID)
	})
}

// Join accepts an invitation as the person that the caller already is.
func (s Service) Join(ctx context.Context, caller domain.Caller, token string) (domain.Joined, error) {
	if caller.Author.Kind != domain.Person {
		return domain.Joined{}, domain.Errorf(domain.Forbidden, "only a person can join; this key is a machine's")
	}
	return change(ctx, s, anyone, func(tx *store.Tx) (domain.Joined, error) {
		tx, found, err := findInvitationTo(tx, token)
		if err != nil {
			return domain.Joined{}, err
		}
		if err := found.checkEmail(accountOf(tx, caller.Author.ID).Email); err != nil {
			return domain.Joined{}, err
		}
		return found.admit(tx, caller.Author.ID)
	})
}

// admit gives an author what the invitation offers, in a transaction that is the inviter's. It never takes anything
// away. One that gives nothing new isn't used up, so a lead can try a link before sending it.
func (i invitation) admit(tx *store.Tx, id string) (joined domain.Joined, err error) {
	author, _ := findCaller(tx, id, tx.Project)
	if author.Org.ID != i.inviter.Org.ID {
		return joined, domain.Errorf(domain.Conflict, "this invitation is from another organisation; sign out to accept it")
	}
	if scopes := author.Scopes.Plus(i.Scopes); !slices.Equal(scopes, author.Scopes.Plus(nil)) {
		setRole(tx, id, scopes)
		deleteInvite(tx, i.ID)
		author.Scopes = scopes
	}
	if i.queue != nil {
		joined.QueueID = &i.queue.ID
		wasAdded, err := queues.AddReviewer(tx, i.queue.ID, author)
		if err != nil {
			return joined, err
		}
		if wasAdded {
			deleteInvite(tx, i.ID)
		}
	}
	joined.Project = i.inviter.Project
	joined.Key, err = findKey(tx, id, hasRoleHere)
	return joined, err
}
