package vault

import (
	"context"
	"errors"
	"time"

	"daybook/bot/work"
)

// Issuer is a platform that lets its people grant access on their own device (RFC 8628).
type Issuer interface {
	// Invite starts a grant for one kind of source.
	Invite(ctx context.Context, consent work.Consent) (Invitation, error)
	// Redeem asks once whether the person has agreed, and returns the secret to save as their Grant.
	Redeem(ctx context.Context, who work.PersonID, code string) (string, error)
	// Renew keeps a saved Grant from lapsing unused. Call it daily.
	Renew(ctx context.Context, who work.PersonID, consent work.Consent) error
}

// Invitation is a page where a person can agree.
type Invitation struct {
	URL      string
	Code     string // a secret, for Redeem
	Lasts    time.Duration
	Interval time.Duration // the least time between two Redeems
}

// Outcomes of an Issuer's calls.
var (
	ErrNotOffered   = errors.New("the app has none of the scopes for it")
	ErrPending      = errors.New("the person has not answered yet")
	ErrSlowDown     = errors.New("asked too often")
	ErrDenied       = errors.New("the person declined")
	ErrOtherAccount = errors.New("another account agreed")
	ErrLapsed       = errors.New("access has lapsed; connect again with /report connect")
)
