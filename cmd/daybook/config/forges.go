package config

import (
	"strings"
	"time"

	"daybook/adapters/feed"
	"daybook/adapters/github"
	"daybook/adapters/gitlab"
	"daybook/adapters/jira"
)

// Jira is a Service that may need to know whose token it is.
type Jira struct {
	Service `yaml:",inline"`
	Email   string `yaml:"email"`
}

// Forge is a forge or tracker that some team reads.
type Forge struct {
	Service feed.Service
	// Names are the organisations, groups, repositories or projects that a team lists in it.
	Names func(Team) []string
}

// forges checks the services that teams name. A section that none names may serve git alone, with no token.
func (l *loader) forges(c *Config) {
	if c.Jira != nil {
		l.service("jira", &c.Jira.Service, "")
	}
	access := func(s *Service) feed.Access {
		return feed.Access{URL: s.URL, Token: s.Token, CAFile: s.CAFile, Now: time.Now}
	}
	l.forge(c, "github", c.GitHub != nil, func(t Team) []string { return t.GitHub },
		func() (feed.Service, error) { return github.New(access(c.GitHub)) })
	l.forge(c, "gitlab", c.GitLab != nil, func(t Team) []string { return t.GitLab },
		func() (feed.Service, error) { return gitlab.New(access(c.GitLab)) })
	l.forge(c, "jira", c.Jira != nil, func(t Team) []string { return t.Jira },
		func() (feed.Service, error) { return jira.New(access(&c.Jira.Service), c.Jira.Email) })
}

func (l *loader) forge(c *Config, key string, configured bool, names func(Team) []string, open func() (feed.Service, error)) {
	named := false
	for i, team := range c.Teams {
		for j, name := range names(team) {
			named = true
			if place := at(within(at("teams", i), key), j); !configured {
				l.fail(place, "%[1]s is not configured; add a %[1]s section with its token", key)
			} else if name == "" || strings.ContainsAny(strings.TrimSpace(name), " ,，、@") {
				l.fail(place, "must be one name, such as acme, acme/api or PAY; write several as a list: [one, two]")
			}
		}
	}
	if !named || len(l.problems) > 0 { // a bad url has been reported
		return
	}
	service, err := open()
	if err != nil {
		field, problem, _ := strings.Cut(err.Error(), ": ")
		l.fail(within(key, field), "%s", problem)
		return
	}
	c.Forges = append(c.Forges, Forge{Service: service, Names: names})
}
