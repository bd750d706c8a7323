// Package feed turns a forge or tracker into sources of evidence. An adapter says what changed
// (Service); the feed syncs each project once for everyone (project.go), keeps what it read
// (record.go), and matches accounts to people (accounts.go).
//
// An item is always read whole and replaces its earlier copy, so reading it twice changes nothing.
package feed

import (
	"context"
	"time"

	"daybook/bot/work"
)

// Service is one forge or tracker. It keeps no state between calls.
type Service interface {
	// Name is the product's name: GitHub.
	Name() string
	// Host tells installations apart.
	Host() string
	// Projects finds the project of that name, or those of the organisation or group.
	Projects(ctx context.Context, name string) ([]Project, error)
	// Changes lists a project's items without their histories.
	Changes(ctx context.Context, p Project, opts ListOptions) (Changes, error)
	// Find names the account that an address belongs to, or none.
	Find(ctx context.Context, email string) (handle string, err error)
}

// Profiler is a Service whose listings leave out addresses, but which can look them up.
type Profiler interface {
	// Profiles gives the verified addresses of accounts active in a project.
	// With an error it returns those that it got to.
	Profiles(ctx context.Context, p Project, handles []string) ([]Account, error)
}

// Prober is a Service that can hide work from a token without an error, and can test for that.
type Prober interface {
	Probe(ctx context.Context, p Project) error
}

// Project is a repository or a tracker's project.
type Project struct {
	Path  string `json:"path"` // acme/api, PAY
	URL   string `json:"url,omitempty"`
	Clone string `json:"clone,omitempty"`
}

// Account is a user of a service. The zero Account stands for a bot or a deleted user.
type Account struct {
	Handle string   `json:"handle"`
	Name   string   `json:"name,omitempty"`
	Emails []string `json:"emails,omitempty"`
}

// ListOptions says which items to list. Listing more does no harm.
type ListOptions struct {
	Now   time.Time
	Since time.Time // everything updated since then
	// Open also asks for all open work, however long ago it changed; see Idle.
	Open bool
	// Cursor is the one from the last listing, if that listing still answers the question.
	Cursor string
}

// Idle is how long a request or issue may lie untouched and still be a plan candidate.
const Idle = 14 * day

// Oldest is how far back a forge's listing must go.
func (o ListOptions) Oldest() time.Time {
	if o.Open {
		return earlier(o.Since, o.Now.Add(-Idle))
	}
	return o.Since
}

// Changes is a listing.
type Changes struct {
	Items  []Item
	Cursor string
	// TimestampSlack is how long after its Updated time an item may change without a new one.
	TimestampSlack time.Duration
}

// Item is a request, an issue or a ticket.
type Item struct {
	ID      string // unique in the service
	Request bool
	Key     string // its number, or a ticket's key
	Ref     string // #12, !12, PAY-7
	Title   string
	Body    string
	URL     string
	Branch  string
	Status  string
	Updated time.Time
	Owners  []Account // whose open work it is
	Acts    []Act
	Commits []string // a request's own
	Merges  []string // those that merging it made
	// Confidential leaves out its text, which some of the team may not be allowed to see.
	Confidential bool
	// History adds what the listing lacks. It is called only for an item that changed,
	// with Branch set if an earlier call found it.
	History func(ctx context.Context, item *Item) error
}

// Act is one thing that someone did to an item.
type Act struct {
	ID     string // unique in the item
	Kind   work.Kind
	By     Account
	At     time.Time
	Body   string
	URL    string // if it has one of its own
	Status string
}

// Opening is the ID of the act that creates an item. It sorts before others of the same second.
const Opening = "0"

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
