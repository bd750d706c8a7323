package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/incident"
	"daybook/store"
)

// blockers holds each blocker from when it is confirmed until its owner resolves it.
var blockers = store.Declare[Blocker]("blockers", store.Policy{
	Owner: store.Person, Keep: engine.KeepRecent, Age: store.AgeOf(Blocker.resolvedAt), Erase: store.Deleted,
	Redact: store.RedactIf(withoutHelper),
})

// Blocker is a confirmed line of the blockers section, followed from day to day until it is resolved.
type Blocker struct {
	Since    workday.Date  `json:"since"`
	Line     int           `json:"line"` // in that day's report
	Text     string        `json:"text"`
	Audience work.Audience `json:"audience,omitempty"`
	// AsOf is the day of the report that last set Text and Audience.
	AsOf workday.Date `json:"as_of,omitempty"`
	// Reworded is the owner's wording at check-in, which is private until a report confirms it.
	Reworded string          `json:"reworded,omitempty"`
	Helpers  []work.PersonID `json:"helpers,omitempty"`
	Resolved bool            `json:"resolved,omitempty"`
}

var (
	escalateTask = bot.NewTask[string]("blocker.escalate", bot.SendsMessage)
	helpTask     = bot.NewTask[helper]("blocker.help", bot.SendsMessage)
)

// leadUnknown is the incident of a lead whose configured address matches no channel member.
const leadUnknown incident.Kind = "lead"

// blockerPrefix starts the id of the evidence that carries a blocker into a later draft.
const blockerPrefix = "blocker:"

// ID is unique among one person's blockers, and sorts them by age.
func (b Blocker) ID() string         { return fmt.Sprintf("%s.%06d", b.Since, b.Line) }
func (b Blocker) evidenceID() string { return blockerPrefix + b.ID() }

// Worded is the day of the report that the blocker's text comes from.
func (b Blocker) Worded() workday.Date { return max(b.Since, b.AsOf) }

// resolvedAt dates a resolved blocker for expiry. It is zero for an open one, which never expires.
func (b Blocker) resolvedAt() time.Time {
	if !b.Resolved {
		return time.Time{}
	}
	return b.Worded().Midnight()
}

func (b Blocker) carriedBy(l work.Line) bool { return slices.Contains(l.Evidence, b.evidenceID()) }

// statedBy reports whether a line in the blockers section of a day's report is this blocker.
func (b Blocker) statedBy(l work.Line, day workday.Date) bool {
	return b.carriedBy(l) || b.Since == day && b.Line == l.ID || !b.Resolved && b.Text == l.Text
}

// asLine is the blocker as its owner sees it.
func (b Blocker) asLine() work.Line {
	return work.Line{Section: work.Blockers, Text: cmp.Or(b.Reworded, b.Text), Origin: work.ByPerson, Audience: b.Audience}
}

func registerBlockers(e *engine.Engine) {
	e.OnAction("blocker.resolve", func(t *engine.Tx, a chat.Action) {
		if b, found := blockers.Get(t, t.Key, a.Target); found && !b.Resolved {
			resolveBlocker(t, b)
		}
	})
	e.OnAction("blocker.help", offerHelp)
	engine.OnTx(e, helpTask, recordHelper)
	engine.OnTx(e, escalateTask, escalate)
}

// OpenBlockers returns a person's unresolved blockers, oldest first.
func OpenBlockers(r store.Reader, id work.PersonID) (open []Blocker) {
	for _, b := range blockers.Scan(r, store.Key(id), store.Range{}) {
		if !b.Resolved {
			open = append(open, b)
		}
	}
	return open
}

