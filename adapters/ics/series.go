package ics

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"daybook/bot/workday"
)

// A series is an event with the changes to its occurrences. Either may be missing.
type series struct {
	main    *event
	changes []*event
}

// An occurrence is an event at one time.
type occurrence struct {
	*event
	workday.Span
	id string
}

// within lists the occurrences that overlap a span, cancelled ones among them.
func (s series) within(span workday.Span) (found []occurrence, problem error) {
	reader := span.From.Location()
	add := func(e *event, original moment, at workday.Span) {
		if at.From.Before(span.To) && (at.To.After(span.From) || span.Contains(at.From)) {
			found = append(found, occurrence{e, at, s.id(e, original)})
		}
	}
	for _, change := range s.changes {
		switch {
		case !change.near(span).Contains(change.start.wall):
		case change.problem != nil:
			problem = change.fail(change.problem)
		default:
			add(change, change.replaces, change.from(change.start, reader))
		}
	}
	main := s.main
	if main == nil || main.cancelled {
		return found, problem
	}
	walls := s.near(span)
	starts, err := main.starts(walls, reader)
	if main.problem != nil && (len(starts) > 0 || main.start.absent()) || err != nil {
		return found, main.fail(cmp.Or(main.problem, err))
	}
	if len(starts) == 0 {
		return found, problem
	}
	gone := s.exceptions(reader)
	for _, p := range starts {
		if gone.has(p.start, reader) {
			continue
		}
		switch change := s.lastFutureChange(p.start, reader); {
		case change != nil:
			add(change, p.start, change.from(p.start.at(p.start.wall.Add(s.shift(change, reader))), reader))
		case p.hasLength():
			add(main, p.start, p.from(p.start, reader))
		default:
			add(main, p.start, main.from(p.start, reader))
		}
	}
	return found, problem
}

// starts lists the occurrences that an event's own rules and dates put within walls.
func (e *event) starts(walls workday.Span, reader *time.Location) (found []period, err error) {
	if len(e.rules)+len(e.exceptRules) > maxRules {
		return nil, errBadRule
	}
	if walls.Contains(e.start.wall) {
		found = append(found, period{start: e.start})
	}
	for i, text := range slices.Concat(e.rules, e.exceptRules) {
		readings, err := expand(text, e.start, walls, reader)
		if err != nil {
			return nil, err
		}
		if i >= len(e.rules) {
			found = slices.DeleteFunc(found, func(p period) bool {
				_, excepted := slices.BinarySearchFunc(readings, p.start.wall, time.Time.Compare)
				return excepted
			})
			continue
		}
		for _, wall := range readings {
			if !wall.Equal(e.start.wall) {
				found = append(found, period{start: e.start.at(wall)})
			}
		}
	}
	for _, extra := range e.extra {
		if extra.start.date || e.start.date {
			extra.start = e.start.at(extra.start.day().Add(e.start.wall.Sub(e.start.wall.Truncate(day))))
		}
		extra.start = extra.start.inZoneOf(e.start)
		if extra.near(walls).Contains(extra.start.wall) {
			found = append(found, extra)
		}
	}
	return found, nil
}

// near widens the main event's range by how far its "this and future" changes move it.
func (s series) near(span workday.Span) workday.Span {
	walls := s.main.near(span)
	for _, change := range s.changes {
		if change.andFuture {
			moved, shift := change.near(span), s.shift(change, span.From.Location())
			walls.From = slices.MinFunc([]time.Time{walls.From, moved.From.Add(-shift)}, time.Time.Compare)
			walls.To = slices.MaxFunc([]time.Time{walls.To, moved.To.Add(-shift)}, time.Time.Compare)
		}
	}
	return walls
}

func (s series) shift(change *event, reader *time.Location) time.Duration {
	return change.start.instant(reader).Sub(s.original(change.replaces).instant(reader))
}

// lastFutureChange is the last "this and future" change before an occurrence, if there is one.
func (s series) lastFutureChange(start moment, reader *time.Location) (last *event) {
	for _, change := range s.changes {
		if change.andFuture && s.original(change.replaces).instant(reader).Before(start.instant(reader)) &&
			(last == nil || change.replaces.wall.After(last.replaces.wall)) {
			last = change
		}
	}
	return last
}

// original puts a reference to an occurrence in the terms of the main event.
func (s series) original(m moment) moment {
	switch {
	case s.main == nil:
		return m
	case s.main.start.date:
		return moment{wall: m.day(), date: true}
	}
	return m.inZoneOf(s.main.start)
}

// exceptions are the occurrences that were deleted or replaced, by date or by instant.
type exceptions struct{ dates, instants map[int64]bool }

func (s series) exceptions(reader *time.Location) exceptions {
	gone := exceptions{map[int64]bool{}, map[int64]bool{}}
	all := slices.Clip(s.main.except)
	for _, change := range s.changes {
		all = append(all, change.replaces)
	}
	for _, m := range all {
		m = s.original(m)
		if m.date {
			gone.dates[m.wall.Unix()] = true
		} else {
			gone.instants[m.instant(reader).Unix()] = true
		}
	}
	return gone
}

func (e exceptions) has(start moment, reader *time.Location) bool {
	return e.dates[start.wall.Truncate(day).Unix()] || e.instants[start.instant(reader).Unix()]
}

// id is the same in every copy of the event, and stays when an occurrence is moved.
// The UID is hashed because it may hold an address or a title.
func (s series) id(e *event, original moment) string {
	uid := sha256.Sum256([]byte(e.uid))
	return fmt.Sprintf("ics:%x:%s", uid[:8], s.original(original).instant(time.UTC).UTC().Format("20060102T150405"))
}
