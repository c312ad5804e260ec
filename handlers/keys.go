package handlers

import (
	"net/http"
	"slices"

	"divergent/internal/domain"
	"divergent/views/settings"
)

const peoplePath = "/settings/keys"

// Settings opens on the first page that the visitor can use.
func (v *Visit) Settings() error {
	if v.caller.Can(domain.ToAdminister) {
		return v.Redirect(http.StatusSeeOther, peoplePath)
	}
	return v.Redirect(http.StatusSeeOther, "/settings/criteria")
}

func (v *Visit) keyList() (settings.KeyList, error) {
	members, err := v.api.Keys(v.ctx)
	if err != nil {
		return settings.KeyList{}, err
	}
	candidates, err := v.api.Candidates(v.ctx)
	if err != nil {
		return settings.KeyList{}, err
	}
	invites, err := v.api.Invites(v.ctx)
	return settings.KeyList{Keys: members.Keys, Candidates: candidates.Keys, Invites: invites.Invites}, err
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

var errNoRole = domain.Invalid("role", "must be one of those listed")

// CreateKey adds a person or a program, with a key.
func (v *Visit) CreateKey() error {
	role, known := domain.RoleNamed(v.FormValue("role"))
	if !known {
		return errNoRole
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
	return v.showSecret(key)
}

// RoleDialog asks what role someone should have.
func (v *Visit) RoleDialog() error {
	list, err := v.keyList()
	if err != nil {
		return err
	}
	for _, key := range slices.Concat(list.Keys, list.Candidates) {
		if key.ID == v.Param("key") {
			return v.render(settings.RoleForm(key))
		}
	}
	return domain.Errorf(domain.NotFound, "they have left this project; reload the page")
}

// SetRole gives someone a role, or takes them out of this project.
func (v *Visit) SetRole() (err error) {
	id := v.Param("key")
	chosen := v.FormValue("role")
	preset, isPreset := domain.RoleNamed(chosen)
	switch {
	case chosen == settings.NoRole:
		_, err = v.api.RemoveRole(v.ctx, id)
	case isPreset || chosen == domain.OwnerRole:
		_, err = v.api.SetRole(v.ctx, id, domain.RoleChange{Scopes: preset.Scopes, Owner: !isPreset})
	default:
		err = errNoRole
	}
	if err != nil {
		return err
	}
	if id != v.caller.Author.ID {
		return v.goTo(peoplePath)
	}
	v.caller.Project = domain.Project{} // which they may have just left
	return v.goTo("/")
}

// CreateLink makes a link with which someone can choose a new password.
func (v *Visit) CreateLink() error {
	link, err := v.api.CreateLink(v.ctx, v.Param("key"))
	if err != nil {
		return err
	}
	return v.render(settings.ResetLink(v.origin()+domain.LinkPath(link.Token), link))
}

// RevokeDialog lists what goes with someone.
func (v *Visit) RevokeDialog() error {
	ends, err := v.api.Offboarding(v.ctx, v.Param("key"))
	if err != nil {
		return err
	}
	return v.render(settings.RevokeForm(ends))
}

// RevokeKey ends an author everywhere.
func (v *Visit) RevokeKey() error {
	if _, err := v.api.RevokeKey(v.ctx, v.Param("key")); err != nil {
		return err
	}
	if v.Param("key") == v.caller.Author.ID {
		return v.SignOut()
	}
	return v.goTo(peoplePath)
}
