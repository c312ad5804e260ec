package access

import (
	"context"
	"slices"
	"strings"

	"divergent/internal/access/openid"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

var errNoProvider = domain.Errorf(domain.NotFound, "this server has no sign-in provider; start it with --oidc-issuer")

// StartProvider begins a sign-in through OpenID Connect.
func (s Service) StartProvider(ctx context.Context, start domain.ProviderStart) (domain.ProviderTrip, error) {
	if s.Company.Provider == nil {
		return domain.ProviderTrip{}, errNoProvider
	}
	return s.Company.Provider.Start(ctx, start)
}

func (s Service) identify(ctx context.Context, back domain.ProviderReturn) (openid.Identity, error) {
	if s.Company.Provider == nil {
		return openid.Identity{}, errNoProvider
	}
	return s.Company.Provider.Finish(ctx, back)
}

// SignInWithProvider starts a browser session for whoever the provider vouches for, and accepts their invitations.
func (s Service) SignInWithProvider(
	ctx context.Context,
	request domain.ProviderSignIn,
) (domain.ProviderSignedIn, error) {
	identity, err := s.identify(ctx, request.ProviderReturn)
	if err != nil {
		return domain.ProviderSignedIn{}, err
	}
	return change(ctx, s, anyone, func(tx *store.Tx) (result domain.ProviderSignedIn, _ error) {
		invitations, err := invitationsFor(tx, identity, request.Invite)
		if err != nil {
			return result, err
		}
		author, err := s.authorFor(tx, identity, request.Link, invitations)
		if err != nil {
			return result, err
		}
		for _, each := range invitations {
			isFromAnotherOrg := each.inviter.Org.ID != author.Org.ID
			if isFromAnotherOrg && request.Invite == "" {
				continue
			}
			joined, err := each.admit(tx.Enter(each.inviter), author.Author.ID)
			if err != nil {
				return result, err
			}
			result.Project, result.QueueID = joined.Project.Slug, joined.QueueID
		}
		result.SignedIn = startSession(tx, author.Author.ID, domain.ByProvider, request.Device)
		return result, nil
	})
}

// invitationsFor is the invitation that someone came with or, with none, all those that name their email.
func invitationsFor(tx *store.Tx, identity openid.Identity, token string) (invitations []invitation, _ error) {
	if token != "" {
		found, err := findInvitation(tx, token)
		if err != nil {
			return nil, err
		}
		return []invitation{found}, found.checkEmail(identity.Email)
	}
	for _, row := range openInvites(tx, `email = ?`, identity.Email) {
		if found, err := invitationOf(tx, row); err == nil {
			invitations = append(invitations, found)
		}
	}
	return invitations, nil
}

// authorFor finds who an identity is: the author of a link, someone who has signed in before, or a newcomer.
func (s Service) authorFor(
	tx *store.Tx,
	who openid.Identity,
	link string,
	invited []invitation,
) (domain.Caller, error) {
	id := authorWith(tx, who)
	var err error
	switch {
	case link != "":
		id, err = useLink(tx, link)
	case id == "":
		id, err = s.addNewcomer(tx, who, invited)
	}
	if err != nil {
		return anyone, err
	}
	author, _ := findCaller(tx, id, 0)
	return author, connect(tx, id, who)
}

// addNewcomer makes an author with no role. It never goes by email to an existing one: anyone can type any
// address beside their password, and would then share an author with its real owner.
func (s Service) addNewcomer(tx *store.Tx, identity openid.Identity, invitations []invitation) (id string, err error) {
	emailDomain := identity.Email[strings.LastIndex(identity.Email, "@")+1:]
	switch {
	case len(invitations) > 0:
		tx = tx.As(invitations[0].inviter)
	case slices.Contains(s.Company.Domains, emailDomain):
		tx, err = enterOrg(tx, s.Company.Org)
	default:
		err = domain.Errorf(domain.Forbidden, "%s hasn't been invited; ask a lead for an invitation", identity.Email)
	}
	if err != nil {
		return "", err
	}
	author := insertAuthor(tx, tx.Caller.Org.ID, nameOf(identity), domain.Person)
	if isEmailTaken(tx, identity.Email, author.ID) {
		return "", domain.Errorf(domain.Conflict, "%s already has an account here; sign in to it as before and connect "+
			"%s under Account, or ask a lead for a reset link", identity.Email, s.Company.Name)
	}
	return author.ID, nil
}

func nameOf(identity openid.Identity) string {
	name, err := domain.CleanName("name", identity.Name)
	if err != nil || strings.EqualFold(name, domain.Me) {
		return domain.Clip(identity.Email, domain.MaxNameLength)
	}
	return name
}

func identityKey(identity openid.Identity) string {
	return identity.Issuer + "\n" + identity.Subject
}

func authorWith(tx *store.Tx, identity openid.Identity) (id string) {
	tx.Get(`SELECT id FROM authors WHERE identity = ?`, db.Args(identityKey(identity)), &id)
	return id
}

// connect makes an identity an author's. Their email follows the provider's, unless a password goes with it.
func connect(tx *store.Tx, author string, identity openid.Identity) error {
	if holder := authorWith(tx, identity); holder != "" && holder != author {
		// Someone who tried the provider before connecting it has left an author that never had a role.
		if tx.Exists(`SELECT 1 FROM roles WHERE author = ?`, holder) {
			return domain.Errorf(domain.Conflict, "%s already signs in as someone else here", identity.Email)
		}
		endCredentials(tx, holder)
		tx.Exec(`DELETE FROM authors WHERE id = ?`, holder)
	}
	tx.Exec(`UPDATE authors SET identity = ? WHERE id = ? AND NOT revoked`, identityKey(identity), author)
	if !isEmailTaken(tx, identity.Email, author) {
		tx.Exec(`UPDATE authors SET email = ? WHERE id = ? AND password = '' AND NOT revoked`, identity.Email, author)
	}
	return nil
}

// ConnectProvider lets the caller sign in through the provider from now on, as the author that they are.
func (s Service) ConnectProvider(
	ctx context.Context,
	caller domain.Caller,
	back domain.ProviderReturn,
) (domain.Account, error) {
	if caller.Author.Kind != domain.Person {
		return domain.Account{}, domain.Errorf(domain.Forbidden, "only a person signs in; this key is a machine's")
	}
	identity, err := s.identify(ctx, back)
	if err != nil {
		return domain.Account{}, err
	}
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Account, error) {
		err := connect(tx, caller.Author.ID, identity)
		return accountOf(tx, caller.Author.ID), err
	})
}
