package work

import (
	"slices"
	"strings"

	"daybook/bot/workday"
	"daybook/store"
)

// Org is the installation as its operator configured it. It never changes while running.
type Org struct {
	Defaults Settings
	Teams    []Team
	// Former are the teams that the store knows and the configuration no longer lists.
	Former []Team
	Admins Names
	// People holds the names, addresses and accounts that the operator adds to profiles.
	People map[PersonID]Identity
	// Solo is the terminal's one-person installation: no teams, and nothing scheduled.
	Solo bool
}

// Team is the members of a channel.
type Team struct {
	// ID is what stored rows call the team. It stays when the name or the channel changes.
	ID       string
	Name     string
	Channel  ChannelID
	Settings Settings
	Layout   Layout
	// Lead hears of old blockers. Observers may read and are never prompted or
	// listed. If Pilot is set, only its people get scheduled messages.
	Lead, Observers, Pilot Names
	// MorningDigest is when the team sees yesterday's work and today's plans.
	MorningDigest workday.Schedule
	// Chat lists the channels whose messages may be evidence.
	Chat []ChannelID
}

// teamPrefix starts the key of a team's rows.
const teamPrefix = "team:"

// TeamKey is the key of the team with that id.
func TeamKey(id string) store.Key { return store.Key(teamPrefix + id) }

// IsTeam reports whether a key is a team's.
func IsTeam(key store.Key) bool { return strings.HasPrefix(string(key), teamPrefix) }

// Key owns the team's rows and jobs.
func (t Team) Key() store.Key { return TeamKey(t.ID) }

// SettingsOf is a team's own zone, language and calendar.
func (o Org) SettingsOf(team Team) EffectiveSettings {
	return team.Settings.Over(o.Defaults).Effective()
}

// Names lists people by email address or platform id.
type Names []string

// Include reports whether one of the names is the person's.
func (n Names) Include(who Identity) bool {
	return slices.ContainsFunc(n, func(name string) bool { return name == string(who.ID) || who.Uses(name) })
}
