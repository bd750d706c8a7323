package slack

import "daybook/adapters/driver"

// Driver is Slack's entry in the registry.
var Driver = driver.Platform{
	Name:      name,
	NewConfig: func() driver.PlatformConfig { return new(Config) },
	ClickFix:  "on Slack switch on Interactivity",
	Setup: driver.Setup{
		Choices: []driver.Choice{{Name: "Slack"}},
		Credentials: []driver.Credential{
			{Key: "app_token", Variable: "SLACK_APP_TOKEN"},
			{Key: "bot_token", Variable: "SLACK_BOT_TOKEN"},
		},
		Guide: func(string) driver.Guide { return driver.Guide{URL: CreateAppURL()} },
	},
}

// Open implements driver.PlatformConfig.
func (c Config) Open(env driver.Env) (driver.Client, error) {
	c.Replicas = env.Replicas
	return New(c, env.Log)
}

// NeedsListen implements driver.WebhookConfig.
func (c Config) NeedsListen() (key, problem string) {
	if c.SigningSecret == "" || c.AppToken != "" {
		return "", ""
	}
	return "signing_secret", "events by HTTP need listen, such as listen: 127.0.0.1:8080; or set app_token for Socket Mode"
}
