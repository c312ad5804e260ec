package handlers

import (
	"divergent/internal/domain"
	"divergent/views/account"
	"divergent/views/layout"
)

// JoinPage says what an invitation offers. Opening it doesn't use it, since chat apps open links.
func (v *Visit) JoinPage() (err error) {
	page := account.JoinPage{Token: v.Param("token")}
	isSignedIn, err := v.identifyIfSignedIn()
	if err != nil {
		return err
	}
	page.Invitation, err = v.api.Invitation(v.ctx, page.Token)
	if isSignedIn && domain.HasCode(err, domain.NotFound) { // as after Back or a reload
		return v.renderStatus(domain.NotFound.Status(), account.AlreadyIn())
	}
	if err != nil {
		return v.explainLink("This invitation can’t be used", err)
	}
	page.Options, err = v.api.SignInOptions(v.ctx)
	if err != nil {
		return err
	}
	if isSignedIn {
		return v.render(account.JoinAsYourself(page))
	}
	return v.render(account.Join(page))
}

// Join accepts an invitation: as whoever is signed in or, if nobody is, as a new person.
func (v *Visit) Join() error {
	isSignedIn, err := v.identifyIfSignedIn()
	if err != nil {
		return err
	}
	if !isSignedIn {
		return v.joinAsNewPerson()
	}
	if v.form().Has("name") { // from a page that was opened before signing in
		return domain.Errorf(domain.Conflict, "you are now signed in as %s; reload this page", v.caller.Author.Name)
	}
	joined, err := v.api.Join(v.ctx, v.Param("token"))
	if err != nil {
		return err
	}
	v.caller.Project = joined.Project
	return v.goTo(startPath(joined.QueueID))
}

func (v *Visit) joinAsNewPerson() error {
	acceptance := domain.InviteAcceptance{
		Token: v.Param("token"), Name: v.text("name"), Password: v.password(), Device: v.device(),
	}
	joined, err := v.api.AcceptInvite(v.ctx, acceptance)
	if err != nil {
		return err
	}
	if joined.SignedIn != nil {
		return v.signInAndGo(*joined.SignedIn, startPath(joined.QueueID))
	}
	// The key can't be shown again, so nothing that fails from here on may hide it. They can sign in with it.
	if signedIn, err := v.signInWithKey(joined.Key.Secret); err == nil {
		_ = v.keepSession(signedIn)
	}
	return v.render(account.Joined(joined, startPath(joined.QueueID)))
}

// startPath is where someone who has just joined begins.
func startPath(queueID *string) string {
	if queueID == nil {
		return "/queues"
	}
	return layout.QueueURL(*queueID, "/review")
}
