package handlers

import (
	"divergent/internal/domain"
	"divergent/views/settings"
)

// InviteDialog asks what an invitation should give.
func (v *Visit) InviteDialog() error {
	if err := v.caller.Scopes.Require(domain.ToAdminister); err != nil {
		return err
	}
	return v.render(settings.InviteForm(v.QueryParam("queue")))
}

// CreateInvite makes a link that one person can join by.
func (v *Visit) CreateInvite() error {
	role, _ := domain.RoleNamed(v.FormValue("role")) // with none, the API chooses the usual one
	request := domain.NewInvite{QueueID: v.FormValue("queue"), Scopes: role.Scopes, Email: v.text("email")}
	invite, err := v.api.CreateInvite(v.ctx, request)
	if err != nil {
		return err
	}
	return v.render(settings.InviteLink(v.origin()+domain.InvitePath(invite.Token), invite))
}

// DeleteInvite withdraws one.
func (v *Visit) DeleteInvite() error {
	if _, err := v.api.DeleteInvite(v.ctx, v.Param("invite")); err != nil {
		return err
	}
	return v.goTo(peoplePath)
}
