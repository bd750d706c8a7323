package config

import "daybook/bot/work"

// Solo is the configuration of one person in a terminal, and the only place that decides what it has.
// The file may be that of a bot in production, so a key carries over only if it is named here:
// its store, platforms, teams, addresses and backups do not.
func (c *Config) Solo(settings work.Settings, own OwnSources, people ...work.Identity) *Config {
	org := work.Org{Solo: true, Defaults: settings, People: map[work.PersonID]work.Identity{}}
	for _, who := range people {
		org.People[who.ID] = who
	}
	return &Config{
		Org: org, Own: own,
		Path: c.Path, LogLevel: c.LogLevel, TraceDays: c.TraceDays, KeepReports: c.KeepReports,
		SecretKey: c.SecretKey, CalendarHosts: c.CalendarHosts, Forges: c.Forges,
		Models: c.Models, Concurrency: c.Concurrency, DailyTokens: c.DailyTokens, Prompts: c.Prompts, ModelInput: c.ModelInput,
	}
}
