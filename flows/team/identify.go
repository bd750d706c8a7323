package team

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

// known holds each team's name and channel as of the last start, by id.
var known = store.Declare[knownTeam]("teams", store.Policy{Owner: store.Installation, Keep: store.Forever, Erase: store.Impersonal})

type knownTeam struct {
	ID      string         `json:"id"`
	Name    string         `json:"name"`
	Channel work.ChannelID `json:"channel,omitempty"` // empty if a format 1 store had no post to tell it
	// Retired says that the configuration no longer lists it.
	Retired bool `json:"retired,omitempty"`
}

// ErrAmbiguous means that the configuration has changed so that a team could be either of two.
var ErrAmbiguous = errors.New("it is unclear which stored reports belong to a team")

// Identify returns config with the stored id of each team filled in, also where a source names a team.
// It writes nothing. If a team could be either of two, the error says how to settle it.
func Identify(r store.Reader, config engine.Config) (engine.Config, error) {
	stored := knownTeams(r)
	ids, err := match(config.Org.Teams, stored)
	if err != nil {
		return config, err
	}
	byName := map[string]string{}
	config.Org.Teams, config.Org.Former = slices.Clone(config.Org.Teams), nil
	for i, team := range config.Org.Teams {
		config.Org.Teams[i].ID, byName[team.Name] = ids[i], ids[i]
	}
	for _, k := range stored {
		if !slices.Contains(ids, k.ID) {
			config.Org.Former = append(config.Org.Former, work.Team{ID: k.ID, Name: k.Name, Channel: k.Channel})
		}
	}
	config.Sources = slices.Clone(config.Sources)
	for i, listing := range config.Sources {
		config.Sources[i].Teams = nil
		for _, name := range listing.Teams {
			config.Sources[i].Teams = config.Sources[i].Teams.With(work.Audience{cmp.Or(byName[name], name)})
		}
	}
	return config, nil
}

// knownTeams lists the stored teams, the retired ones last.
func knownTeams(r store.Reader) []knownTeam {
	var active, retired []knownTeam
	for _, k := range known.Scan(r, engine.AdminsKey, store.Range{}) {
		if k.Retired {
			retired = append(retired, k)
		} else {
			active = append(active, k)
		}
	}
	return append(active, retired...)
}

// unchanged reports whether a team has the name and the channel that were stored.
func unchanged(t work.Team, k knownTeam) bool {
	return strings.EqualFold(t.Name, k.Name) && (k.Channel == "" || t.Channel == k.Channel)
}

// match recognises each team by both its channel and its name, or else by its channel, or else by its name.
func match(teams []work.Team, stored []knownTeam) ([]string, error) {
	ids, free := make([]string, len(teams)), slices.Clone(stored)
	sameName := func(t work.Team, k knownTeam) bool { return strings.EqualFold(t.Name, k.Name) }
	sameChannel := func(t work.Team, k knownTeam) bool { return t.Channel == k.Channel }
	claim := func(same func(work.Team, knownTeam) bool) map[int]knownTeam {
		claimed := map[int]knownTeam{}
		for i, team := range teams {
			if ids[i] != "" {
				continue
			}
			if at := slices.IndexFunc(free, func(k knownTeam) bool { return same(team, k) }); at >= 0 {
				ids[i], claimed[i] = free[at].ID, free[at]
				free = slices.Delete(free, at, at+1)
			}
		}
		return claimed
	}
	claim(unchanged)
	renamed := claim(sameChannel)
	for _, i := range slices.Sorted(maps.Keys(renamed)) {
		// Its name is another team's, which has vanished or has swapped with it.
		rivals := slices.Clone(free)
		for j, other := range renamed {
			if sameName(teams[j], renamed[i]) {
				rivals = append(rivals, other)
			}
		}
		if at := slices.IndexFunc(rivals, func(k knownTeam) bool { return sameName(teams[i], k) }); at >= 0 {
			return nil, ambiguous(teams[i], renamed[i], rivals[at])
		}
		// Its old name is in a new channel, so the stored team may have moved there instead.
		for j, other := range teams {
			if ids[j] == "" && sameName(other, renamed[i]) {
				return nil, ambiguous(teams[i], renamed[i])
			}
		}
	}
	moved := claim(sameName)
	for i, team := range teams {
		if moved[i].Retired {
			return nil, ambiguous(team, moved[i])
		}
		if ids[i] == "" {
			ids[i] = unusedID(team.Name, stored, ids)
		}
	}
	return ids, nil
}

// unusedID makes a new team's id from its name, so that operators can recognise its jobs.
func unusedID(name string, stored []knownTeam, taken []string) string {
	id := name
	for n := 2; slices.Contains(taken, id) || slices.ContainsFunc(stored, func(k knownTeam) bool { return k.ID == id }); n++ {
		id = name + "-" + strconv.Itoa(n)
	}
	return id
}

func ambiguous(team work.Team, candidates ...knownTeam) error {
	var choices strings.Builder
	for _, k := range candidates {
		fmt.Fprintf(&choices, "\n  daybook link-team %q --to %q    if it is the team that was called %s, in %s", team.Name, k.ID, k.Name, k.Channel)
	}
	return fmt.Errorf("%w: %s, in %s. Settle it with one of these:%s\n  daybook link-team %q --new    if it is a new team",
		ErrAmbiguous, team.Name, team.Channel, choices.String(), team.Name)
}

// Holder names the configured team that has a stored id. It is empty if none has, or if that is unclear.
func Holder(r store.Reader, teams []work.Team, id string) string {
	k, found := known.Get(r, engine.AdminsKey, id)
	ids, unclear := match(teams, knownTeams(r))
	for i, team := range teams {
		if unclear == nil && ids[i] == id || unclear != nil && found && !k.Retired && unchanged(team, k) {
			return team.Name
		}
	}
	return ""
}

// Link records that a configured team is the stored team with that id. An empty id makes it a new team.
func Link(tx store.Tx, team work.Team, id string) error {
	stored := knownTeams(tx)
	if id == "" {
		id = unusedID(team.Name, stored, nil)
	} else if !known.Has(tx, engine.AdminsKey, id) {
		var ids []string
		for _, k := range stored {
			ids = append(ids, k.ID)
		}
		return fmt.Errorf("no team has the id %q; the store knows %s", id, strings.Join(ids, ", "))
	}
	for _, k := range stored {
		if unchanged(team, k) {
			k.Retired = true // an earlier link, which this one replaces
			known.Put(tx, k.ID, k)
		}
	}
	known.Put(tx, id, knownTeam{ID: id, Name: team.Name, Channel: team.Channel})
	return nil
}

// saveTeams stores the teams as they are now configured.
func saveTeams(s *bot.Step, org work.Org) {
	for i, team := range slices.Concat(org.Teams, org.Former) {
		known.Put(s, team.ID, knownTeam{ID: team.ID, Name: team.Name, Channel: team.Channel, Retired: i >= len(org.Teams)})
	}
}
