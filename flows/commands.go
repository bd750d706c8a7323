package flows

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/command"
	"daybook/flows/connect"
	"daybook/flows/converse"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/report"
	"daybook/flows/routine"
	"daybook/flows/team"
	"daybook/flows/words"
)

func onMessage(t *engine.Tx, text string) {
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
	if utf8.RuneCountInString(text) > work.MaxMessageLength {
		t.Tell("input.too_long", words.Arg("Limit", work.MaxMessageLength))
		return
	}
	// A calendar's address is a credential, so it stays out of notes, drafts and prompts.
	if rest := mask.CalendarAddresses(text); rest != text {
		connect.RefuseAddress(t)
		if text = strings.TrimSpace(rest); !textutil.HasWords(text) {
			return
		}
	}
	switch {
	case hasRole(t.Me), isOpenCommand(t, text):
		route(t, text)
	case team.Pending(t.View): // nobody is known until the teams have been read, but a note must not be lost
		keepEarlyNote(t, text)
	default:
		admitted(t)
	}
}

func isOpenCommand(t *engine.Tx, text string) bool {
	text, slashed := command.CutSlash(text)
	if slashed {
		text, _ = command.CutName(text, strings.Fields(command.ReportNames))
	}
	c, args, _ := t.FindCommand(text)
	return c.Open && (slashed || args == "")
}

func route(t *engine.Tx, text string) {
	rest, slashed := command.CutSlash(text)
	if args, ok := command.CutName(rest, strings.Fields(command.CheckInNames)); ok && (slashed || args == "" || command.IsCheckOut(args)) {
		routine.CheckInCommand(t, args)
		return
	}
	if args, ok := command.CutName(rest, strings.Fields(command.ReportNames)); ok && (slashed || args == "") {
		reportCommand(t, args)
		return
	}
	// Without a slash, only a command's bare name is the command: "help with the release" is a note.
	if c, args, ok := t.FindCommand(rest); ok && (slashed || args == "" || routine.AsksForLeave(t.View, rest)) {
		c.Run(t, args)
		return
	}
	if word := command.FirstWord(rest); slashed && !strings.ContainsAny(word, "/.") {
		suggest(t, "/", word, strings.Fields(command.ReportNames+" "+command.CheckInNames))
		return
	}
	freeText(t, text)
}

func reportCommand(t *engine.Tx, args string) {
	if c, rest, ok := t.FindCommand(args); ok {
		c.Run(t, rest)
		return
	}
	if _, err := phrase.Days(args, t.Today(), phrase.Past); args != "" && err != nil {
		if name, near := command.Nearest(command.FirstWord(args), t.CommandNames()); near {
			t.Tell("command.near", words.Arg("Typed", textutil.Clip(command.FirstWord(args), 40)), words.Arg("Command", "/report "+name))
			return
		}
	}
	report.ShowDays(t, args)
}

func suggest(t *engine.Tx, prefix, typed string, names []string) {
	if name, ok := command.Nearest(typed, names); ok {
		t.Tell("command.near", words.Arg("Typed", prefix+textutil.Clip(typed, 40)), words.Arg("Command", prefix+name))
	} else {
		t.Tell("command.unknown", words.Arg("Typed", prefix+textutil.Clip(typed, 40)))
	}
}

// freeText handles a message that is no command.
func freeText(t *engine.Tx, text string) {
	if !converse.Enqueue(t, text) && t.WritesReports() {
		report.AddNotes(t, text)
	}
}

// keepEarlyNote handles a message that arrives before the person's teams are known.
func keepEarlyNote(t *engine.Tx, text string) {
	team.AwaitRoster(t)
	rest, slashed := command.CutSlash(text)
	if args, ok := command.CutName(rest, strings.Fields(command.CheckInNames)); ok && slashed && args != "" && !command.IsCheckOut(args) {
		report.AddNotes(t, args)
	} else if !slashed {
		report.AddNotes(t, text)
	} else {
		t.Tell("access.starting")
	}
}
