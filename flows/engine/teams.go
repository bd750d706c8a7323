package engine

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/store"
)

// directory finds teams without going through them all.
type directory struct {
	byKey map[store.Key]work.Team
	// indexes maps a team's key, or the name of a lead or observer, to positions in Org.Teams.
	indexes map[string][]int
}

func newDirectory(org work.Org) directory {
	d := directory{map[store.Key]work.Team{}, map[string][]int{}}
	for _, team := range slices.Concat(org.Teams, org.Former) {
		d.byKey[team.Key()] = team
	}
	for i, team := range org.Teams {
		d.indexes[string(team.Key())] = []int{i}
		for _, name := range slices.Concat(team.Lead, team.Observers) {
			name = strings.ToLower(name)
			d.indexes[name] = append(d.indexes[name], i)
		}
	}
	return d
}

// applyConfig is a faster Org.Member, which considers only the teams that could concern the person.
func (e *Engine) applyConfig(p work.Person) work.Member {
	var indexes []int
	for _, id := range p.Channels {
		indexes = append(indexes, e.teams.indexes[string(work.TeamKey(id))]...)
	}
	for _, name := range append([]string{string(p.ID), p.Email}, e.Org.People[p.ID].Emails...) {
		indexes = append(indexes, e.teams.indexes[strings.ToLower(name)]...)
	}
	slices.Sort(indexes)
	org := e.Org
	org.Teams = nil
	for _, i := range slices.Compact(indexes) {
		org.Teams = append(org.Teams, e.Org.Teams[i])
	}
	return org.Member(p)
}

// TeamOf finds a team by its key, even one that is no longer configured.
func (e *Engine) TeamOf(key store.Key) (work.Team, bool) {
	team, found := e.teams.byKey[key]
	return team, found
}

// Configured reports whether the configuration lists the team with that key.
func (e *Engine) Configured(key store.Key) bool { return e.teams.indexes[string(key)] != nil }

// TeamNames lists the names of an audience's teams.
func (v *View) TeamNames(audience work.Audience) string {
	if len(audience) == 0 {
		return v.T("audience.nobody")
	}
	names := make([]string, len(audience))
	for i, id := range audience {
		team, _ := v.TeamOf(work.TeamKey(id))
		names[i] = cmp.Or(team.Name, id)
	}
	slices.Sort(names)
	return strings.Join(names, v.T("list.comma"))
}
