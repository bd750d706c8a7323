package config

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"daybook/bot/work"
	"daybook/cmd/daybook/registry"
)

func (l *loader) org(c *Config) work.Org {
	org := work.Org{Defaults: l.settings("", c.Defaults), Admins: l.names("admins", c.Admins), People: map[work.PersonID]work.Identity{}}
	for _, id := range slices.Sorted(maps.Keys(c.People)) {
		key, person := within("people", string(id)), c.People[id]
		org.People[id] = work.Identity{Name: person.Name, Emails: person.Emails, Accounts: person.Accounts}
		if !isID(string(id)) {
			l.fail(key, "must be a platform id, such as slack:U0123456 or feishu:ou_7d8a")
		}
		for i, address := range person.Emails {
			if !IsEmail(address) {
				l.fail(at(key+".emails", i), "must be one email address")
			}
		}
	}
	names, channels := map[string]bool{}, map[work.ChannelID]bool{}
	for i := range c.Teams {
		key := at("teams", i)
		team := l.team(c, key, &c.Teams[i])
		if names[strings.ToLower(team.Name)] {
			l.fail(key+".name", "another team is called %q; give each its own name", team.Name)
		}
		if channels[team.Channel] {
			l.fail(key+".channel", "another team has this channel; give each its own")
		}
		names[strings.ToLower(team.Name)], channels[team.Channel] = true, true
		org.Teams = append(org.Teams, team)
	}
	return org
}

func (l *loader) team(c *Config, key string, t *Team) work.Team {
	if t.Name == "" || strings.ContainsFunc(t.Name, unicode.IsControl) {
		l.fail(key+".name", "is needed, on one line, such as name: platform")
	}
	l.channel(c, key+".channel", t.Channel)
	for i, channel := range t.Chat {
		l.channel(c, at(key+".chat", i), channel)
	}
	l.locations(key+".git", t.Git)
	l.locations(key+".notes", t.Notes)
	team := work.Team{
		ID:   t.Name, // until the store says otherwise
		Name: t.Name, Channel: t.Channel, Chat: t.Chat,
		Settings:  l.settings(key, t.Settings),
		Layout:    l.layout(key+".sections", t.Sections),
		Lead:      l.names(key+".lead", t.Lead),
		Observers: l.names(key+".observers", t.Observers),
		Pilot:     l.names(key+".pilot", t.Pilot),
	}
	if t.MorningDigest != "" {
		team.MorningDigest = l.schedule(key+".morning_digest", t.MorningDigest)
	}
	return team
}

func (l *loader) channel(c *Config, key string, id work.ChannelID) {
	if !isID(string(id)) {
		l.fail(key, "must be a channel's id, such as slack:C0123456 or feishu:oc_a0553")
	} else if c.Platforms[id.Platform()] == nil {
		l.fail(key, "%[1]s is not configured; add a %[1]s section", id.Platform())
	}
}

func (l *loader) locations(key string, locations []string) {
	for i, location := range locations {
		if location == "" {
			l.fail(at(key, i), "is empty; give a location or remove the entry")
		}
		locations[i] = Locate(l.dir, location)
	}
}

func (l *loader) names(key string, names work.Names) work.Names {
	for i, name := range names {
		if !IsPerson(name) {
			l.fail(at(key, i), "must be one email address, or a platform id such as slack:U0123456 or feishu:ou_7d8a")
		}
	}
	return names
}

func (l *loader) layout(key string, sections []Section) (layout work.Layout) {
	seen := map[work.Section]bool{}
	for i, s := range sections {
		heading := work.Heading{Section: work.Section(strings.ToLower(strings.TrimSpace(s.Name))), Title: s.Title, WeeklyTitle: s.WeeklyTitle}
		standard := slices.Contains([]work.Section{work.Done, work.Plan, work.Blockers}, heading.Section)
		if !standard && heading.Title == "" {
			heading.Title = s.Name
		}
		if heading.Section == "" || seen[heading.Section] {
			l.fail(at(key, i), "needs a name of its own, such as done, plan, blockers or risks")
		}
		seen[heading.Section] = true
		layout = append(layout, heading)
	}
	return layout
}

// IsEmail reports whether text is one address. It is as lenient as git, which takes root@localhost.
func IsEmail(text string) bool {
	user, host, _ := strings.Cut(text, "@")
	return user != "" && host != "" && !strings.Contains(host, "@") && !strings.ContainsAny(text, " \t\n,;:<>，；")
}

// IsPerson reports whether text is an email address or a platform id.
func IsPerson(text string) bool { return IsEmail(text) || isID(text) }

func isID(text string) bool {
	platform, id, _ := strings.Cut(text, ":")
	return slices.Contains(registry.PlatformNames(), platform) && id != "" && !strings.ContainsAny(id, " ,#@:")
}
