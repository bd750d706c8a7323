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
	"daybook/flows/report"
	"daybook/flows/team"
	"daybook/flows/words"
)

// onMessage handles a direct message or a slash command.
func onMessage(t *engine.Tx, text string) {
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
	if utf8.RuneCountInString(text) > work.MaxMessageLength {
		t.Tell("input.too_long", words.Arg("Limit", work.MaxMessageLength))
		return
	}
	// A calendar's address is a credential, so it stays out of notes, drafts and prompts.
	if rest := mask.CalendarAddresses(text); rest != text {
		connect.RefuseAddress(t)
		text = strings.TrimSpace(rest)
		if !textutil.HasWords(text) {
			return
		}
	}
	switch {
	case hasRole(t.Me), isOpenCommand(t, text):
		routeCommand(t, text)
	case team.Pending(t.View): // nobody is known until the teams have been read, but a note must not be lost
		keepEarlyNote(t, text)
	default:
		admitted(t)
	}
}

// onFreeText handles a message that is no command.
func onFreeText(t *engine.Tx, text string) {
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
