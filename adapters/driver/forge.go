package driver

import "daybook/adapters/feed"

// Forge describes a forge or tracker: a service in which teams name projects and people have accounts.
type Forge struct {
	// Name is its Service's name in lower case. It is the key of its section in the configuration,
	// of a team's projects and of a person's account.
	Name string
	// NewConfig returns a pointer to an empty section: a struct that embeds Endpoint inline.
	NewConfig  func() ForgeConfig
	DefaultURL string
	// GitHost, if set, gives the host whose repositories the token also opens, from the host in the section's url.
	GitHost func(host string) string
	// Tracker means that its projects' names begin ticket numbers, as PAY begins PAY-7.
	Tracker bool
}

// ForgeConfig is a forge's section of the configuration.
type ForgeConfig interface {
	Common() *Endpoint
	// Open makes no call. Its error begins with the key at fault, as in "token: it is missing".
	Open(feed.Access) (feed.Service, error)
}

// Endpoint is the keys that every forge's section has.
type Endpoint struct {
	URL    string `yaml:"url"`
	Token  string `yaml:"token"`
	CAFile string `yaml:"ca_file"`
}

// Common implements ForgeConfig for a struct that embeds the Endpoint.
func (e *Endpoint) Common() *Endpoint { return e }
