package handlers

import (
	"net/http"

	"divergent/internal/domain"
	"divergent/views/settings"
)

// Settings opens on the first page that the visitor can use.
func (v *Visit) Settings() error {
	if v.caller.Can(domain.ToAdminister) {
		return v.Redirect(http.StatusSeeOther, "/settings/keys")
	}
	return v.Redirect(http.StatusSeeOther, "/settings/criteria")
}

func (v *Visit) keyList(calls *first) settings.KeyList {
	return settings.KeyList{Keys: take(v.api.Keys(v.ctx))(calls).Keys, Invites: take(v.api.Invites(v.ctx))(calls).Invites}
}

// Keys lists people and keys.
func (v *Visit) Keys() error {
	var calls first
	return v.show(&calls, settings.Keys(v.keyList(&calls), v.QueryParam("role")))
}

// showSecret shows a key's new secret. It can't be shown again, so nothing that fails afterwards may hide it.
func (v *Visit) showSecret(key domain.Key, err error) error {
	if err != nil {
		return err
	}
	list := v.keyList(&first{})
	list.Fresh = &key
	return v.render(settings.KeyTable(list))
}

// CreateKey adds a reviewer, an evaluator, an app or a lead.
func (v *Visit) CreateKey() error {
	role, known := domain.RoleNamed(v.FormValue("role"))
	if !known {
		return domain.Invalid("role", "must be one of those listed")
	}
	return v.showSecret(v.api.CreateKey(v.ctx, domain.NewKey{Name: v.text("name"), Kind: role.Kind, Scopes: role.Scopes}))
}

// RotateKey gives a key a new secret. A lead who rotates their own stays signed in.
func (v *Visit) RotateKey() error {
	key, err := v.api.RotateKey(v.ctx, v.Param("key"))
	if err == nil && key.ID == v.caller.Author.ID {
		v.api, err = v.api.WithKey(key.Secret), v.keepKey(key.Secret)
	}
	return v.showSecret(key, err)
}

// RevokeKey ends a key.
func (v *Visit) RevokeKey() error {
	_, err := v.api.RevokeKey(v.ctx, v.Param("key"))
	return v.goTo("/settings/keys", err)
}

// CreateInvite makes a link that one new reviewer can join by.
func (v *Visit) CreateInvite() error {
	invite, err := v.api.CreateInvite(v.ctx, domain.NewInvite{QueueID: v.FormValue("queue")})
	return v.show(&first{err}, settings.InviteLink(v.origin()+"/join/"+invite.Token, invite))
}

// DeleteInvite withdraws one.
func (v *Visit) DeleteInvite() error {
	_, err := v.api.DeleteInvite(v.ctx, v.Param("invite"))
	return v.goTo("/settings/keys", err)
}
