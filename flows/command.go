package flows

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/words"
)

// A command is a word after /report.
type command struct {
	names []string // the English name, then its aliases
	run   func(t *turn, args string)
}

// onCommand registers `/report NAME ARGS`, given the name and its aliases.
func (f *Flows) onCommand(names string, run func(t *turn, args string)) {
	f.commands = append(f.commands, command{strings.Fields(names), run})
}

const (
	reportNames  = "report 日报 日報"
	checkInNames = "checkin check-in 打卡 签到"
)

func (t *turn) said(text string) {
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
	if utf8.RuneCountInString(text) > work.MaxMessageLength {
		t.tell("input.too_long", words.Arg("Limit", work.MaxMessageLength))
		return
	}
	// A calendar's address is a credential, so it stays out of notes, drafts and prompts.
	if rest := withoutCalendarAddresses(text); rest != text {
		t.refuseAddress()
		if text = strings.TrimSpace(rest); !textutil.HasWords(text) {
			return
		}
	}
	// Until the teams have been read nobody is known, but a note must not be lost.
	if len(t.me.Readable) == 0 && !t.me.Admin && t.rostersPending() {
		t.keepEarlyNote(text)
		return
	}
	if t.admitted() {
		t.route(text)
	}
}

func (t *turn) route(text string) {
	rest, slashed := cutSlash(text)
	if args, ok := cutName(rest, strings.Fields(checkInNames)); ok && (slashed || args == "" || isCheckOut(args)) {
		t.checkInCommand(args)
		return
	}
	if args, ok := cutName(rest, strings.Fields(reportNames)); ok && (slashed || args == "") {
		t.reportCommand(args)
		return
	}
	// Without a slash, only a command's bare name is the command: "help with the release" is a note.
	if run, args, ok := t.findCommand(rest); ok && (slashed || args == "" || t.asksForLeave(rest)) {
		run(t, args)
		return
	}
	if word := firstWord(rest); slashed && !strings.ContainsAny(word, "/.") {
		t.suggest("/", word, strings.Fields(reportNames+" "+checkInNames))
		return
	}
	t.freeText(text)
}

func (t *turn) reportCommand(args string) {
	if run, rest, ok := t.findCommand(args); ok {
		run(t, rest)
	} else {
		t.reportDays(args)
	}
}

func (f *Flows) findCommand(text string) (run func(*turn, string), args string, found bool) {
	for _, c := range f.commands {
		if args, ok := cutName(text, c.names); ok {
			return c.run, args, true
		}
	}
	return nil, "", false
}

func (f *Flows) commandNames() (names []string) {
	for _, c := range f.commands {
		names = append(names, c.names...)
	}
	return names
}

func (t *turn) suggest(prefix, typed string, names []string) {
	if name, ok := nearest(typed, names); ok {
		t.tell("command.near", words.Arg("Typed", prefix+textutil.Clip(typed, 40)), words.Arg("Command", prefix+name))
	} else {
		t.tell("command.unknown", words.Arg("Typed", prefix+textutil.Clip(typed, 40)))
	}
}

// nearest finds the name that typed is a slip for.
func nearest(typed string, names []string) (string, bool) {
	typed = textutil.Fold(textutil.Clip(typed, 40))
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, name) }
	name := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	return name, distance(name) <= min(2, utf8.RuneCountInString(name)/2)
}

func cutSlash(text string) (rest string, slashed bool) {
	first, size := utf8.DecodeRuneInString(text)
	if first == '/' || first == '／' {
		return text[size:], true
	}
	return text, false
}

// cutName takes the longest of the names off the front of text, ignoring case
// and width. A Chinese name needs no space after it.
func cutName(text string, names []string) (rest string, found bool) {
	rest = text
	for _, name := range names {
		after, ok := cutFolded(text, name)
		next, _ := utf8.DecodeRuneInString(after)
		if ok && (after == "" || unicode.IsSpace(next) || name[0] >= utf8.RuneSelf) && len(after) < len(rest) {
			rest, found = after, true
		}
	}
	return strings.TrimSpace(rest), found
}

func cutFolded(text, prefix string) (string, bool) {
	for _, want := range prefix {
		got, size := utf8.DecodeRuneInString(text)
		if size == 0 || got != want && textutil.FoldRune(got) != textutil.FoldRune(want) {
			return "", false
		}
		text = text[size:]
	}
	return text, true
}

// isOneOf reports whether text is exactly one of the space-separated words.
func isOneOf(text, words string) bool {
	rest, found := cutName(text, strings.Fields(words))
	return found && rest == ""
}

func firstWord(text string) string {
	for word := range strings.FieldsSeq(text) {
		return word
	}
	return ""
}
