package app

import (
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"daybook/adapters/feed"
	"daybook/adapters/git"
	"daybook/adapters/ics"
	"daybook/adapters/notes"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/store"
)

// Progress hears what a slow source is doing, and then the empty text.
type Progress func(text string)

// Sources lists every source of a configuration. It does no I/O; db and progress may be nil.
func Sources(c *config.Config, db store.Store, progress Progress) work.Catalog {
	options := gitOptions(c, progress)
	repo := openOnce(func(location string) work.Source { return git.New(location, options) })
	s := shelf{places: map[shelfKey]int{}}
	for _, team := range c.Teams {
		s.add("git", team.Git, work.Audience{team.Name}, repo)
		s.add("notes", team.Notes, work.Audience{team.Name}, func(dir string) work.Source {
			return notes.New(dir, notes.Options{Name: filepath.Base(dir)})
		})
	}
	s.addForges(c, db, repo)
	s.add("own git", c.Own.Git, nil, repo)
	s.add("own notes", c.Own.Notes, nil, func(dir string) work.Source {
		return notes.New(dir, notes.Options{Name: s.name("notes"), Personal: true})
	})
	s.add("own ics", c.Own.ICS, nil, func(location string) work.Source {
		return ics.New(location, ics.Options{Name: s.name("calendar")})
	})
	return s.catalog
}

// shelf opens each location once, however many teams list it.
type shelf struct {
	catalog work.Catalog
	places  map[shelfKey]int
}

type shelfKey struct{ kind, location string }

func (s *shelf) add(kind string, locations []string, teams work.Audience, open func(location string) work.Source) {
	for _, location := range locations {
		key := shelfKey{kind, location}
		if config.IsRemote(location) {
			key.location = strings.TrimSuffix(strings.TrimRight(location, "/"), ".git")
		}
		if place, listed := s.places[key]; listed {
			s.catalog[place].Teams = s.catalog[place].Teams.With(teams)
			continue
		}
		s.places[key] = len(s.catalog)
		s.catalog = append(s.catalog, work.Listing{Source: open(location), Teams: teams})
	}
}

// name numbers the sources of a kind from the second on, so that a gap tells which one failed.
func (s *shelf) name(kind string) string {
	name, count := kind, 1
	for _, listing := range s.catalog {
		if listing.Source.Name() == name {
			count++
			name = kind + " " + strconv.Itoa(count)
		}
	}
	return name
}

func gitOptions(c *config.Config, progress Progress) git.Options {
	options := git.Options{Hosts: map[string]git.Credential{}}
	for _, forge := range []*config.Service{c.GitHub, c.GitLab} {
		if forge == nil {
			continue
		}
		if address, err := url.Parse(forge.URL); err == nil {
			host := strings.ToLower(address.Host)
			if host == "api.github.com" {
				host = "github.com"
			}
			options.Hosts[host] = git.Credential{Token: forge.Token, CAFile: forge.CAFile}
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
