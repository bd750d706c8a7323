package feed

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/bot/work"
	"daybook/store"
)

var accountRows = store.Declare[entry]("feed_accounts", store.Policy{Owner: store.Service, Keep: store.WhileNeeded, Erase: store.Redacted})

type entry struct {
	Account
	Checked time.Time `json:"checked,omitzero"` // when its profile was read
}

// directory maps accounts to addresses and back. Handles and addresses are in lower case.
type directory struct {
	mu       sync.Mutex
	byHandle map[string]entry // nil until loaded
	byEmail  map[string]string
	searches map[string]*search
}

// search is a look-up of one address.
type search struct {
	flight
	answered time.Time
}

func (s *Instance) loadAccounts(ctx context.Context) error {
	d := &s.accounts
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byHandle != nil {
		return nil
	}
	stored := map[string]entry{}
	if err := s.view(ctx, func(r store.Reader) { maps.Insert(stored, accountRows.Scan(r, s.key, store.Range{})) }); err != nil {
		return err
	}
	d.byHandle, d.byEmail, d.searches = stored, map[string]string{}, map[string]*search{}
	for handle, e := range stored {
		for _, email := range e.Emails {
			d.byEmail[email] = handle
		}
	}
	return nil
}

func (d *directory) account(handle string) entry {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.byHandle[handle]
}

func (d *directory) owner(email string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.byEmail[email]
}

// add returns the entries that it changed. An address belongs to the account that showed it last.
func (d *directory) add(accounts []Account, checked time.Time) map[string]entry {
	d.mu.Lock()
	defer d.mu.Unlock()
	changed := map[string]entry{}
	put := func(e entry) { d.byHandle[e.Handle], changed[e.Handle] = e, e }
	for _, a := range accounts {
		handle := strings.ToLower(a.Handle)
		if handle == "" {
			continue
		}
		old := d.byHandle[handle]
		name, _ := excerpt(a.Name, maxTitle)
		e := entry{Account{handle, cmp.Or(name, old.Name), old.Emails}, later(old.Checked, checked)}
		for _, email := range a.Emails {
			email = strings.ToLower(email)
			if email == "" || d.byEmail[email] == handle {
				continue
			}
			if former, ok := d.byHandle[d.byEmail[email]]; ok {
				former.Emails = slices.DeleteFunc(slices.Clone(former.Emails), func(own string) bool { return own == email })
				put(former)
			}
			d.byEmail[email], e.Emails = handle, append(slices.Clip(e.Emails), email)
		}
		if e.Name != old.Name || len(e.Emails) != len(old.Emails) || e.Checked != old.Checked {
			put(e)
		}
	}
	return changed
}

func (s *Instance) saveAccounts(ctx context.Context, accounts []Account, checked time.Time) error {
	changed := s.accounts.add(accounts, checked)
	if len(changed) == 0 {
		return nil
	}
	return s.update(ctx, s.key, func(tx store.Tx) {
		erased := erasedIn(tx)
		for handle := range changed {
			erased.putAccount(tx, s.accounts.account(handle))
		}
	})
}

// refreshProfiles reads the profiles of a project's accounts: once, and again when one is active
// a week later, or a day later if it showed no address.
func (s *Instance) refreshProfiles(ctx context.Context, p Project, held *snapshot) error {
	profiler, ok := s.service.(Profiler)
	if !ok {
		return nil
	}
	active := held.lastActive()
	for _, who := range s.opts.People {
		delete(active, s.configured(who))
	}
	var due []string
	for handle, last := range active {
		e, interval := s.accounts.account(handle), 7*day
		if len(e.Emails) == 0 {
			interval = day
		}
		if last.After(e.Checked.Add(interval)) {
			due = append(due, handle)
		}
	}
	if len(due) == 0 {
		return nil
	}
	profiles, err := profiler.Profiles(ctx, p, due)
	return cmp.Or(s.saveAccounts(context.WithoutCancel(ctx), profiles, s.opts.Now()), err)
}

func (s *Instance) configured(who work.Identity) string {
	return strings.ToLower(strings.TrimPrefix(strings.TrimSpace(who.Accounts[s.kind]), "@"))
}

// handles are a person's accounts: the configured one alone, or else those of their addresses.
func (s *Instance) handles(ctx context.Context, who work.Identity) (handles []string, err error) {
	emails := who.Emails
	if set := s.configured(who); strings.Contains(set, "@") {
		handles, emails = []string{set}, []string{set} // a user name may look like an address
	} else if set != "" {
		return []string{set}, nil
	}
	for _, email := range emails {
		email = strings.ToLower(email)
		if s.accounts.owner(email) == "" {
			err = cmp.Or(err, s.find(ctx, email))
		}
		if handle := s.accounts.owner(email); handle != "" && !slices.Contains(handles, handle) {
			handles = append(handles, handle)
		}
	}
	return handles, err
}

// find asks the service about an address, once a day at most.
func (s *Instance) find(ctx context.Context, email string) error {
	d := &s.accounts
	d.mu.Lock()
	if d.searches[email] == nil {
		d.searches[email] = &search{}
	}
	lookup := d.searches[email]
	d.mu.Unlock()
	return lookup.do(ctx, s.opts.Now, time.Time{}, func(ctx context.Context) error {
		if s.opts.Now().Sub(lookup.answered) < day {
			return nil
		}
		handle, err := s.service.Find(ctx, email)
		if err != nil {
			return err
		}
		lookup.answered = s.opts.Now()
		return s.saveAccounts(ctx, []Account{{Handle: handle, Emails: []string{email}}}, time.Time{})
	})
}
