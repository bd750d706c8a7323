// Package inspect reads the store for operators: timelines, replays, jobs and figures.
package inspect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
)

// Timeline is all that one trigger caused.
type Timeline struct {
	ID     string  `json:"id"`
	Events []Event `json:"entries"`
	// Jobs are those of the run that have failed or are still to finish.
	Jobs []Job `json:"jobs"`

	began string // the id of its first row
}

// Event is an entry, with the person or team whose step recorded it.
type Event struct {
	Key store.Key `json:"key"`
	trace.Entry
}

// Find returns the timelines of those ids that still have one, oldest first.
func Find(r store.Reader, now time.Time, ids ...string) []Timeline {
	wanted := map[string]*Timeline{}
	for _, id := range ids {
		wanted[id] = &Timeline{ID: id, Events: []Event{}, Jobs: []Job{}}
	}
	var rows []store.Row
	for row := range r.Scan(string(bot.Traces), "", store.Range{}) {
		if wanted[string(traceID(row))] != nil {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b store.Row) int { return cmp.Compare(a.ID, b.ID) })
	for _, row := range rows {
		traced := decode(r, row)
		t := wanted[traced.ID]
		t.began = cmp.Or(t.began, row.ID)
		for _, entry := range traced.Entries {
			entry.Error = masked(entry.Error)
			t.Events = append(t.Events, Event{row.Key, entry})
		}
	}
	for _, job := range Jobs(r, now) {
		if t := wanted[job.Trace]; t != nil && job.State != Timer {
			t.Jobs = append(t.Jobs, job)
		}
	}
	var found []Timeline
	for _, t := range wanted {
		if len(t.Events)+len(t.Jobs) > 0 {
			found = append(found, *t)
		}
	}
	slices.SortFunc(found, func(a, b Timeline) int { return cmp.Or(cmp.Compare(a.began, b.began), cmp.Compare(a.ID, b.ID)) })
	return found
}

// OfDays returns a person's runs during a span, and their later runs that concern its days.
func OfDays(r store.Reader, now time.Time, person work.PersonID, days workday.Days, span workday.Span) []Timeline {
	var ids []string
	concerns := func(e trace.Entry) bool {
		return span.Contains(e.At) || e.Stage == trace.State && days.Contains(workday.ParseDays(e.Name).First)
	}
	for _, traced := range bot.Traces.Scan(r, store.Key(person), store.Range{From: store.Stamp(span.From)}) {
		if slices.ContainsFunc(traced.Entries, concerns) {
			ids = append(ids, traced.ID)
		}
	}
	found := Find(r, now, ids...)
	// A run that reached many people, such as the reading of a channel, shows only this one's part.
	others := func(key store.Key) bool { return key != store.Key(person) && work.People.Has(r, key, "") }
	for i := range found {
		found[i].Events = slices.DeleteFunc(found[i].Events, func(e Event) bool { return others(e.Key) })
		found[i].Jobs = slices.DeleteFunc(found[i].Jobs, func(j Job) bool { return others(j.Key) })
	}
	return found
}

// Authors lists the keys whose text the timeline holds.
func (t Timeline) Authors() (keys []string) {
	for _, e := range t.Events {
		if e.Text != "" {
			keys = append(keys, string(e.Key))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// WithoutText is the timeline with nothing that a person or a model wrote.
func (t Timeline) WithoutText() Timeline {
	t.Events = slices.Clone(t.Events)
	for i := range t.Events {
		t.Events[i].Text = ""
	}
	return t
}

// Details words an entry's figures and error.
func (e Event) Details() string {
	var parts []string
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(e.Outcome != "", "%s", e.Outcome)
	switch e.Stage {
	case trace.Source, trace.Input, trace.Drafted:
		add(true, "evidence %d", e.Count)
	case trace.Prompt:
		add(true, "about %d tokens", e.Count)
	case trace.Verdict:
		add(e.Count > 0, "faults %d", e.Count)
	case trace.State:
		add(true, "revision %d", e.Count)
	case trace.Archived:
		add(true, "edition %d", e.Count)
	default:
		add(e.Count > 0, "count %d", e.Count)
	}
	add(e.Attempt > 1, "attempt %d", e.Attempt)
	add(e.TokensIn+e.TokensOut > 0, "tokens %d in, %d out", e.TokensIn, e.TokensOut)
	add(e.Waited >= time.Millisecond, "waited %s", Brief(e.Waited))
	add(e.Took >= time.Millisecond, "took %s", Brief(e.Took))
	add(e.Error != "", "ERROR: %s", e.Error)
	return strings.Join(parts, ", ")
}

// Brief writes a duration no more exactly than a reader needs.
func Brief(d time.Duration) string {
	switch {
	case d >= time.Minute:
		return d.Round(time.Second).String()
	case d >= time.Second:
		return d.Round(100 * time.Millisecond).String()
	case d >= time.Millisecond:
		return d.Round(time.Millisecond).String()
	}
	return "<1ms"
}

// traceID reads a row's id without decoding its entries, which is what makes a search of every trace quick.
func traceID(row store.Row) []byte {
	_, rest, _ := bytes.Cut(row.Value, []byte(`"id":"`))
	id, _, _ := bytes.Cut(rest, []byte(`"`))
	return id
}

func decode(r store.Reader, row store.Row) (traced bot.Traced) {
	if err := json.Unmarshal(row.Value, &traced); err != nil {
		r.Fail(fmt.Errorf("decode trace %s of %s: %w", row.ID, row.Key, err))
	}
	return traced
}
