package work

import (
	"cmp"
	"slices"
	"time"

	"daybook/bot/workday"
	"daybook/store"
)

// People holds each person under their own key, with an empty id.
var People = store.Declare[Person]("people", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// Person is what Daybook keeps about someone.
type Person struct {
	ID PersonID `json:"id"`
	// From their profile.
	Name     string   `json:"name,omitempty"`
	Email    string   `json:"email,omitempty"`
	Zone     string   `json:"zone,omitempty"`
	Language Language `json:"language,omitempty"`
	Outsider bool     `json:"outsider,omitempty"`

	Channels []string `json:"channels,omitempty"` // the ids of the teams whose channels they are in
	// Joined is when they came into each of those channels, where Daybook saw it happen.
	Joined   map[string]time.Time `json:"joined,omitempty"`
	Approved []string             `json:"approved,omitempty"` // git addresses that an admin approved

	Own         Settings       `json:"own,omitzero"`
	Preferences []string       `json:"preferences,omitempty"` // about drafts, in their words
	Away        []workday.Days `json:"away,omitempty"`
	Paused      bool           `json:"paused,omitempty"`
	Connected   []Consent      `json:"connected,omitempty"`

	Welcomed      bool `json:"welcomed,omitempty"`
	ToldUnmatched bool `json:"told_unmatched,omitempty"`
	NoCode        bool `json:"no_code,omitempty"`
}

// Consent is a kind of source that is off until the person turns it on.
type Consent string

// The kinds of consent.
const (
	ChatConsent      Consent = "chat"
	CalendarConsent  Consent = "calendar"
	DocumentsConsent Consent = "documents"
)

// Member is a person with the configuration applied.
type Member struct {
	Person
	Settings EffectiveSettings
	Identity Identity
	Teams    []Team // those they report to, in the configuration's order
	Readable []Team // Teams, and those they observe or lead
	Admin    bool
	// Reports says that they write reports, rather than only read them.
	Reports bool
}

// Member applies the configuration to a person.
func (o Org) Member(p Person) Member {
	m := Member{Person: p, Identity: o.People[p.ID]}
	m.Name = cmp.Or(m.Identity.Name, p.Name, p.Email, string(p.ID))
	m.Identity.ID, m.Identity.Name = p.ID, m.Name
	if p.Email != "" {
		m.Identity.Emails = slices.Concat([]string{p.Email}, m.Identity.Emails)
	}
	m.Identity.Emails = slices.Concat(m.Identity.Emails, p.Approved)
	// Roles go by the addresses that the platform or the operator vouches for, never by a claimed one.
	vouched := m.Vouched()
	m.Admin = !p.Outsider && o.Admins.Include(vouched)
	for _, team := range o.Teams {
		observes := team.Observers.Include(vouched)
		reports := !observes && slices.Contains(p.Channels, team.ID)
		if !p.Outsider && reports {
			m.Teams = append(m.Teams, team)
		}
		if !p.Outsider && (reports || observes || team.Lead.Include(vouched)) {
			m.Readable = append(m.Readable, team)
		}
	}
	m.Reports = len(m.Teams) > 0
	inherited := o.Defaults
	if len(m.Teams) > 0 {
		inherited = m.Teams[0].Settings.Over(inherited)
	}
	m.Settings = p.Own.Over(Settings{Zone: p.Zone, Language: p.Language}).Over(inherited).Effective()
	return m
}

// Address is the person's main email address, or else their id.
func (m Member) Address() string {
	if len(m.Identity.Emails) > 0 {
		return m.Identity.Emails[0]
	}
	return string(m.ID)
}

// Audience is all the person's teams.
func (m Member) Audience() (all Audience) {
	for _, team := range m.Teams {
		all = all.With(Audience{team.ID})
	}
	return all
}

// Layout is their first team's.
func (m Member) Layout() Layout {
	if len(m.Teams) == 0 {
		return nil
	}
	return m.Teams[0].Layout
}

// Prompted reports whether the person gets scheduled messages at all.
func (m Member) Prompted() bool {
	return !m.Paused && slices.ContainsFunc(m.Teams, func(t Team) bool {
		return len(t.Pilot) == 0 || t.Pilot.Include(m.Identity)
	})
}

// IsAway reports whether the person is on leave that day.
func (p Person) IsAway(d workday.Date) bool {
	return slices.ContainsFunc(p.Away, func(days workday.Days) bool { return days.Contains(d) })
}

// Works reports whether d is a working day that the person is not away on.
func (m Member) Works(d workday.Date) bool { return m.Settings.Calendar.Works(d) && !m.IsAway(d) }

// NextWorkday is the first day that the person works from d on, moving by step (1 or -1).
// It gives up after a year.
func (m Member) NextWorkday(d workday.Date, step int) workday.Date {
	for range 366 {
		if m.Works(d) {
			break
		}
		d = d.Add(step)
	}
	return d
}

// Follow updates the audience that the person settled on at a time. Teams that they have left since are replaced by those
// that they have joined since. It is unchanged if they have joined none, or if it left out a team that they were in then.
func (m Member) Follow(audience Audience, settled time.Time) Audience {
	var joined Audience
	for _, team := range m.Audience() {
		if !m.Joined[team].Before(settled) {
			joined = append(joined, team)
		} else if !audience.Includes(team) {
			return audience
		}
	}
	kept := audience.Within(m.Audience())
	if len(kept) == len(audience) || len(joined) == 0 {
		return audience
	}
	return kept.With(joined)
}

// Vouched is the person's identity without the addresses that they claimed themselves.
func (m Member) Vouched() Identity {
	who := m.Identity
	who.Emails = who.Emails[:len(who.Emails)-len(m.Approved)]
	return who
}
