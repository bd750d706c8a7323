package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/incident"
	"daybook/flows/words"
	"daybook/store"
)

// Blockers holds each blocker from when it is confirmed until its owner resolves it.
var Blockers = store.Declare[Blocker]("blockers", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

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
	// Resolved ones stay a while, so that amending their report does not reopen them.
	Resolved bool `json:"resolved,omitempty"`
}

var (
	escalateTask = bot.NewTask[string]("blocker.escalate", bot.SendsMessage)
	helpTask     = bot.NewTask[helper]("blocker.help", bot.SendsMessage)
)

// LeadUnknown is a lead, named by address, whom no channel's members include.
const LeadUnknown incident.Kind = "lead"

type helper struct {
	Blocker string        `json:"blocker"`
	Person  work.PersonID `json:"person"`
}

func (b Blocker) Id() string         { return fmt.Sprintf("%s.%06d", b.Since, b.Line) }
func (b Blocker) evidenceID() string { return "blocker:" + b.Id() }

// AsLine is the blocker as its owner sees it.
func (b Blocker) AsLine() work.Line {
	return work.Line{Section: work.Blockers, Text: cmp.Or(b.Reworded, b.Text), Origin: work.ByPerson, Audience: b.Audience}
}

func registerBlockers(e *engine.Engine) {
	e.OnAction("blocker.resolve", func(t *engine.Tx, a chat.Action) {
		if b, found := Blockers.Get(t, t.Key, a.Target); found && !b.Resolved {
			ResolveBlocker(t, b)
		}
	})
	e.OnAction("blocker.help", offerHelp)
	engine.OnTx(e, helpTask, hearOfHelp)
	engine.OnTx(e, escalateTask, escalate)
}

func OpenBlockers(r store.Reader, id work.PersonID) (open []Blocker) {
	for _, b := range Blockers.Scan(r, store.Key(id), store.Range{}) {
		if !b.Resolved {
			open = append(open, b)
		}
	}
	return open
}

// syncBlockers follows a day's report: a new line opens a blocker, and taking a
// carried one out resolves it. It returns the teams whose blockers it touched.
func syncBlockers(t *engine.Tx, d work.Draft) (teams work.Audience) {
	day := d.Days.First
	var lines []work.Line
	if d.State == work.Confirmed {
		lines = work.In(work.Blockers, d.Lines)
	}
	carried := engine.ByID(d.Evidence)
	for id, b := range Blockers.Scan(t, t.Key, store.Range{}) {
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
				Blockers.Put(t.Step, id, b)
			}
			lines = slices.Delete(lines, at, at+1)
		case b.Since == day || b.Resolved && b.Since < day.Add(-4*engine.LateDays):
			Blockers.Delete(t.Step, id)
		case !b.Resolved && d.State == work.Confirmed && carried[b.evidenceID()].ID != "":
			b.Resolved, teams = true, teams.With(b.Audience)
			Blockers.Put(t.Step, id, b)
		}
	}
	for _, line := range lines {
		if !slices.ContainsFunc(line.Evidence, func(id string) bool { return strings.HasPrefix(id, "blocker:") }) {
			openBlocker(t, Blocker{Since: day, Line: line.ID, Text: line.Text, Audience: line.Audience})
		}
	}
	return teams
}

func openBlocker(t *engine.Tx, b Blocker) {
	Blockers.Put(t.Step, b.Id(), b)
	settings, old := t.Me.Settings, b.Since
	for range 3 { // two whole working days must pass
		old = settings.Calendar.Next(old)
	}
	escalateTask.At(t.Step, t.Key, b.Id(), settings.Hours.Shift(old, settings.Zone).From, b.Id())
}

func ResolveBlocker(t *engine.Tx, b Blocker) {
	b.Resolved = true
	blockerChanged(t, b)
}

func blockerChanged(t *engine.Tx, b Blocker) {
	Blockers.Put(t.Step, b.Id(), b)
	for _, hook := range t.Hooks.BlockerChanged {
		hook(t, b.Audience)
	}
}

func escalate(t *engine.Tx, id string) {
	b, found := Blockers.Get(t, t.Key, id)
	var leads work.Names
	for _, team := range t.Me.Teams {
		if found && !b.Resolved && b.Audience.Includes(team.Name) {
			leads = append(leads, team.Lead...)
		}
	}
	known := t.Named(t, leads)
	if len(known) == 0 && len(leads) > 0 {
		incident.Raise(t.Step, incident.Incident{ID: "lead/" + leads[0], Kind: LeadUnknown, Args: words.Args{words.Arg("Lead", leads[0])}})
	}
	others := slices.DeleteFunc(known, func(lead work.PersonID) bool { return lead == t.Me.ID })
	engine.Notify(t.Step, engine.Notice{Name: string(t.Me.ID) + id, Sentence: "blocker.old", Args: words.Args{words.Arg("Person", t.Me.Name), words.Arg("Blocker", b.Text)}, Day: b.Since}, others...)
}

func offerHelp(t *engine.Tx, a chat.Action) {
	owner := work.PersonID(a.Target)
	switch b, found := Blockers.Get(t, store.Key(owner), a.Arg); {
	case !found || b.Resolved || !t.CanRead(b.Audience):
		t.Tell("blocker.gone")
	case owner == t.Me.ID:
		t.Send(chat.Text(t.T("blocker.own", words.Arg("Blocker", b.Text)), resolveButton(t.View, b)))
	default:
		helpTask.Now(t.Step, store.Key(owner), a.Arg+"/"+string(t.Me.ID), helper{a.Arg, t.Me.ID})
		t.Tell("blocker.offered", words.Arg("Person", t.Member(t, owner).Name))
	}
}

func hearOfHelp(t *engine.Tx, h helper) {
	b, found := Blockers.Get(t, t.Key, h.Blocker)
	if !found || b.Resolved || slices.Contains(b.Helpers, h.Person) {
		return
	}
	b.Helpers = append(b.Helpers, h.Person)
	blockerChanged(t, b)
	engine.Notify(t.Step, engine.Notice{Name: h.Blocker + string(h.Person), Sentence: "blocker.can_help", Args: words.Args{words.Arg("Person", t.Member(t, h.Person).Name), words.Arg("Blocker", b.Text)}}, t.Me.ID)
}

func resolveButton(r *engine.View, b Blocker) chat.Button {
	return r.Button("button.resolve", "", chat.Action{Name: "blocker.resolve", Target: b.Id()})
}

// BlockerItems lists the person's open blockers, and those they have noted that day.
func BlockerItems(r *engine.View, day workday.Date) (items []chat.Item) {
	for _, b := range OpenBlockers(r, r.Me.ID) {
		items = append(items, chat.Item{Text: b.AsLine().Text, Aside: r.T("blocker.since", words.Arg("Day", r.Date(b.Since))), Button: new(resolveButton(r, b))})
	}
	if !work.Reports.Has(r, r.Key, string(day)) {
		items = append(items, r.Page(nil).Items(work.In(work.Blockers, work.NoteLines(NotesIn(r, r.Span(day)))))...)
	}
	return items
}
