package ics

import (
	"strings"

	"daybook/store/retry"
)

// A feed is a parsed calendar. It is never changed, so queries share it.
type feed struct {
	series []series
	hours  []availability
	// owner is the calendar's name if that is an address, as Google makes it.
	owner string
	// listsAttendees is false for a calendar that leaves them out, as Outlook's published ones do.
	// There, an event without any may still be a meeting.
	listsAttendees bool
}

func parseFeed(content []byte) (*feed, error) {
	calendars, err := parseComponents(content)
	if err != nil {
		return nil, retry.Permanent(err)
	}
	f := &feed{}
	var events []*event
	withAttendees := 0
	for _, calendar := range calendars {
		zones := newZones(calendar)
		for _, c := range calendar.named("VEVENT") {
			e := readEvent(c, zones)
			e.cancelled = e.cancelled || calendar.is("METHOD", "CANCEL")
			events = append(events, e)
			if len(e.attendees) > 0 {
				withAttendees++
			}
		}
		if name := calendar.first("X-WR-CALNAME").value; strings.Contains(name, "@") && !strings.Contains(name, " ") {
			f.owner = name
		}
		f.hours = append(f.hours, readAvailability(calendar, zones)...)
	}
	f.series = group(events)
	f.listsAttendees = 10*withAttendees > len(events) // a few may have been imported
	return f, nil
}

// group joins each repeating event with the changes to it. Of two versions
// of one thing, the higher SEQUENCE stands, and then the later in the file.
func group(events []*event) []series {
	type key struct {
		uid      string
		replaces moment
	}
	newest, changes := map[key]int{}, map[string][]*event{}
	for _, e := range events {
		newest[key{e.uid, e.replaces}] = max(newest[key{e.uid, e.replaces}], e.sequence)
	}
	type version struct {
		key
		start moment // tells apart different events that were given one UID
	}
	var all []series
	seen, hasMain := map[version]bool{}, map[string]bool{}
	for i := range events {
		e := events[len(events)-1-i]
		v := version{key: key{e.uid, e.replaces}}
		if e.replaces.absent() {
			v.start = e.start
		}
		if seen[v] || e.sequence < newest[v.key] {
			continue
		}
		seen[v] = true
		if e.replaces.absent() {
			all = append(all, series{main: e})
		} else {
			changes[e.uid] = append(changes[e.uid], e)
		}
	}
	for i, s := range all {
		if uid := s.main.uid; !hasMain[uid] {
			all[i].changes, hasMain[uid] = changes[uid], true
			for _, change := range changes[uid] {
				change.inherit(s.main)
			}
		}
	}
	// Someone invited to single occurrences has the changes alone.
	for _, e := range events {
		if !hasMain[e.uid] {
			all, hasMain[e.uid] = append(all, series{changes: changes[e.uid]}), true
		}
	}
	return all
}
