// Package ics reads meetings, leave and working hours from an iCalendar file or URL.
package ics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store/retry"
)

// Options say what a calendar is called and how far its location is trusted.
type Options struct {
	// Name is what cards call it. The default is "calendar".
	Name string
	// Untrusted marks a location that a member supplied. It must be a URL,
	// and may reach only public addresses and AllowHosts.
	Untrusted bool
	// AllowHosts are hosts, each with or without a port, that the operator vouches for.
	AllowHosts []string
}

// Calendar is a work.Source and a work.Checker. Its events belong to whoever asks.
type Calendar struct {
	location string // a secret, if it is a URL
	options  Options
	client   *http.Client

	loading singleflight.Group
	last    snapshot // only the one load in flight touches it
}

// New does no I/O. The location is a path, or an http, https or webcal URL.
func New(location string, options Options) *Calendar {
	return &Calendar{location: strings.TrimSpace(location), options: options, client: newClient(options)}
}

// Name never holds the location.
func (c *Calendar) Name() string { return cmp.Or(c.options.Name, "calendar") }

// expandTime bounds the work that one calendar's rules can cause.
const expandTime = 5 * time.Second

// Evidence lists the meetings and leave that overlap the span, in order. An event that may
// overlap it but cannot be read is reported in the error, beside the others.
func (c *Calendar) Evidence(ctx context.Context, q work.Query) ([]work.Evidence, error) {
	found, err := c.events(ctx, q)
	return slices.DeleteFunc(found, func(e work.Evidence) bool { return e.Kind == "" }), err
}

// events also lists those that are not work, with no kind.
func (c *Calendar) events(ctx context.Context, q work.Query) ([]work.Evidence, error) {
	feed, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, expandTime, retry.Permanent(errors.New("its repeating events take too long to work out")))
	defer cancel()
	var (
		found    []work.Evidence
		problems []error
	)
	who := q.Who
	who.Emails = append(slices.Clip(who.Emails), feed.owner)
	for _, s := range feed.series {
		if ctx.Err() != nil {
			return found, context.Cause(ctx)
		}
		occurrences, err := s.within(q.Span)
		if err != nil {
			problems = append(problems, err)
		}
		for _, o := range occurrences {
			if !o.cancelled && !slices.ContainsFunc(o.declined, who.Uses) {
				found = append(found, c.evidence(o, feed.kindOf(o.event, who), who, q.Span.From.Location()))
			}
		}
		if len(found) > maxOccurrences {
			return nil, retry.Permanent(fmt.Errorf("it has more than %d events in that span", maxOccurrences))
		}
	}
	slices.SortFunc(found, func(a, b work.Evidence) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return slices.CompactFunc(found, func(a, b work.Evidence) bool { return a.ID == b.ID }), retry.PermanentIfAny(problems)
}

func (c *Calendar) evidence(o occurrence, kind work.Kind, who work.Identity, zone *time.Location) work.Evidence {
	e := work.Evidence{
		ID: o.id, Source: c.Name(), Kind: kind, Person: who.Emails[0],
		At: o.From.In(zone), End: o.To.In(zone), AllDay: o.start.date, Private: o.private,
	}
	if !o.private {
		e.Title = o.title
	}
	if !e.AllDay {
		e.Minutes = int(e.End.Sub(e.At).Minutes())
	}
	return e
}

// Check reads the calendar, and works out the week ahead.
func (c *Calendar) Check(ctx context.Context) []work.Check {
	check := work.Check{Subject: c.Name()}
	if _, err := c.load(ctx); err != nil {
		check.Problem = err.Error()
		check.Fix = "Give the path of an .ics file, or copy the ICS address again from the calendar's sharing settings."
	} else if _, err := c.Evidence(ctx, work.Query{Span: weekFrom(time.Now().UTC())}); err != nil {
		check.Problem, check.Warning = err.Error(), true
		check.Fix = "Correct or delete that event in the calendar."
	}
	return []work.Check{check}
}

func weekFrom(t time.Time) workday.Span { return workday.Span{From: t, To: t.AddDate(0, 0, 7)} }
