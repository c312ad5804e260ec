package handlers

import (
	"divergent/internal/domain"
	"divergent/session"
	"divergent/views/account"
	"divergent/views/layout"
	"divergent/web/address"
)

// maxTripPath is the longest address to return to that fits in the trip's cookie, beside the rest.
const maxTripPath = 1000

func (v *Visit) providerStart() domain.ProviderStart {
	return domain.ProviderStart{RedirectURI: v.origin() + domain.ProviderPath}
}

// StartProvider sends the visitor to sign in with the provider.
func (v *Visit) StartProvider() error {
	trip := session.Trip{Next: localPath(v.FormValue("next")), Invite: v.secret("invite"), Link: v.secret("link")}
	if len(trip.Next) > maxTripPath {
		trip.Next = "/"
	}
	return v.startTrip(trip)
}

// ConnectProvider sends a signed-in person to the provider, to sign in that way from now on.
func (v *Visit) ConnectProvider() error {
	return v.startTrip(session.Trip{Next: v.base().InProject("/account"), Connect: v.caller.Author.ID})
}

func (v *Visit) startTrip(trip session.Trip) error {
	started, err := v.api.StartProvider(v.ctx, v.providerStart())
	if err != nil {
		return err
	}
	trip.Secret = started.Secret
	if err := v.site.Sessions.StartTrip(v.Response(), v.Request(), trip, v.isSecure()); err != nil {
		return err
	}
	return v.goTo(started.URL)
}

// BackFromProvider finishes what the visitor went to the provider for.
func (v *Visit) BackFromProvider() error {
	trip, err := v.site.Sessions.EndTrip(v.Response(), v.Request(), v.isSecure())
	if err != nil {
		return err
	}
	back := domain.ProviderReturn{
		ProviderStart: v.providerStart(), Secret: trip.Secret, State: v.QueryParam("state"), Code: v.QueryParam("code"),
	}
	switch {
	case back.Code == "": // what the provider says of it isn't shown, since anyone can write this address
		err = domain.Errorf(domain.Forbidden, "the sign-in was cancelled, or your provider refused it")
	case trip.Connect != "":
		err = v.finishConnecting(trip, back)
	default:
		err = v.finishSigningIn(trip, back)
	}
	if err == nil {
		return nil
	}
	problem := v.explain(err)
	return v.renderStatus(problem.Code.Status(), account.ProviderFailed(problem, retryPath(trip)))
}

// retryPath is the page that a trip started from.
func retryPath(trip session.Trip) string {
	switch {
	case trip.Connect != "":
		return trip.Next
	case trip.Invite != "":
		return domain.InvitePath(trip.Invite)
	case trip.Link != "":
		return domain.LinkPath(trip.Link)
	default:
		return layout.URL("/signin", nil, "next", trip.Next)
	}
}

func (v *Visit) finishConnecting(trip session.Trip, back domain.ProviderReturn) error {
	if err := v.identify(); err != nil {
		return err
	}
	if v.caller.Author.ID != trip.Connect {
		return domain.Errorf(domain.Conflict, "someone else has signed in here since this began")
	}
	if _, err := v.api.ConnectProvider(v.ctx, back); err != nil {
		return err
	}
	return v.goTo(trip.Next)
}

func (v *Visit) finishSigningIn(trip session.Trip, back domain.ProviderReturn) error {
	request := domain.ProviderSignIn{ProviderReturn: back, Device: v.device(), Invite: trip.Invite, Link: trip.Link}
	result, err := v.api.SignInWithProvider(v.ctx, request)
	if err != nil {
		return err
	}
	if result.Project != "" && trip.Next == localPath("") {
		trip.Next = address.In(result.Project, startPath(result.QueueID))
	}
	return v.signInAndGo(result.SignedIn, trip.Next)
}
