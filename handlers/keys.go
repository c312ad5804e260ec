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

func (v *Visit) keyList() (settings.KeyList, error) {
	keys, err := v.api.Keys(v.ctx)
	if err != nil {
		return settings.KeyList{}, err
	}
	invites, err := v.api.Invites(v.ctx)
	return settings.KeyList{Keys: keys.Keys, Invites: invites.Invites}, err
}

// Keys lists people and keys.
func (v *Visit) Keys() error {
	list, err := v.keyList()
	if err != nil {
		return err
	}
	return v.render(settings.Keys(list, v.QueryParam("role")))
}

// showSecret shows a key's new secret. It can't be shown again, so nothing that fails afterwards may hide it.
func (v *Visit) showSecret(key domain.Key) error {
	list, _ := v.keyList()
	list.Fresh = &key
	return v.render(settings.KeyTable(list))
}

// CreateKey adds a reviewer, an evaluator, an app or a lead.
func (v *Visit) CreateKey() error {
	role, known := domain.RoleNamed(v.FormValue("role"))
	if !known {
		return domain.Invalid("role", "must be one of those listed")
	}
	key, err := v.api.CreateKey(v.ctx, domain.NewKey{Name: v.text("name"), Kind: role.Kind, Scopes: role.Scopes})
	if err != nil {
		return err
	}
	return v.showSecret(key)
}

// RotateKey gives a key a new secret. A lead who rotates their own stays signed in.
func (v *Visit) RotateKey() error {
	key, err := v.api.RotateKey(v.ctx, v.Param("key"))
	if err != nil {
		return err
	}
	if key.ID == v.caller.Author.ID {
		v.api = v.api.WithKey(key.Secret)
		if err := v.keepKey(key.Secret); err != nil {
			return err
		}
	}
	return v.showSecret(key)
}

// RevokeKey ends a key.
func (v *Visit) RevokeKey() error {
	_, err := v.api.RevokeKey(v.ctx, v.Param("key"))
	if err != nil {
		return err
	}
	return v.goTo("/settings/keys")
}

// CreateInvite makes a link that one new reviewer can join by.
func (v *Visit) CreateInvite() error {
	invite, err := v.api.CreateInvite(v.ctx, domain.NewInvite{QueueID: v.FormValue("queue")})
	if err != nil {
		return err
	}
	return v.render(settings.InviteLink(v.origin()+"/join/"+invite.Token, invite))
}

// DeleteInvite withdraws one.
func (v *Visit) DeleteInvite() error {
	_, err := v.api.DeleteInvite(v.ctx, v.Param("invite"))
	if err != nil {
		return err
	}
	return v.goTo("/settings/keys")
}
