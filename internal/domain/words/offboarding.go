package words

import (
	"strings"

	"divergent/internal/domain"
)

// WhatEnds lists what revoking an author ends, a phrase for each thing that they have.
func WhatEnds(ends domain.Offboarding) (phrases []string) {
	add := func(applies bool, phrase string) {
		if applies {
			phrases = append(phrases, phrase)
		}
	}
	var projects []string
	for _, project := range ends.Projects {
		projects = append(projects, project.Name)
	}
	add(len(projects) > 0, "access to "+strings.Join(projects, ", "))
	add(ends.Key, "the key")
	add(ends.Password, "the password")
	add(ends.Provider, "signing in through the provider")
	add(ends.SignIns > 0, Count(ends.SignIns, "browser session"))
	add(ends.Invitations > 0, Count(ends.Invitations, "open invitation"))
	for _, login := range ends.Logins {
		phrases = append(phrases, "the div login key “"+login.Name+"”")
	}
	add(ends.Leases > 0, "the hold on "+Count(ends.Leases, "queue item"))
	add(len(phrases) == 0, "the account")
	return phrases
}
