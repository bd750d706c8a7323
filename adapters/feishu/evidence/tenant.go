// Package evidence reads people's Feishu calendars, leave, documents, minutes and tasks,
// once they have granted it.
package evidence

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"daybook/adapters/feishu"
	"daybook/adapters/feishu/openapi"
	"daybook/bot/vault"
	"daybook/bot/work"
)

// Tenant is one organisation's sources. It is a vault.DeviceFlow and a work.Checker.
type Tenant struct {
	api     *openapi.Client
	vault   *vault.Vault
	now     func() time.Time
	sources []*source

	minutes cache[minute] // by token, shared by a meeting's participants
	leave   cache[roster]
}

// New does no I/O.
func New(api *openapi.Client, secrets *vault.Vault, now func() time.Time) *Tenant {
	t := &Tenant{api: api, vault: secrets, now: now}
	t.sources = []*source{
		{name: "Feishu calendar", needs: work.CalendarConsent, read: t.readCalendar, scopes: []string{"calendar:calendar.event:read"}},
		{name: "Feishu leave", needs: work.CalendarConsent, read: t.readLeave, shared: true},
		{name: "Feishu documents", needs: work.DocumentsConsent, read: t.readDocuments, daily: true, scopes: []string{"search:docs:read"}},
		{name: "Feishu minutes", needs: work.DocumentsConsent, read: t.readMinutes,
			scopes: []string{"minutes:minutes.search:read", "minutes:minutes.basic:read", "minutes:minutes.artifacts:read"}},
		{name: "Feishu tasks", needs: work.DocumentsConsent, read: t.readTasks, scopes: []string{"task:task:read"}},
	}
	for _, s := range t.sources {
		s.tenant = t
	}
	return t
}

// Catalog lists the sources, each with the consent that it needs.
func (t *Tenant) Catalog() (catalog work.Catalog) {
	for _, s := range t.sources {
		catalog = append(catalog, work.Listing{Source: s, Needs: s.needs})
	}
	return catalog
}

// Check examines whether the app may ask people for each source. The platform checks leave's scopes.
func (t *Tenant) Check(ctx context.Context) (checks []work.Check) {
	granted, err := t.api.Scopes(ctx, openapi.AsUser)
	if err != nil {
		return []work.Check{{Subject: "Feishu sources", Problem: err.Error(), Fix: "Fix the Feishu credentials first.", Warning: true}}
	}
	for _, s := range t.sources {
		if s.shared {
			continue
		}
		check := work.Check{Subject: s.name}
		if missing := strings.Join(s.missing(granted), ","); missing != "" {
			check.Problem, check.Warning = "cannot be connected without the user scopes "+missing, true
			check.Fix = fmt.Sprintf("Add them at %s/auth?q=%s and publish a new version.", t.api.Console(), missing)
		}
		checks = append(checks, check)
	}
	return checks
}

// offlineAccess brings a refresh token.
const offlineAccess = "offline_access"

func (s *source) missing(granted map[string]bool) []string {
	return slices.DeleteFunc(append(slices.Clone(s.scopes), offlineAccess), func(scope string) bool { return granted[scope] })
}

func openID(who work.PersonID) string { return strings.TrimPrefix(string(who), feishu.Name+":") }
