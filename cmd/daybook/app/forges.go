package app

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/adapters/feed"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/store"
)

// addForges lists what teams name in GitHub, GitLab and Jira. db may be nil.
func (s *shelf) addForges(c *config.Config, db store.Store, repo func(location string) work.Source) {
	options := feed.Options{Now: time.Now, Store: db, People: slices.Collect(maps.Values(c.People)), Commits: repo}
	for _, team := range slices.Concat(c.Teams, c.Own.Teams) {
		options.Tickets = append(options.Tickets, team.Jira...)
	}
	for _, forge := range c.Forges {
		site := feed.New(forge.Service, options)
		open := func(name string) work.Source { return site.Source(name) }
		for _, team := range c.Teams {
			s.add(forge.Service.Name(), forge.Names(team), work.Audience{team.Name}, open)
		}
		for _, team := range c.Own.Teams {
			s.add(forge.Service.Name(), forge.Names(team), nil, open)
		}
	}
}

// openOnce gives a repository one source, and so one mirror, whether a team lists it, a forge finds it, or both.
func openOnce(open func(location string) work.Source) func(location string) work.Source {
	var opened sync.Map
	return func(location string) work.Source {
		key := location
		if config.IsRemote(location) {
			key = strings.TrimSuffix(strings.TrimRight(location, "/"), ".git")
		}
		source, _ := opened.LoadOrStore(key, open(location))
		return source.(work.Source)
	}
}
