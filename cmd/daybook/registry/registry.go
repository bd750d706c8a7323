// Package registry lists the platforms and forges. Configuration, init, doctor, serve and erasure
// know them only through these lists, so adding one is a line here.
package registry

import (
	"daybook/adapters/driver"
	"daybook/adapters/feishu/feishudriver"
	"daybook/adapters/github"
	"daybook/adapters/gitlab"
	"daybook/adapters/jira"
	"daybook/adapters/slack"
)

// Platforms are in the order of init's menu.
var Platforms = []driver.Platform{
	slack.Driver,
	feishudriver.Driver,
}

// Forges include the trackers.
var Forges = []driver.Forge{
	github.Driver,
	gitlab.Driver,
	jira.Driver,
}

// Platform finds one by name.
func Platform(name string) (platform driver.Platform, found bool) {
	for _, platform := range Platforms {
		if platform.Name == name {
			return platform, true
		}
	}
	return platform, false
}

// PlatformNames are the keys of the platforms' sections.
func PlatformNames() (names []string) {
	for _, platform := range Platforms {
		names = append(names, platform.Name)
	}
	return names
}
