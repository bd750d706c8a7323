package work

import (
	"context"
	"time"

	"daybook/bot/workday"
	"daybook/store"
)

// Source is a place where work leaves traces. It is safe for concurrent use.
type Source interface {
	// Name is what a card calls the source. It holds no credential.
	Name() string
	// Evidence returns what matches the query, in a slice that the caller owns.
	// With an error it may also return the part that it could read.
	Evidence(ctx context.Context, q Query) ([]Evidence, error)
}

// Query asks for one person's evidence in a span, or everyone's.
type Query struct {
	Span     workday.Span // in the person's zone
	Who      Identity
	Everyone bool
}

// AuthorLister is a Source that knows who has worked in it.
type AuthorLister interface {
	// Authors lists everyone, most recently active first.
	Authors(ctx context.Context) ([]Author, error)
}

// Author is someone who has worked in a source.
type Author struct {
	Name   string
	Emails []string // the main address first, then those mapped to it
	Last   time.Time
}

// Check is one finding of `daybook doctor`.
type Check struct {
	Subject string `json:"subject"`
	Problem string `json:"problem,omitempty"` // empty when it passed
	Fix     string `json:"mend,omitempty"`
	Warning bool   `json:"warning,omitempty"` // Daybook works all the same
}

// Checker is a platform, source or model that can examine its own setup.
type Checker interface {
	Check(ctx context.Context) []Check
}

// Eraser takes a person out of what a source keeps in the store. It is safe to repeat.
type Eraser func(ctx context.Context, db store.Store, who Identity) error
