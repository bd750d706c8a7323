// Package doctor examines an installation, and says how to fix what it finds.
package doctor

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"daybook/adapters/driver"
	"daybook/bot/mask"
	"daybook/bot/work"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
)

const (
	serviceTimeout = 2 * time.Minute
	sourceTimeout  = 10 * time.Minute // it may have to be cloned
)

// Options say what to examine besides the usual.
type Options struct {
	Now      time.Time
	Progress app.Progress
	// TestCard is the person, by id or email address, who gets a card to click within Wait.
	TestCard string
	Wait     time.Duration
}

// examination is what the checks learn and share.
type examination struct {
	Options
	config    *config.Config
	platforms []driver.Client
	catalog   work.Catalog

	key      []work.Check               // of the vault, if the store could be opened
	serving  bool                       // another process holds the store
	approved map[work.PersonID][]string // git addresses, from the store
	members  map[string][]work.Member   // by team; absent where the channel could not be read
}

// Examine checks every part, even after one has failed.
func Examine(ctx context.Context, c *config.Config, options Options) []work.Check {
	e := &examination{Options: options, config: c, catalog: app.Sources(c, nil, options.Progress), members: map[string][]work.Member{}}
	checks := slices.Concat(e.configuration(), e.holidays(), []work.Check{e.store(ctx)})
	checks = slices.Concat(checks, e.key, concurrently(ctx, sourceTimeout, []work.Checker{checker(e.chat), checker(e.sources), checker(e.models)}))
	checks = slices.Concat(checks, e.people(ctx), e.accounts(ctx)) // these need the members that chat found
	if options.TestCard != "" {
		checks = append(checks, e.testCard(ctx))
	}
	for i := range checks {
		checks[i].Problem, _ = mask.Text(checks[i].Problem)
	}
	return checks
}

// Failed reports whether a check found something that Daybook cannot work with.
func Failed(check work.Check) bool { return check.Problem != "" && !check.Warning }

type checker func(context.Context) []work.Check

func (c checker) Check(ctx context.Context) []work.Check { return c(ctx) }

// concurrently runs checkers, and keeps their results in order.
func concurrently(ctx context.Context, timeout time.Duration, checkers []work.Checker) []work.Check {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	found := make([][]work.Check, len(checkers))
	var all sync.WaitGroup
	for i, c := range checkers {
		all.Go(func() { found[i] = c.Check(ctx) })
	}
	all.Wait()
	return slices.Concat(found...)
}

func (e *examination) sources(ctx context.Context) []work.Check {
	var checkers []work.Checker
	for _, listing := range e.catalog {
		if c, ok := listing.Source.(work.Checker); ok {
			checkers = append(checkers, c)
		}
	}
	return concurrently(ctx, sourceTimeout, checkers)
}

func (e *examination) models(ctx context.Context) []work.Check {
	models, err := app.NewModels(e.config, nil, nil)
	if err != nil {
		return []work.Check{{Subject: "prompts", Problem: err.Error(), Fix: "fix or remove that file, or the prompts key"}}
	}
	if len(models.Clients) == 0 {
		return []work.Check{{Subject: "no model is configured, so drafts are plain"}}
	}
	var checkers []work.Checker
	for _, client := range models.Clients {
		checkers = append(checkers, client)
	}
	return concurrently(ctx, serviceTimeout, checkers)
}

func (e *examination) chat(ctx context.Context) (checks []work.Check) {
	var err error
	e.platforms, err = app.Platforms(e.config, nil, slog.New(slog.DiscardHandler))
	if err != nil {
		return []work.Check{{Subject: "platforms", Problem: err.Error(), Fix: "correct it in " + e.config.Path + " or " + config.EnvFileName}}
	}
	for _, p := range e.platforms {
		checks = append(checks, concurrently(ctx, serviceTimeout, []work.Checker{p})...)
		if p.Connect(ctx) != nil { // Check has reported it
			continue
		}
		if provider, ok := p.(driver.SourceProvider); ok {
			checks = append(checks, provider.PersonalSources(nil).Check(ctx)...)
		}
		for _, team := range e.config.Org.Teams {
			if team.Channel.Platform() == p.Name() {
				checks = append(checks, e.team(ctx, p, team))
			}
			for _, channel := range team.Chat {
				if channel.Platform() == p.Name() && channel != team.Channel {
					checks = append(checks, p.CheckChannel(ctx, channel))
				}
			}
		}
	}
	return checks
}

// team checks a team's channel, and learns who is in it.
func (e *examination) team(ctx context.Context, p driver.Client, team work.Team) work.Check {
	check := p.CheckChannel(ctx, team.Channel)
	if Failed(check) {
		return check
	}
	profiles, err := p.Members(ctx, team.Channel)
	if err != nil {
		return work.Check{Subject: check.Subject, Problem: "its members cannot be listed: " + err.Error(), Fix: "grant the scopes named above, then try again"}
	}
	members := []work.Member{}
	for _, profile := range profiles {
		if !profile.Outsider {
			members = append(members, e.config.Org.Member(work.Person{
				ID: profile.ID, Name: profile.Name, Email: profile.Email, Channels: []string{team.Name}, Approved: e.approved[profile.ID],
			}))
		}
	}
	e.members[team.Name] = members
	return check
}
