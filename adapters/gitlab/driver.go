package gitlab

import (
	"daybook/adapters/driver"
	"daybook/adapters/feed"
)

// Driver is GitLab's entry in the registry.
var Driver = driver.Forge{
	Name:       "gitlab",
	NewConfig:  func() driver.ForgeConfig { return new(config) },
	DefaultURL: "https://gitlab.com",
	GitHost:    func(host string) string { return host },
}

type config struct {
	driver.Endpoint `yaml:",inline"`
}

func (*config) Open(access feed.Access) (feed.Service, error) { return New(access) }
