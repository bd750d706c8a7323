package config

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"daybook/adapters/driver"
	"daybook/adapters/feed"
	"daybook/cmd/daybook/registry"
)

// Forge is a configured forge or tracker.
type Forge struct {
	driver.Forge
	driver.Endpoint
	// Service is nil if no team names a project in it. Such a section may serve git alone, with no token.
	Service feed.Service
}

// Projects are those that any team names, by forge.
func (c *Config) Projects() map[string][]string {
	all := map[string][]string{}
	for _, team := range c.Teams {
		for forge, names := range team.Projects {
			if len(names) > 0 {
				all[forge] = append(all[forge], names...)
			}
		}
	}
	return all
}

// extensible is a struct that has keys from the registry, beside those of its fields.
type extensible interface {
	registryKeys() map[string]setter
}

// A setter stores a key's value, which it gets by passing a pointer to decode.
type setter func(decode func(into any))

func (c *Config) registryKeys() map[string]setter {
	keys := map[string]setter{}
	for _, platform := range registry.Platforms {
		keys[platform.Name] = func(decode func(any)) {
			section := platform.NewConfig()
			decode(section)
			put(&c.Platforms, platform.Name, section)
		}
	}
	for _, forge := range registry.Forges {
		keys[forge.Name] = func(decode func(any)) {
			section := forge.NewConfig()
			decode(section)
			put(&c.forgeSections, forge.Name, section)
		}
	}
	return keys
}

func (t *Team) registryKeys() map[string]setter { return forgeKeys(&t.Projects) }

func (p *Person) registryKeys() map[string]setter { return forgeKeys(&p.Accounts) }

// forgeKeys has a key for each forge, whose value goes into a map.
func forgeKeys[T any](values *map[string]T) map[string]setter {
	keys := map[string]setter{}
	for _, forge := range registry.Forges {
		keys[forge.Name] = func(decode func(any)) {
			var value T
			decode(&value)
			put(values, forge.Name, value)
		}
	}
	return keys
}

func put[T any](values *map[string]T, key string, value T) {
	if *values == nil {
		*values = map[string]T{}
	}
	(*values)[key] = value
}

// webhooks fails for each platform that would take events by HTTP, when there is nothing to listen on.
func (l *loader) webhooks(c *Config) {
	for _, name := range registry.PlatformNames() {
		if section, ok := c.Platforms[name].(driver.WebhookConfig); ok && c.Listen == "" {
			if key, problem := section.NeedsListen(); key != "" {
				l.fail(within(name, key), "%s", problem)
			}
		}
	}
}

func (l *loader) forges(c *Config) {
	for _, forge := range registry.Forges {
		section := c.forgeSections[forge.Name]
		named := l.projects(c.Teams, forge.Name, section != nil)
		if section == nil {
			continue
		}
		configured := Forge{Forge: forge, Endpoint: l.endpoint(forge, *section.Common())}
		if named && len(l.problems) == 0 { // or Open would report a bad url again
			configured.Service = l.open(configured, section)
		}
		c.Forges = append(c.Forges, configured)
	}
}

// projects checks the names that teams list in a forge, and reports whether there are any.
func (l *loader) projects(teams []Team, forge string, configured bool) (named bool) {
	for i, team := range teams {
		for j, name := range team.Projects[forge] {
			named = true
			key := at(within(at("teams", i), forge), j)
			if !configured {
				l.fail(key, "%[1]s is not configured; add a %[1]s section with its token", forge)
			} else if name == "" || strings.ContainsAny(name, " ,，、@") {
				l.fail(key, "must be one name, such as acme, acme/api or PAY; write several as a list: [one, two]")
			}
		}
	}
	return named
}

func (l *loader) endpoint(forge driver.Forge, e driver.Endpoint) driver.Endpoint {
	e.URL, e.CAFile = strings.TrimRight(cmp.Or(e.URL, forge.DefaultURL), "/"), Locate(l.dir, e.CAFile)
	address, err := url.Parse(e.URL)
	if err != nil || address.Hostname() == "" || address.User != nil || address.Scheme != "https" && address.Scheme != "http" {
		l.fail(forge.Name+".url", "must be an address such as https://%s.example.com, with no user or password", forge.Name)
	}
	return e
}

func (l *loader) open(forge Forge, section driver.ForgeConfig) feed.Service {
	service, err := section.Open(feed.Access{URL: forge.URL, Token: forge.Token, CAFile: forge.CAFile, Now: time.Now})
	if err != nil {
		key, problem, _ := strings.Cut(err.Error(), ": ")
		l.fail(within(forge.Name, key), "%s", problem)
		return nil
	}
	// A feed files accounts under its service's name, and erasure looks for them under the driver's.
	if strings.ToLower(service.Name()) != forge.Name {
		l.fail(forge.Name, "is a driver whose service is named %s; the two names must match", service.Name())
	}
	return service
}
