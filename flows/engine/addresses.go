package engine

import (
	"context"
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/store"
)

// addresses maps the addresses of admins and leads to people. A row's id is the address, a space and the person.
var addresses = store.Declare[work.PersonID]("addresses", store.Policy{
	Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Redacted,
	Redact: store.DeleteIf(func(person store.Key, id string) bool { return strings.HasSuffix(id, " "+string(person)) }),
})

var indexTask = bot.NewTask[work.PersonID]("addresses.index", bot.Silent)

func (e *Engine) registerAddresses() {
	indexTask.Step(e.Bot, e.indexAddresses)
	e.Hooks.PersonChanged = append(e.Hooks.PersonChanged, func(t *Tx, _ work.Member) {
		if len(e.unindexed(t, t.Me)) > 0 {
			indexTask.Now(t.Step, AdminsKey, string(t.Me.ID), t.Me.ID)
		}
	})
	// The configuration may name someone new.
	e.Hooks.Start = append(e.Hooks.Start, func(ctx context.Context) error {
		var missing []work.PersonID
		err := e.Bot.Store.View(ctx, func(r store.Reader) error {
			for _, person := range work.People.All(r) {
				if len(e.unindexed(r, e.Roles(person))) > 0 {
					missing = append(missing, person.ID)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		return e.Bot.Update(ctx, AdminsKey, func(s *bot.Step) {
			for _, id := range missing {
				e.indexAddresses(s, id)
			}
		})
	})
}

func (e *Engine) indexAddresses(s *bot.Step, person work.PersonID) {
	for _, id := range e.unindexed(s, e.Member(s, person)) {
		addresses.Put(s, id, person)
	}
	for _, hook := range e.Hooks.NamedFound {
		hook(s)
	}
}

// unindexed returns the ids of the rows that addresses lacks for a person.
func (e *Engine) unindexed(r store.Reader, m work.Member) (ids []string) {
	for _, address := range m.Vouched().Emails {
		address = strings.ToLower(address)
		named := e.teams.indexes[address] != nil || e.Org.Admins.Include(work.Identity{Emails: []string{address}})
		if id := address + " " + string(m.ID); named && !addresses.Has(r, AdminsKey, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Named returns the ids of the people whom a list of admins or leads names, leaving out guests.
func (e *Engine) Named(r store.Reader, names work.Names) (ids []work.PersonID) {
	for _, name := range names {
		if !strings.Contains(name, "@") {
			ids = append(ids, work.PersonID(name))
			continue
		}
		for _, id := range addresses.Scan(r, AdminsKey, store.Range{Prefix: strings.ToLower(name) + " "}) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id work.PersonID) bool {
		m := e.Member(r, id)
		return m.Outsider || !names.Include(m.Vouched())
	})
}
