// Package feishudriver joins Feishu's chat platform and its evidence sources into one entry for the registry.
package feishudriver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"time"

	"daybook/adapters/driver"
	"daybook/adapters/feishu"
	"daybook/adapters/feishu/evidence"
	"daybook/adapters/feishu/openapi"
	"daybook/bot/vault"
)

// Driver is the entry for Feishu and Lark.
var Driver = driver.Platform{
	Name:      feishu.Name,
	NewConfig: func() driver.PlatformConfig { return new(Config) },
	ClickFix:  "on Feishu add card.action.trigger under Callback Configuration and publish",
	Setup: driver.Setup{
		Choices: []driver.Choice{
			{Name: "Feishu", Chinese: "飞书"},
			{Name: "Lark", APIURL: "https://open.larksuite.com"},
		},
		Credentials: []driver.Credential{
			{Key: "app_id", Usage: "the Feishu app's `ID`", Prefix: "cli_"},
			{Key: "app_secret", Variable: "FEISHU_SECRET"},
		},
		Guide: guide,
	},
}

func guide(apiURL string) driver.Guide {
	var scopes bytes.Buffer
	var events struct {
		Event struct {
			Names []string `json:"add_events"`
		}
	}
	// Both files are embedded, and valid.
	_ = json.Compact(&scopes, feishu.ScopesFile.JSON())
	_ = json.Unmarshal(feishu.EventsFile.JSON(), &events)
	return driver.Guide{URL: cmp.Or(apiURL, feishu.DefaultURL) + "/app", Scopes: scopes.String(), Events: events.Event.Names}
}

// Config is the feishu section of the configuration.
type Config struct {
	feishu.Config `yaml:",inline"`
}

// Open implements driver.PlatformConfig.
func (c Config) Open(env driver.Env) (driver.Client, error) {
	c.Replicas = env.Replicas
	platform, err := feishu.New(c.Config, env.Store, env.Now, env.Log)
	return client{platform, env.Now}, err
}

// NeedsListen implements driver.WebhookConfig.
func (c Config) NeedsListen() (key, problem string) {
	if !c.Webhook() {
		return "", ""
	}
	return "encrypt_key", "the webhook needs listen, such as listen: 127.0.0.1:8080; or remove encrypt_key and verification_token for the long connection"
}

// Usage implements driver.MeteredConfig.
func (c Config) Usage(ctx context.Context, env driver.Env) (used, limit int) {
	budget := openapi.Budget{Store: env.Store, Now: env.Now, Log: env.Log}
	return budget.Used(ctx), cmp.Or(c.MonthlyCalls, feishu.DefaultMonthlyCalls)
}

type client struct {
	*feishu.Platform
	now func() time.Time
}

func (c client) PersonalSources(secrets *vault.Vault) driver.PersonalSources {
	return evidence.New(c.API(), secrets, c.now)
}
