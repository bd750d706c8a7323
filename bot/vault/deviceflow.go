package vault

import (
	"context"
	"errors"
	"time"

	"daybook/bot/work"
)

// DeviceFlow is a platform that lets its people grant access on their own device (RFC 8628).
type DeviceFlow interface {
	// Start starts a grant for one kind of source.
	Start(ctx context.Context, consent work.Consent) (Authorization, error)
	// Poll asks once whether the person has agreed, and returns the secret to save as their Grant.
	Poll(ctx context.Context, who work.PersonID, code string) (string, error)
	// Renew keeps a saved Grant from expiring unused. Call it daily.
	Renew(ctx context.Context, who work.PersonID, consent work.Consent) error
}

// Authorization is a page where a person can agree.
type Authorization struct {
	URL      string
	Code     string // a secret, for Poll
	Lasts    time.Duration
	Interval time.Duration // the least time between two Polls
}

// Outcomes of a DeviceFlow's calls.
var (
	ErrNotOffered   = errors.New("the app has none of the scopes for it")
	ErrPending      = errors.New("the person has not answered yet")
	ErrSlowDown     = errors.New("asked too often")
	ErrDenied       = errors.New("the person declined")
	ErrOtherAccount = errors.New("another account agreed")
	ErrExpired      = errors.New("access has lapsed; connect again with /report connect")
)
