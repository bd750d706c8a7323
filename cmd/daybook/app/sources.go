package app

import (
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"daybook/adapters/feed"
	"daybook/adapters/git"
	"daybook/adapters/ics"
	"daybook/adapters/notes"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/flows/drafting"
	"daybook/store"
)

// Progress is told what a slow source is doing, and is given the empty text when it has finished.
type Progress func(text string)

// Sources lists every source of a configuration. It does no I/O; db and progress may be nil.
func Sources(c *config.Config, db store.Store, progress Progress) work.Catalog {
	options := gitOptions(c, progress)
	repo := openOnce(func(location string) work.Source { return git.New(location, options) })
	b := catalogBuilder{index: map[sourceKey]int{}}
	for _, team := range c.Teams {
		b.add("git", team.Git, work.Audience{team.Name}, repo)
		b.add("notes", team.Notes, work.Audience{team.Name}, func(dir string) work.Source {
			return notes.New(dir, notes.Options{Name: filepath.Base(dir)})
		})
	}
	b.addForges(c, db, repo)
	b.add("own git", c.Own.Git, nil, repo)
	b.add("own notes", c.Own.Notes, nil, func(dir string) work.Source {
		return notes.New(dir, notes.Options{Name: b.name("notes"), Personal: true})
	})
	b.add("own ics", c.Own.ICS, nil, func(location string) work.Source {
		return ics.New(location, ics.Options{Name: b.name("calendar")})
	})
	return b.catalog
}

// catalogBuilder lists each location once, however many teams name it.
type catalogBuilder struct {
	catalog work.Catalog
	index   map[sourceKey]int
}

type sourceKey struct{ kind, location string }

type opener func(location string) work.Source

func (b *catalogBuilder) add(kind string, locations []string, teams work.Audience, open opener) {
	for _, location := range locations {
		key := sourceKey{kind, canonical(location)}
		if i, listed := b.index[key]; listed {
			b.catalog[i].Teams = b.catalog[i].Teams.With(teams)
			continue
		}
		b.index[key] = len(b.catalog)
		b.catalog = append(b.catalog, work.Listing{Source: open(location), Teams: teams})
	}
}

func (b *catalogBuilder) addForges(c *config.Config, db store.Store, repo opener) {
	options := feed.Options{Now: time.Now, Store: db, People: slices.Collect(maps.Values(c.Org.People)), Commits: repo}
	projects := c.Projects()
	for _, forge := range c.Forges {
		if forge.Tracker {
			options.Tickets = slices.Concat(options.Tickets, projects[forge.Name], c.Own.Projects[forge.Name])
		}
	}
	for _, forge := range c.Forges {
		if forge.Service == nil {
			continue
		}
		instance := feed.New(forge.Service, options)
		open := func(name string) work.Source { return instance.Source(name) }
		for _, team := range c.Teams {
			b.add(forge.Name, team.Projects[forge.Name], work.Audience{team.Name}, open)
		}
		b.add(forge.Name, c.Own.Projects[forge.Name], nil, open)
	}
}

// canonical is the same for a remote with and without a final slash or .git.
func canonical(location string) string {
	if config.IsRemote(location) {
		return strings.TrimSuffix(strings.TrimRight(location, "/"), ".git")
	}
	return location
}

// openOnce gives a repository one source, and so one mirror, whether a team lists it, a forge finds it, or both.
func openOnce(open opener) opener {
	var opened sync.Map
	return func(location string) work.Source {
		source, _ := opened.LoadOrStore(canonical(location), open(location))
		return source.(work.Source)
	}
}

// name numbers the sources of a kind from the second on, so that a gap tells which one failed.
func (b *catalogBuilder) name(kind string) string {
	name, count := kind, 1
	for _, listing := range b.catalog {
		if listing.Source.Name() == name {
			count++
			name = kind + " " + strconv.Itoa(count)
		}
	}
	return name
}

func gitOptions(c *config.Config, progress Progress) git.Options {
	options := git.Options{Hosts: map[string]git.Credential{}, Diffs: c.ModelInput == drafting.Diffs && len(c.Models) > 0}
	for _, forge := range c.Forges {
		if address, err := url.Parse(forge.URL); err == nil && forge.GitHost != nil {
			options.Hosts[forge.GitHost(strings.ToLower(address.Host))] = git.Credential{Token: forge.Token, CAFile: forge.CAFile}
		}
	}
	if progress != nil {
		options.Progress = func(repo, status string) {
			if status != "" {
				status = repo + ": " + status
			}
			progress(status)
		}
	}
	return options
}

// Erasers take a person out of what the sources keep, whether or not those are still configured.
func Erasers() []work.Eraser { return []work.Eraser{feed.Erase} }
