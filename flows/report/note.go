package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

// notes holds what people write during the day, in order of time.
var notes = store.Declare[work.Evidence]("notes", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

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
	case !RoomForNotes(t, written):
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
	KeepNotes(t, day, at, written)
}

// KeepNotes stores notes, and adds them to the day's draft if it has one.
func KeepNotes(t *engine.Tx, day workday.Date, at time.Time, written []work.Evidence) {
	t.FixSpan(day)
	for i := range written {
		id := t.Step.NextID(string(notes), at.Add(time.Duration(i)))
		note := &written[i]
		note.ID, note.Source, note.Kind, note.Person, note.At = "note:"+id, "notes", work.Note, t.Me.Address(), at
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

func NotesIn(r *engine.View, span workday.Span) (found []work.Evidence) {
	for _, note := range notes.Scan(r, r.Key, store.Range{From: store.Stamp(span.From), To: store.Stamp(span.To)}) {
		addressNote(r, &note)
		found = append(found, note)
	}
	return found
}

// addressNote gives a note the teams that the person is in, unless it has its own.
// One written before their teams were known gets them when it is read.
func addressNote(r *engine.View, note *work.Evidence) {
	if len(note.Audience) == 0 && !note.Private {
		note.Audience = r.Me.Audience()
	}
}

var (
	bullet = regexp.MustCompile(`^(?:[-*•·]\s+|[•·]|\d{1,3}[.)]\s+|\d{1,3}[、）])`)
	// A tag starts with a letter, so "#12" stays an issue number.
	tag = regexp.MustCompile(`(?:^|[\s\p{Han}\p{P}])[#＃](\pL[\pL\pN_-]*)`)
	// trailingTags are taken off, since the card shows tags beside the line.
	trailingTags = regexp.MustCompile(`(?:\s+[#＃]\pL[\pL\pN_-]*)+$`)
)

// readNotes makes a note of each line. A label such as "plan:" sets its line's
// section or, standing alone, the section of the lines below it.
func readNotes(r *engine.View, text string) (written []work.Evidence) {
	heading := work.Done
	for _, line := range typedLines(text) {
		section, line := CutLabel(r, unbulleted(line))
		if line == "" {
			heading = cmp.Or(section, heading)
			continue
		}
		note := work.Evidence{Section: cmp.Or(section, heading)}
		if strings.ContainsAny(line, "#＃") {
			for _, match := range tag.FindAllStringSubmatch(line, -1) {
				note.Tags = append(note.Tags, match[1])
			}
			line = trailingTags.ReplaceAllString(line, "")
		}
		if note.Title, note.Minutes = phrase.CutMinutes(line); note.Title == "" {
			note.Title, note.Minutes = line, 0
		} else if note.Tags != nil {
			note.Title = trailingTags.ReplaceAllString(note.Title, "")
		}
		written = append(written, note)
	}
	return written
}

func CutLabel(r *engine.View, line string) (work.Section, string) {
	colon := strings.IndexAny(line, ":：")
	if colon < 0 {
		return "", line
	}
	label := strings.TrimSpace(line[:colon])
	_, size := utf8.DecodeRuneInString(line[colon:])
	for _, heading := range r.Me.Layout().Complete() {
		if command.IsOneOf(label, sectionLabels(heading.Section)) || heading.Title != "" && textutil.Fold(label) == textutil.Fold(heading.Title) {
			return heading.Section, strings.TrimSpace(line[colon+size:])
		}
	}
	return "", line
}

func sectionLabels(section work.Section) string {
	switch section {
	case work.Done:
		return "done 完成 已完成 今日完成"
	case work.Plan:
		return "plan plans todo next tomorrow 计划 計劃 待办 明天 明日计划"
	case work.Blockers:
		return "blocked blocker blockers 阻塞 阻碍 卡点 卡住"
	default:
		return string(section)
	}
}

// typedLines returns the lines of text that are not blank, trimmed.
func typedLines(text string) (lines []string) {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func unbulleted(line string) string {
	return cmp.Or(strings.TrimSpace(line[len(bullet.FindString(line)):]), line)
}

func tooLong(line string) bool { return utf8.RuneCountInString(line) > work.MaxLineLength }
