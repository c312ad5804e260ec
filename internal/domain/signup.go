package domain

import "time"

// How long a `div login` code and an invitation can be used.
const (
	LoginLifetime  = 10 * time.Minute
	InviteLifetime = 7 * 24 * time.Hour
)

// LoginRequest starts `div login`.
type LoginRequest struct {
	Computer   string `json:"computer" doc:"The computer's name, for the approver to see; up to 100 characters."`
	ComputerID string `json:"computer_id" required:"false" doc:"Tells apart computers with the same name; up to 100 characters."`
}

// Clean checks the request.
func (r LoginRequest) Clean() (_ LoginRequest, err error) {
	r.Computer, err = CleanName("computer", r.Computer)
	if err != nil {
		return r, err
	}
	return r, checkText("computer_id", r.ComputerID, MaxNameLength)
}

// Login is a `div login` that waits for approval.
type Login struct {
	Code      string    `json:"code" doc:"What the person approves in the dashboard."`
	Computer  string    `json:"computer"`
	ExpiresAt time.Time `json:"expires_at"`
	Token     string    `json:"token,omitzero" doc:"What the CLI collects its key with. Given once, at the start."`
	URL       string    `json:"url,omitzero" doc:"Where to approve it, if the server knows its public address."`
}

// Token carries the secret of a login, an invitation or a link.
type Token struct {
	Token string `json:"token"`
}

// LoginResult holds the key once the login has been approved.
type LoginResult struct {
	Key *Key `json:"key"`
}

// NewInvite asks for a link that lets one person into the project.
type NewInvite struct {
	QueueID string      `json:"queue_id" required:"false" doc:"A queue that they join."`
	Scopes  Permissions `json:"scopes,omitzero" required:"false" doc:"Their role: by default queues with a queue, and review without."`
	Email   string      `json:"email,omitzero" required:"false" doc:"Who it is for. They can then also just sign in through the provider."`
}

// Clean checks the request, and fills in the default role.
func (i NewInvite) Clean() (_ NewInvite, err error) {
	if len(i.Scopes) == 0 && i.QueueID != "" {
		i.Scopes = Permissions{ScopeQueues}
	} else if len(i.Scopes) == 0 {
		i.Scopes = Permissions{ScopeReview}
	}
	i.Scopes, err = i.Scopes.Clean()
	if err != nil || i.Email == "" {
		return i, err
	}
	i.Email, err = CleanEmail(i.Email)
	return i, err
}

// Invite is an invitation. Its token is given once, when it is made.
type Invite struct {
	ID        string      `json:"id"`
	Token     string      `json:"token,omitzero"`
	QueueID   *string     `json:"queue_id"`
	Scopes    Permissions `json:"scopes"`
	Email     string      `json:"email,omitzero"`
	ExpiresAt time.Time   `json:"expires_at"`
}

// InvitePath is the dashboard's page for an invitation.
func InvitePath(token string) string { return "/join/" + token }

// Invites lists the invitations that can still be used.
type Invites struct {
	Invites []Invite `json:"invites"`
}

// Invitation is what the holder of an invitation is told of it.
type Invitation struct {
	Inviter string      `json:"inviter"`
	Project Project     `json:"project"`
	Queue   *string     `json:"queue" doc:"The queue's name."`
	Scopes  Permissions `json:"scopes"`
	Email   string      `json:"email,omitzero"`
}

// InviteAcceptance trades an invitation for a new author. With a password they are signed in; without, they get a key.
type InviteAcceptance struct {
	Token string `json:"token"`
	Name  string `json:"name" doc:"The new person's name."`
	Password
	Device
}

// Joined is what an accepted invitation gives.
type Joined struct {
	Key      Key       `json:"key"`
	Project  Project   `json:"project"`
	QueueID  *string   `json:"queue_id"`
	SignedIn *SignedIn `json:"signed_in,omitzero"`
}

// SampleNames starts the sample data's score names, so that its criteria neither constrain real scores nor pool with them.
const SampleNames = "sample."

// SampleStatus says how much generated sample data an org holds.
type SampleStatus struct {
	Traces int `json:"traces"`
}

// LoginPath is the dashboard's page for approving a login.
func LoginPath(code string) string { return "/cli?code=" + code }
