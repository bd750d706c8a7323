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
	// places lists, by a team's key or by a name under lead or observers, where in Org.Teams to look.
	places map[string][]int
}

func newDirectory(org work.Org) directory {
	d := directory{map[store.Key]work.Team{}, map[string][]int{}}
	for _, team := range slices.Concat(org.Teams, org.Former) {
		d.byKey[team.Key()] = team
	}
	for i, team := range org.Teams {
		d.places[string(team.Key())] = []int{i}
		for _, name := range slices.Concat(team.Lead, team.Observers) {
			name = strings.ToLower(name)
			d.places[name] = append(d.places[name], i)
		}
	}
	return d
}

// applyConfig is Org.Member among only the teams that could concern the person.
func (e *Engine) applyConfig(p work.Person) work.Member {
	var places []int
	for _, id := range p.Channels {
		places = append(places, e.teams.places[string(work.TeamKey(id))]...)
	}
	for _, name := range append([]string{string(p.ID), p.Email}, e.Org.People[p.ID].Emails...) {
		places = append(places, e.teams.places[strings.ToLower(name)]...)
	}
	slices.Sort(places)
	org := e.Org
	org.Teams = nil
	for _, i := range slices.Compact(places) {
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
func (e *Engine) Configured(key store.Key) bool { return e.teams.places[string(key)] != nil }

// TeamNames lists an audience for people.
func (r *View) TeamNames(audience work.Audience) string {
	if len(audience) == 0 {
		return r.T("audience.nobody")
	}
	names := make([]string, len(audience))
	for i, id := range audience {
		team, _ := r.TeamOf(work.TeamKey(id))
		names[i] = cmp.Or(team.Name, id)
	}
	slices.Sort(names)
	return strings.Join(names, r.T("list.comma"))
}
