package flows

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
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

// notes holds what people write during the day, in order of time.
var notes = store.Declare[work.Evidence]("notes", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// maxNoteLines bounds one message.
const maxNoteLines = 500

// freeText handles a message that is no command.
func (t *turn) freeText(text string) {
	if !t.converse(text) && t.writesReports() {
		t.note(text)
	}
}

// keepEarlyNote handles a message that arrives before the person's teams are known.
func (t *turn) keepEarlyNote(text string) {
	rest, slashed := cutSlash(text)
	if args, ok := cutName(rest, strings.Fields(checkInNames)); ok && slashed && args != "" && !isCheckOut(args) {
		t.note(args)
	} else if !slashed {
		t.note(text)
	} else {
		t.tell("access.starting")
	}
}

// note keeps each line of text for the day that it was written on, and says so.
func (t *turn) note(text string) {
	written := t.readNotes(text)
	switch {
	case len(written) == 0 && t.step.Event.Attached:
		t.tell("note.only_attachment")
		return
	case len(written) == 0:
		t.tell("note.empty")
		return
	case len(written) > maxNoteLines:
		t.tell("input.too_many_lines", words.Arg("Limit", maxNoteLines))
		return
	case slices.ContainsFunc(written, func(n work.Evidence) bool { return tooLong(n.Title) }):
		t.tell("input.long_line", words.Arg("Limit", work.MaxLineLength))
		return
	case !t.roomForNotes(written):
		return
	}
	at := t.now
	if sent := t.step.Event.At; !sent.IsZero() && sent.Before(at) {
		at = sent
	}
	day := t.dayOf(at)
	reply := t.T("note.kept", words.Arg("Day", t.Date(day)), words.Count(len(written)))
	if t.step.Event.Attached {
		reply += "\n" + t.T("note.attachment")
	}
	if t.step.Masked {
		reply += "\n" + t.T("input.masked")
	}
	t.step.Tell(reply)
	t.keepNotes(day, at, written)
}

// keepNotes stores notes, and adds them to the day's draft if it has one.
func (t *turn) keepNotes(day workday.Date, at time.Time, written []work.Evidence) {
	t.fixSpan(day)
	for i := range written {
		id := t.step.NextID(string(notes), at.Add(time.Duration(i)))
		note := &written[i]
		note.ID, note.Source, note.Kind, note.Person, note.At = "note:"+id, "notes", work.Note, t.me.Address(), at
		note.Masked = t.step.Masked
		t.address(note)
		notes.Put(t.step, id, *note)
	}
	lines := work.NoteLines(written)
	switch d := t.draft(workday.Only(day)); {
	case d.State.Open():
		d.Add(lines, written)
		t.resummarise(&d, d.Mode != work.ModePlain)
		t.save(d)
		t.step.Refresh(t.draftMessage(d))
	case d.State == work.Confirmed:
		t.sendOffer(t.makeOffer(d, lines, written))
	}
}

func (r *reading) notesIn(span workday.Span) (found []work.Evidence) {
	for _, note := range notes.Scan(r, r.key, store.Range{From: store.Stamp(span.From), To: store.Stamp(span.To)}) {
		r.address(&note)
		found = append(found, note)
	}
	return found
}

// address gives a note the teams that the person is in, unless it has its own.
// One written before their teams were known gets them when it is read.
func (r *reading) address(note *work.Evidence) {
	if len(note.Audience) == 0 && !note.Private {
		note.Audience = r.me.Audience()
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
func (r *reading) readNotes(text string) (written []work.Evidence) {
	heading := work.Done
	for _, line := range typedLines(text) {
		section, line := r.cutLabel(unbulleted(line))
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

func (r *reading) cutLabel(line string) (work.Section, string) {
	colon := strings.IndexAny(line, ":：")
	if colon < 0 {
		return "", line
	}
	label := strings.TrimSpace(line[:colon])
	_, size := utf8.DecodeRuneInString(line[colon:])
	for _, heading := range r.me.Layout().Complete() {
		if isOneOf(label, sectionLabels(heading.Section)) || heading.Title != "" && textutil.Fold(label) == textutil.Fold(heading.Title) {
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
