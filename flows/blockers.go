package flows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
	"daybook/store"
)

// blockers holds each blocker from when it is confirmed until its owner resolves it.
var blockers = store.Declare[blocker]("blockers", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type blocker struct {
	Since    workday.Date  `json:"since"`
	Line     int           `json:"line"` // in that day's report
	Text     string        `json:"text"`
	Audience work.Audience `json:"audience,omitempty"`
	// AsOf is the day of the report that last set Text and Audience.
	AsOf workday.Date `json:"as_of,omitempty"`
	// Reworded is the owner's wording at check-in, which is private until a report confirms it.
	Reworded string          `json:"reworded,omitempty"`
	Helpers  []work.PersonID `json:"helpers,omitempty"`
	// Resolved ones stay a while, so that amending their report does not reopen them.
	Resolved bool `json:"resolved,omitempty"`
}

var (
	escalateTask = bot.NewTask[string]("blocker.escalate", bot.SendsMessage)
	helpTask     = bot.NewTask[helper]("blocker.help", bot.SendsMessage)
)

// LeadUnknown is a lead, named by address, whom no channel's members include.
const LeadUnknown IncidentKind = "lead"

type helper struct {
	Blocker string        `json:"blocker"`
	Person  work.PersonID `json:"person"`
}

func (b blocker) id() string         { return fmt.Sprintf("%s.%06d", b.Since, b.Line) }
func (b blocker) evidenceID() string { return "blocker:" + b.id() }

// line is the blocker as its owner sees it.
func (b blocker) line() work.Line {
	return work.Line{Section: work.Blockers, Text: cmp.Or(b.Reworded, b.Text), Origin: work.ByPerson, Audience: b.Audience}
}

func (f *Flows) registerBlockers() {
	f.onAction("blocker.resolve", func(t *turn, a chat.Action) {
		if b, found := blockers.Get(t, t.key, a.Target); found && !b.Resolved {
			t.resolveBlocker(b)
		}
	})
	f.onAction("blocker.help", (*turn).offerHelp)
	onTurn(f, helpTask, (*turn).hearOfHelp)
	onTurn(f, escalateTask, (*turn).escalate)
}

func openBlockers(r store.Reader, id work.PersonID) (open []blocker) {
	for _, b := range blockers.Scan(r, store.Key(id), store.Range{}) {
		if !b.Resolved {
			open = append(open, b)
		}
	}
	return open
}

// syncBlockers follows a day's report: a new line opens a blocker, and taking a
// carried one out resolves it. It returns the teams whose blockers it touched.
func (t *turn) syncBlockers(d work.Draft) (teams work.Audience) {
	day := d.Days.First
	var lines []work.Line
	if d.State == work.Confirmed {
		lines = work.In(work.Blockers, d.Lines)
	}
	carried := byID(d.Evidence)
	for id, b := range blockers.Scan(t, t.key, store.Range{}) {
		at := slices.IndexFunc(lines, func(l work.Line) bool {
			return slices.Contains(l.Evidence, b.evidenceID()) || b.Since == day && b.Line == l.ID || !b.Resolved && b.Text == l.Text
		})
		switch {
		case at >= 0:
			if day >= b.AsOf {
				if lines[at].Text != b.Text {
					b.Reworded = ""
				}
				teams = teams.With(b.Audience)
				b.Text, b.Audience, b.AsOf = lines[at].Text, lines[at].Audience, day
				blockers.Put(t.step, id, b)
			}
			lines = slices.Delete(lines, at, at+1)
		case b.Since == day || b.Resolved && b.Since < day.Add(-4*lateDays):
			blockers.Delete(t.step, id)
		case !b.Resolved && d.State == work.Confirmed && carried[b.evidenceID()].ID != "":
			b.Resolved, teams = true, teams.With(b.Audience)
			blockers.Put(t.step, id, b)
		}
	}
	for _, line := range lines {
		if !slices.ContainsFunc(line.Evidence, func(id string) bool { return strings.HasPrefix(id, "blocker:") }) {
			t.openBlocker(blocker{Since: day, Line: line.ID, Text: line.Text, Audience: line.Audience})
		}
	}
	return teams
}

func (t *turn) openBlocker(b blocker) {
	blockers.Put(t.step, b.id(), b)
	settings, old := t.me.Settings, b.Since
	for range 3 { // two whole working days must pass
		old = settings.Calendar.Next(old)
	}
	escalateTask.At(t.step, t.key, b.id(), settings.Hours.Shift(old, settings.Zone).From, b.id())
}

func (t *turn) resolveBlocker(b blocker) {
	b.Resolved = true
	t.blockerChanged(b)
}

func (t *turn) blockerChanged(b blocker) {
	blockers.Put(t.step, b.id(), b)
	for _, team := range b.Audience {
		digestTask.Now(t.step, teamKey(team), "", "")
	}
}

func (t *turn) escalate(id string) {
	b, found := blockers.Get(t, t.key, id)
	var leads work.Names
	for _, team := range t.me.Teams {
		if found && !b.Resolved && b.Audience.Includes(team.Name) {
			leads = append(leads, team.Lead...)
		}
	}
	known := t.named(t, leads)
	if len(known) == 0 && len(leads) > 0 {
		raise(t.step, Incident{ID: "lead/" + leads[0], Kind: LeadUnknown, Args: words.Args{words.Arg("Lead", leads[0])}})
	}
	others := slices.DeleteFunc(known, func(lead work.PersonID) bool { return lead == t.me.ID })
	notify(t.step, notice{Name: string(t.me.ID) + id, Sentence: "blocker.old", Args: words.Args{words.Arg("Person", t.me.Name), words.Arg("Blocker", b.Text)}, Day: b.Since}, others...)
}

func (t *turn) offerHelp(a chat.Action) {
	owner := work.PersonID(a.Target)
	switch b, found := blockers.Get(t, store.Key(owner), a.Arg); {
	case !found || b.Resolved || !t.canRead(b.Audience):
		t.tell("blocker.gone")
	case owner == t.me.ID:
		t.send(chat.Text(t.T("blocker.own", words.Arg("Blocker", b.Text)), t.resolveButton(b)))
	default:
		helpTask.Now(t.step, store.Key(owner), a.Arg+"/"+string(t.me.ID), helper{a.Arg, t.me.ID})
		t.tell("blocker.offered", words.Arg("Person", t.member(t, owner).Name))
	}
}

func (t *turn) hearOfHelp(h helper) {
	b, found := blockers.Get(t, t.key, h.Blocker)
	if !found || b.Resolved || slices.Contains(b.Helpers, h.Person) {
		return
	}
	b.Helpers = append(b.Helpers, h.Person)
	t.blockerChanged(b)
	notify(t.step, notice{Name: h.Blocker + string(h.Person), Sentence: "blocker.can_help", Args: words.Args{words.Arg("Person", t.member(t, h.Person).Name), words.Arg("Blocker", b.Text)}}, t.me.ID)
}

func (r *reading) resolveButton(b blocker) chat.Button {
	return r.button("button.resolve", "", chat.Action{Name: "blocker.resolve", Target: b.id()})
}

// blockerItems lists the person's open blockers, and those they have noted that day.
func (r *reading) blockerItems(day workday.Date) (items []chat.Item) {
	for _, b := range openBlockers(r, r.me.ID) {
		items = append(items, chat.Item{Text: b.line().Text, Aside: r.T("blocker.since", words.Arg("Day", r.Date(b.Since))), Button: new(r.resolveButton(b))})
	}
	if !work.Reports.Has(r, r.key, string(day)) {
		items = append(items, r.page(nil).items(work.In(work.Blockers, work.NoteLines(r.notesIn(r.span(day)))))...)
	}
	return items
}
