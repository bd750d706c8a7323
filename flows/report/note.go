package report

import (
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// notes holds what people write during the day, in order of time. A note that a confirmed
// report holds is left as an empty row, so that its id is never used again.
var notes = store.Declare[work.Evidence]("notes", store.Policy{Owner: store.Person, Keep: work.KeepReports, Age: store.StampID, Erase: store.Deleted})

// maxNoteLines bounds one message.
const maxNoteLines = 500

// AddNotes keeps each line of text for the day that it was written on, and says so.
func AddNotes(t *engine.Tx, text string) {
	written := readNotes(t.View, text)
	switch {
	case len(written) == 0 && t.Step.Event.Attached:
		t.Tell("note.only_attachment")
		return
	case len(written) == 0:
		t.Tell("note.empty")
		return
	case len(written) > maxNoteLines:
		t.Tell("input.too_many_lines", words.Arg("Limit", maxNoteLines))
		return
	case slices.ContainsFunc(written, func(n work.Evidence) bool { return tooLong(n.Title) }):
		t.Tell("input.long_line", words.Arg("Limit", work.MaxLineLength))
		return
	case !roomForNotes(t, written):
		return
	}
	at := t.Now
	if sent := t.Step.Event.At; !sent.IsZero() && sent.Before(at) {
		at = sent
	}
	day := t.DayOf(at)
	reply := t.T("note.kept", words.Arg("Day", t.Date(day)), words.Count(len(written)))
	if t.Step.Event.Attached {
		reply += "\n" + t.T("note.attachment")
	}
	if t.Step.Masked {
		reply += "\n" + t.T("input.masked")
	}
	t.Step.Tell(reply)
	keepNotes(t, day, at, written)
}

// keepNotes stores notes, and adds them to the day's draft if it has one.
func keepNotes(t *engine.Tx, day workday.Date, at time.Time, written []work.Evidence) {
	t.FixSpan(day)
	for i := range written {
		id := t.Step.NextID(string(notes), at.Add(time.Duration(i)))
		note := &written[i]
		note.ID, note.Source, note.Kind, note.Person, note.At = work.TypedPrefix+id, "notes", work.Note, t.Me.Address(), at
		note.Masked = t.Step.Masked
		addressNote(t.View, note)
		notes.Put(t.Step, id, *note)
	}
	lines := work.NoteLines(written)
	switch d := DraftOf(t.View, workday.Only(day)); {
	case d.State.Open():
		d.Add(lines, written)
		saveDraft(t, d)
		t.Step.Refresh(draftMessage(t.View, d))
	case d.State == work.Confirmed:
		sendOffer(t, makeOffer(t, d, lines, written))
	}
}

func notesIn(v *engine.View, span workday.Span) (found []work.Evidence) {
	for _, note := range notes.Scan(v, v.Key, store.Range{From: store.Stamp(span.From), To: store.Stamp(span.To)}) {
		if note.ID != "" {
			addressNote(v, &note)
			found = append(found, note)
		}
	}
	return found
}

// addressNote gives a note with no audience the person's teams. It also runs on reading,
// for notes that were written before the teams were known.
func addressNote(v *engine.View, note *work.Evidence) {
	if len(note.Audience) == 0 && !note.Private {
		note.Audience = v.Me.Audience()
	}
	if note.Section == work.Plan || note.Section == work.Blockers { // finished work stays with the team that it was done for
		note.Audience = v.Me.Follow(note.Audience, note.At)
	}
}

// releaseNotes empties the notes that a report cites, since the report now holds their text.
func releaseNotes(t *engine.Tx, report work.Report) {
	for _, e := range report.Evidence {
		if id, typed := strings.CutPrefix(e.ID, work.TypedPrefix); typed {
			t.Step.Put(string(notes), id, []byte("{}"))
		}
	}
}

// reclaimNotes restores the notes that a withdrawn report cited, so that a new draft finds them.
func reclaimNotes(t *engine.Tx, report work.Report) {
	cited := engine.ByID(report.Evidence)
	for _, line := range report.Lines {
		if at := slices.IndexFunc(line.Evidence, work.IsTyped); at >= 0 {
			note := cited[line.Evidence[at]]
			note.Person, note.Title, note.Section, note.Tags, note.Minutes = t.Me.Address(), line.Text, line.Section, line.Tags, line.Minutes
			note.Audience, note.Private, note.Day = line.Audience, len(line.Audience) == 0, ""
			notes.Put(t.Step, strings.TrimPrefix(line.Evidence[at], work.TypedPrefix), note)
		}
	}
}

// DropUnaddressedNotes deletes the notes that the person has written for no team since a time, and says so.
func DropUnaddressedNotes(t *engine.Tx, since time.Time) {
	dropped := false
	for id, note := range notes.Scan(t, t.Key, store.Range{From: store.Stamp(since)}) {
		if note.ID != "" && len(note.Audience) == 0 && !note.Private {
			notes.Delete(t.Step, id)
			dropped = true
		}
	}
	if dropped {
		t.Tell("access.notes_dropped")
	}
}
