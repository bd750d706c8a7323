package jira

import (
	"daybook/adapters/driver"
	"daybook/adapters/feed"
)

// Driver is Jira's entry in the registry.
var Driver = driver.Forge{
	Name:      "jira",
	NewConfig: func() driver.ForgeConfig { return new(config) },
	Tracker:   true,
}

type config struct {
	driver.Endpoint `yaml:",inline"`
	Email           string `yaml:"email"` // of the token's owner, for Jira Cloud
}

func (c *config) Open(access feed.Access) (feed.Service, error) { return New(access, c.Email) }
