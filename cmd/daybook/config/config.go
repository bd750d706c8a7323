// Package config reads daybook.yaml.
//
// This file lists the keys. To add one, add a field here and a row to docs/configuration.md.
// The keys of platforms and forges come from the registry; see drivers.go.
package config

import (
	"log/slog"

	"daybook/adapters/driver"
	"daybook/adapters/llm"
	"daybook/bot/work"
	"daybook/flows/drafting"
)

// Config is a checked configuration, whose paths are absolute.
type Config struct {
	Store       string     `yaml:"store"`
	Listen      string     `yaml:"listen"`
	Metrics     string     `yaml:"metrics"`
	TraceDays   int        `yaml:"trace_days"`
	KeepReports Period     `yaml:"keep_reports"`
	LogLevel    slog.Level `yaml:"log_level"`
	Backup      Backup     `yaml:"backup"`

	SecretKey     string   `yaml:"secret_key"`
	CalendarHosts []string `yaml:"calendar_hosts"`

	Defaults Settings                 `yaml:",inline"`
	Admins   work.Names               `yaml:"admins"`
	People   map[work.PersonID]Person `yaml:"people"`
	Teams    []Team                   `yaml:"teams"`

	// Model is the usual way to name one. Once loaded it is the first of Models.
	Model       *Model          `yaml:"model"`
	Models      []Model         `yaml:"models"`
	Concurrency int             `yaml:"model_concurrency"`
	DailyTokens int             `yaml:"daily_tokens"`
	Prompts     string          `yaml:"prompts"`
	DailyEval   bool            `yaml:"daily_eval"`
	ModelInput  drafting.Detail `yaml:"model_input"`

	// Path is the file that was read, if there was one.
	Path string `yaml:"-"`
	// Org is the people, teams and settings above, as the flows take them.
	Org work.Org `yaml:"-"`
	// Platforms are the platforms' sections, by name.
	Platforms map[string]driver.PlatformConfig `yaml:"-"`
	// Forges are those that have a section, in the registry's order.
	Forges []Forge `yaml:"-"`
	// Own is what the command line's flags add, for one person with no team.
	Own OwnSources `yaml:"-"`

	forgeSections map[string]driver.ForgeConfig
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

	Git   []string         `yaml:"git"`
	Notes []string         `yaml:"notes"`
	Chat  []work.ChannelID `yaml:"chat"`
	// Projects are the organisations, groups, repositories or projects that it lists, by forge.
	Projects map[string][]string `yaml:"-"`
}

// Person is one entry of people.
type Person struct {
	Name   string   `yaml:"name"`
	Emails []string `yaml:"emails"`
	// Accounts are by forge.
	Accounts map[string]string `yaml:"-"`
}

// Section is a part of a team's reports.
type Section struct {
	Name        string `yaml:"name"`
	Title       string `yaml:"title"`
	WeeklyTitle string `yaml:"weekly_title"`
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

// OwnSources are the locations that one person names on the command line.
type OwnSources struct {
	Git, ICS, Notes []string
	// Projects are those of every team, by forge, when the person names no source.
	Projects map[string][]string
}
