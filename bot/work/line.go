package work

import (
	"slices"

	"daybook/bot/workday"
)

// Section is a part of a report. A team may add its own.
type Section string

// The sections that every report has.
const (
	Done     Section = "done"
	Plan     Section = "plan"
	Blockers Section = "blockers"
)

// Standard reports whether every report has the section.
func (s Section) Standard() bool { return s == Done || s == Plan || s == Blockers }

// Origin is who wrote a line.
type Origin string

// The origins. Only the person may change what the person wrote.
const (
	ByPerson Origin = "person"
	ByModel  Origin = "model"
	ByCode   Origin = "code"
)

// Mode is how a draft was made.
type Mode string

// The modes, best first.
const (
	ModeModel   Mode = "model"
	ModeText    Mode = "text"    // the model's prose, tied to evidence line by line
	ModeEarlier Mode = "earlier" // an earlier draft of the same day
	ModePlain   Mode = "plain"   // no model
)

// Audience is the sorted ids of the teams that may see something. Empty means only its author.
type Audience []string

// Includes reports whether team may see it.
func (a Audience) Includes(team string) bool { return slices.Contains(a, team) }

// With is the audience of both.
func (a Audience) With(other Audience) Audience {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, other))))
}

// Within is the part of the audience that is also in other.
func (a Audience) Within(other Audience) Audience {
	return slices.DeleteFunc(slices.Clone(a), func(team string) bool { return !other.Includes(team) })
}

// Line is one statement of a report.
type Line struct {
	ID       int          `json:"id,omitempty"` // stable within its draft, which assigns it
	Section  Section      `json:"section"`
	Text     string       `json:"text"`
	Origin   Origin       `json:"origin"`
	Evidence []string     `json:"evidence"`
	Audience Audience     `json:"audience,omitempty"`
	Tags     []string     `json:"tags,omitempty"`
	Minutes  int          `json:"minutes,omitempty"`
	Day      workday.Date `json:"day,omitempty"` // set when the work is from an earlier day off
	// Project is shown before the text. It is set when the draft spans several.
	Project string `json:"project,omitempty"`
}

// Limits on what a person writes, in characters.
const (
	MaxLineLength    = 6_000
	MaxMessageLength = 40_000
)
