package flows

import (
	"slices"
	"time"
	"unicode/utf8"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
	"daybook/store"
)

// A person may send floodBurst messages and taps at any speed, and earns one back each floodPace.
const (
	floodBurst = 1000
	floodPace  = 10 * time.Second
	// floodRest is the quiet after which a new flood is worth a new message.
	floodRest = 5 * time.Minute
)

// What one person may write for one day, and have in one draft. Both are far above real use.
const (
	maxDayLines      = 2000
	maxDayCharacters = 400_000
)

// allowances holds what each person has used. It is in the store, so it holds across restarts and replicas.
var allowances = store.Declare[allowance]("allowances", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type allowance struct {
	// Whole is when they will have the whole burst again.
	Whole time.Time `json:"whole"`
	Told  bool      `json:"told,omitempty"`
}

// flooded drops the acts of a person who has used up their allowance, and says so once.
func (f *Flows) flooded(s *bot.Step) bool {
	kind := s.Event.Kind
	if f.Org.Solo || kind != chat.Message && kind != chat.Click && kind != chat.Submitted {
		return false
	}
	a, _ := allowances.Get(s, s.Key(), "")
	a.Whole = latest(a.Whole, s.Now).Add(floodPace)
	if left := floodBurst*floodPace - a.Whole.Sub(s.Now); left >= 0 {
		a.Told = a.Told && left < floodRest-floodPace
		allowances.Put(s, "", a)
		return false
	}
	slowed := words.Args{words.Arg("Seconds", int(floodPace/time.Second)), words.Arg("Minutes", int(floodRest/time.Minute))}
	switch {
	case kind == chat.Submitted: // the form stays open, with what was typed
		s.Refuse("", f.turn(s).T("flood.slowed", slowed...))
	case !a.Told:
		t := f.turn(s)
		t.send(chat.Text(t.T("flood.slowed", slowed...)))
		allowances.Put(s, "", allowance{Whole: a.Whole.Add(-floodPace), Told: true})
	}
	s.Ignore()
	return true
}

// noteTotals holds how much a person has noted, for the last day that they wrote on.
const noteTotals store.Table[noteTotal] = "allowances" // sharing the table spares each commit a page

type noteTotal struct {
	Day workday.Date `json:"day"`
	amount
}

type amount struct {
	Lines      int `json:"lines"`
	Characters int `json:"characters"`
}

func (a amount) with(line string) amount {
	return amount{a.Lines + 1, a.Characters + utf8.RuneCountInString(line)}
}

func (a amount) tooMuch() bool { return a.Lines > maxDayLines || a.Characters > maxDayCharacters }

// roomForNotes counts notes against today's limit, or explains that they do not fit.
func (t *turn) roomForNotes(written []work.Evidence) bool {
	const id = "notes"
	total, _ := noteTotals.Get(t, t.key, id)
	if today := t.today(); total.Day != today {
		total = noteTotal{Day: today}
	}
	for _, note := range written {
		total.amount = total.with(note.Title)
	}
	if total.tooMuch() {
		t.tell("flood.day_full", words.Arg("Lines", maxDayLines), words.Arg("Characters", maxDayCharacters))
		return false
	}
	noteTotals.Put(t.step, id, total)
	return true
}

// roomInDraft explains if an edit would take a draft past the limit. Removed lines count, since they are kept.
func (t *turn) roomInDraft(d work.Draft, edit work.Edit) bool {
	added := slices.DeleteFunc(edit.Typed(), func(l work.Line) bool { return l.ID != 0 })
	var total amount
	for _, line := range slices.Concat(d.Lines, d.Removed, added) {
		total = total.with(line.Text)
	}
	if len(added) == 0 || !total.tooMuch() {
		return true
	}
	full := t.T("flood.draft_full", words.Arg("Lines", maxDayLines), words.Arg("Characters", maxDayCharacters))
	if t.step.Event.Kind == chat.Submitted {
		t.step.Refuse("", full)
	} else {
		t.step.Tell(full)
	}
	return false
}
