package github

import (
	"daybook/adapters/driver"
	"daybook/adapters/feed"
)

// Driver is GitHub's entry in the registry.
var Driver = driver.Forge{
	Name:       "github",
	NewConfig:  func() driver.ForgeConfig { return new(config) },
	DefaultURL: "https://github.com",
	GitHost: func(host string) string {
		if host == "api.github.com" {
			return "github.com"
		}
		return host
	},
}

type config struct {
	driver.Endpoint `yaml:",inline"`
}

func (*config) Open(access feed.Access) (feed.Service, error) { return New(access) }
