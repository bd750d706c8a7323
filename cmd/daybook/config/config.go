// Package config reads daybook.yaml.
//
// This file lists the keys. To add one, add a field here and a row to docs/configuration.md.
package config

import (
	"log/slog"

	"daybook/adapters/feishu"
	"daybook/adapters/llm"
	"daybook/adapters/slack"
	"daybook/bot/work"
)

// Config is a checked configuration, whose paths are absolute.
type Config struct {
	Store     string     `yaml:"store"`
	Listen    string     `yaml:"listen"`
	Metrics   string     `yaml:"metrics"`
	TraceDays int        `yaml:"trace_days"`
	LogLevel  slog.Level `yaml:"log_level"`
	Backup    Backup     `yaml:"backup"`

	SecretKey     string   `yaml:"secret_key"`
	CalendarHosts []string `yaml:"calendar_hosts"`

	Defaults Settings                        `yaml:",inline"`
	Admins   work.Names                      `yaml:"admins"`
	People   map[work.PersonID]work.Identity `yaml:"people"`
	Teams    []Team                          `yaml:"teams"`

	Slack  *slack.Config  `yaml:"slack"`
	Feishu *feishu.Config `yaml:"feishu"`

	// Model is the usual way to name one. Once loaded it is the first of Models.
	Model       *Model  `yaml:"model"`
	Models      []Model `yaml:"models"`
	Concurrency int     `yaml:"model_concurrency"`
	DailyTokens int     `yaml:"daily_tokens"`
	Prompts     string  `yaml:"prompts"`
	DailyEval   bool    `yaml:"daily_eval"`

	GitHub *Service `yaml:"github"`
	GitLab *Service `yaml:"gitlab"`
	Jira   *Jira    `yaml:"jira"`

	// Path is the file that was read, if there was one.
	Path string `yaml:"-"`
	// Org is the people, teams and settings above, as the flows take them.
	Org work.Org `yaml:"-"`
	// Forges are those of GitHub, GitLab and Jira that teams read.
	Forges []Forge `yaml:"-"`
	// Own is what the command line's flags add, for one person with no team.
	Own OwnSources `yaml:"-"`
}

// Settings are the keys that the top level and a team share, as phrases.
type Settings struct {
	Zone        string   `yaml:"zone"`
	Language    string   `yaml:"language"`
	Hours       string   `yaml:"hours"`
	Week        string   `yaml:"week"`
	Holidays    string   `yaml:"holidays"`
	DaysOff     []string `yaml:"days_off"`
	WorkingDays []string `yaml:"working_days"`
	Morning     string   `yaml:"morning"`
	Evening     string   `yaml:"evening"`
	Weekly      string   `yaml:"weekly"`
	Monthly     string   `yaml:"monthly"`
	Nudge       string   `yaml:"nudge"`
	Reminder    *bool    `yaml:"reminder"`
}

// Team is one entry of teams.
type Team struct {
	Name          string         `yaml:"name"`
	Channel       work.ChannelID `yaml:"channel"`
	Settings      Settings       `yaml:",inline"`
	Lead          work.Names     `yaml:"lead"`
	Observers     work.Names     `yaml:"observers"`
	Pilot         work.Names     `yaml:"pilot"`
	Sections      []Section      `yaml:"sections"`
	MorningDigest string         `yaml:"morning_digest"`

	Git    []string         `yaml:"git"`
	GitHub []string         `yaml:"github"`
	GitLab []string         `yaml:"gitlab"`
	Jira   []string         `yaml:"jira"`
	Notes  []string         `yaml:"notes"`
	Chat   []work.ChannelID `yaml:"chat"`
}

// Section is a part of a team's reports.
type Section struct {
	Name  string `yaml:"name"`
	Title string `yaml:"title"`
}

// UnmarshalText lets a name alone stand for a section.
func (s *Section) UnmarshalText(name []byte) error {
	s.Name = string(name)
	return nil
}

// Model is an endpoint and its part in drafting.
type Model struct {
	llm.Config `yaml:",inline"`
	// Reviewer makes it check drafts rather than write them.
	Reviewer bool `yaml:"reviewer"`
}

// Service is a forge or a tracker.
type Service struct {
	URL    string `yaml:"url"`
	Token  string `yaml:"token"`
	CAFile string `yaml:"ca_file"`
}

// OwnSources are the locations that one person names on the command line.
type OwnSources struct {
	Git, ICS, Notes []string
	// Teams are those whose GitHub, GitLab and Jira the person reads, when they name no source.
	Teams []Team
}
