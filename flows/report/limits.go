package report

import (
	"slices"
	"unicode/utf8"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// What one person may write for one day, and have in one draft. Both are far above real use.
const (
	maxDayLines      = 2000
	maxDayCharacters = 400_000
)

// noteTotals holds how much a person has noted, for the last day that they wrote on.
var noteTotals = store.Table[noteTotal]("allowances") // shares the flood guard's table, so that a commit writes one page fewer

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
func roomForNotes(t *engine.Tx, written []work.Evidence) bool {
	const id = "notes"
	total, _ := noteTotals.Get(t, t.Key, id)
	if today := t.Today(); total.Day != today {
		total = noteTotal{Day: today}
	}
	for _, note := range written {
		total.amount = total.with(note.Title)
	}
	if total.tooMuch() {
		t.Tell("flood.day_full", words.Arg("Lines", maxDayLines), words.Arg("Characters", maxDayCharacters))
		return false
	}
	noteTotals.Put(t.Step, id, total)
	return true
}

// roomInDraft explains if an edit would take a draft past the limit. Removed lines count, since they are kept.
func roomInDraft(t *engine.Tx, d work.Draft, edit work.Edit) bool {
	added := slices.DeleteFunc(edit.Typed(), func(l work.Line) bool { return l.ID != 0 })
	var total amount
	for _, line := range slices.Concat(d.Lines, d.Removed, added) {
		total = total.with(line.Text)
	}
	if len(added) == 0 || !total.tooMuch() {
		return true
	}
	full := t.T("flood.draft_full", words.Arg("Lines", maxDayLines), words.Arg("Characters", maxDayCharacters))
	if t.Step.Event.Kind == chat.Submitted {
		t.Step.Refuse("", full)
	} else {
		t.Step.Tell(full)
	}
	return false
}
