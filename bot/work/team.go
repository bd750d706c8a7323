package work

import (
	"slices"
	"strings"

	"daybook/bot/workday"
)

// Org is the installation as its operator configured it. It never changes while running.
type Org struct {
	Defaults Settings
	Teams    []Team
	Admins   Names
	// People tells what profiles do not.
	People map[PersonID]Identity
	// Solo is the terminal's one-person installation: no teams, and nothing scheduled.
	Solo bool
}

// Team is the members of a channel.
type Team struct {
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

// Team finds a team by name.
func (o Org) Team(name string) (Team, bool) {
	i := slices.IndexFunc(o.Teams, func(t Team) bool { return t.Name == name })
	if i < 0 {
		return Team{}, false
	}
	return o.Teams[i], true
}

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

// Layout is the order and titles of a report's sections.
type Layout []Heading

// Heading is a section with the team's title for it, if it has one.
type Heading struct {
	Section Section
	Title   string
}

// Complete adds the standard sections that the layout omits, and any that
// the lines use, so that no line is ever left out.
func (l Layout) Complete(lines ...Line) Layout {
	l = slices.Clone(l)
	add := func(section Section) {
		if !slices.ContainsFunc(l, func(h Heading) bool { return h.Section == section }) {
			l = append(l, Heading{Section: section})
		}
	}
	for _, section := range []Section{Done, Plan, Blockers} {
		add(section)
	}
	for _, line := range lines {
		add(line.Section)
	}
	return l
}

// Order returns the lines as a card numbers them.
func (l Layout) Order(lines []Line) (ordered []Line) {
	for _, heading := range l.Complete(lines...) {
		ordered = append(ordered, In(heading.Section, lines)...)
	}
	return ordered
}

// Platform is the name of the person's platform.
func (id PersonID) Platform() string { return platformOf(string(id)) }

// Platform is the name of the channel's platform.
func (id ChannelID) Platform() string { return platformOf(string(id)) }

func platformOf(id string) string {
	name, _, _ := strings.Cut(id, ":")
	return name
}
