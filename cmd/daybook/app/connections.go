package app

import (
	"time"

	"daybook/adapters/driver"
	"daybook/adapters/ics"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/flows/engine"
	"daybook/store"
)

// Vault opens people's credentials. It is nil where no key is set and the store has no folder to keep one in.
func Vault(c *config.Config, db store.Store) (*vault.Vault, error) {
	key := c.SecretKey
	if key == "" && config.IsRemote(c.Store) {
		return nil, nil
	}
	if key == "" {
		var err error
		key, err = vault.KeyIn(c.Store)
		if err != nil {
			return nil, err
		}
	}
	return vault.New(db, time.Now, key)
}

// connections makes the sources that people turn on themselves.
func connections(c *config.Config, db store.Store, platforms []driver.Client) (engine.Connections, work.Catalog, error) {
	secrets, err := Vault(c, db)
	if secrets == nil {
		return engine.Connections{}, nil, err
	}
	calendars := ics.NewPersonal(secrets, c.CalendarHosts)
	made := engine.Connections{Vault: secrets, Calendars: calendars, DeviceFlows: map[string]vault.DeviceFlow{}}
	catalog := work.Catalog{{Source: calendars, Needs: work.CalendarConsent}}
	for _, p := range platforms {
		if provider, ok := p.(driver.SourceProvider); ok {
			sources := provider.PersonalSources(secrets)
			made.DeviceFlows[p.Name()] = sources
			catalog = append(catalog, sources.Catalog()...)
		}
	}
	return made, catalog, nil
}