// syncBlockers follows a day's report: a new line opens a blocker, and taking a carried one out resolves it.
func syncBlockers(t *engine.Tx, d work.Draft, before, after work.Report) {
	day, lines := d.Days.First, work.In(work.Blockers, after.Lines)
	var changed work.Audience
	for id, b := range blockers.Scan(t, t.Key, store.Range{}) {
		at := slices.IndexFunc(lines, func(l work.Line) bool { return b.statedBy(l, day) })
		switch {
		case at >= 0:
			if day >= b.AsOf {
				audience := lines[at].Audience
				if was := slices.IndexFunc(before.Lines, func(l work.Line) bool { return l.ID == lines[at].ID }); was >= 0 && slices.Equal(before.Lines[was].Audience, audience) {
					audience = b.Audience // it may have followed its owner to another team since
				}
				if lines[at].Text != b.Text {
					b.Reworded = ""
				}
				if lines[at].Text != b.Text || !slices.Equal(audience, b.Audience) {
					changed = changed.With(b.Audience).With(audience)
				}
				b.Text, b.Audience, b.AsOf = lines[at].Text, audience, day
				blockers.Put(t.Step, id, b)
			}
			lines = slices.Delete(lines, at, at+1)
		case b.Since == day:
			changed = changed.With(b.Audience)
			blockers.Delete(t.Step, id)
		case !b.Resolved && d.State == work.Confirmed && slices.ContainsFunc(d.Removed, b.carriedBy):
			b.Resolved, changed = true, changed.With(b.Audience)
			blockers.Put(t.Step, id, b)
		case b.AsOf == day:
			changed = changed.With(b.Audience).With(revertBlocker(t, b))
		}
	}
	for _, line := range lines {
		carried := slices.ContainsFunc(line.Evidence, func(id string) bool { return strings.HasPrefix(id, blockerPrefix) })
		// If the last edition had this line too, its blocker was resolved and has expired, so do not reopen it.
		if !carried && !slices.ContainsFunc(work.In(work.Blockers, before.Lines), func(l work.Line) bool { return l.ID == line.ID }) {
			changed = changed.With(line.Audience)
			openBlocker(t, Blocker{Since: day, Line: line.ID, Text: line.Text, Audience: line.Audience})
		}
	}
	if before.Edition == 0 { // a first post brings its teams' digests up to date itself
		changed = slices.DeleteFunc(changed, after.Audience().Includes)
	}
	for _, hook := range t.Hooks.BlockerChanged {
		hook(t, changed)
	}
}

// revertBlocker gives a blocker the text and audience of the last report that still states it, and returns that audience.
// With no such report, the blocker goes.
func revertBlocker(t *engine.Tx, b Blocker) work.Audience {
	days := engine.Within(workday.Days{First: b.Since, Last: b.AsOf})
	b.Text, b.Audience, b.AsOf = "", nil, ""
	for _, report := range work.Reports.Scan(t, t.Key, days) {
		for _, line := range work.In(work.Blockers, report.Lines) {
			if report.Days.Single() && b.statedBy(line, report.Days.First) {
				b.Text, b.Audience, b.AsOf = line.Text, currentAudience(t.View, line, report.Evidence, report.Confirmed), report.Days.First
				break
			}
		}
	}
	if b.AsOf == "" {
		blockers.Delete(t.Step, b.ID())
	} else {
		blockers.Put(t.Step, b.ID(), b)
	}
	return b.Audience
}

func openBlocker(t *engine.Tx, b Blocker) {
	blockers.Put(t.Step, b.ID(), b)
	settings, old := t.Me.Settings, b.Since
	for range 3 { // two whole working days must pass
		old = settings.Calendar.Next(old)
	}
	escalateTask.At(t.Step, t.Key, b.ID(), settings.Hours.Shift(old, settings.Zone).From, b.ID())
}

func resolveBlocker(t *engine.Tx, b Blocker) {
	b.Resolved = true
	blockerChanged(t, b)
}

func blockerChanged(t *engine.Tx, b Blocker) {
	blockers.Put(t.Step, b.ID(), b)
	for _, hook := range t.Hooks.BlockerChanged {
		hook(t, b.Audience)
	}
}

func resolveButton(v *engine.View, b Blocker) chat.Button {
	return v.Button("button.resolve", "", chat.Action{Name: "blocker.resolve", Target: b.ID()})
}
