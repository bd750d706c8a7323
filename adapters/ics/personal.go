package ics

import (
	"context"
	"maps"
	"sync"
	"time"

	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/bot/workday"
)

// keepIdle is how long a parsed calendar, and its address, stay in memory unasked for.
const keepIdle = 4 * day

// Personal is a work.Source that reads each person's own calendar, from the address in the vault.
type Personal struct {
	vault   *vault.Vault
	options Options

	mu     sync.Mutex
	opened map[string]opened // by address
}

type opened struct {
	*Calendar
	used time.Time
}

// NewPersonal does no I/O. Addresses may reach the public internet and allowHosts.
func NewPersonal(secrets *vault.Vault, allowHosts []string) *Personal {
	return &Personal{vault: secrets, options: Options{Untrusted: true, AllowHosts: allowHosts}, opened: map[string]opened{}}
}

// Name implements work.Source.
func (p *Personal) Name() string { return "calendar" }

// Evidence finds nothing for someone who has given no address.
func (p *Personal) Evidence(ctx context.Context, q work.Query) ([]work.Evidence, error) {
	if q.Who.ID == "" {
		return nil, nil
	}
	address, err := p.vault.Get(ctx, q.Who.ID, vault.CalendarURL)
	if address == "" {
		return nil, err
	}
	return p.at(address).Evidence(ctx, q)
}

// Hours reads the calendar at an address, and returns the working hours that it states, if any.
func (p *Personal) Hours(ctx context.Context, address string, now time.Time) (*workday.Hours, error) {
	calendar := p.at(address)
	feed, err := calendar.load(ctx)
	if err != nil {
		return nil, err
	}
	// Hours that cannot be worked out are no reason to refuse the meetings.
	if hours, stated, _ := feed.statedHours(ctx, now); stated {
		return &hours, nil
	}
	return nil, ctx.Err()
}

func (p *Personal) at(address string) *Calendar {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.opened, func(_ string, o opened) bool { return time.Since(o.used) > keepIdle })
	calendar := p.opened[address].Calendar
	if calendar == nil {
		calendar = New(address, p.options)
	}
	p.opened[address] = opened{calendar, time.Now()}
	return calendar
}
