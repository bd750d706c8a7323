package flows

import (
	"strings"

	"daybook/bot/textutil"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/report"
	"daybook/flows/routine"
	"daybook/flows/words"
)

// isOpenCommand reports whether text is a command that needs no team.
func isOpenCommand(t *engine.Tx, text string) bool {
	text, slashed := command.CutSlash(text)
	if slashed {
		text, _ = command.CutName(text, strings.Fields(command.ReportNames))
	}
	c, args, _ := t.FindCommand(text)
	return c.Open && (slashed || args == "")
}

// routeCommand runs the command that text names, or else treats it as free text.
func routeCommand(t *engine.Tx, text string) {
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
		suggestCommand(t, word)
		return
	}
	onFreeText(t, text)
}

// reportCommand handles what follows /report: a subcommand, or some days.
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

// suggestCommand answers an unknown slash command with the nearest known one, if there is one.
func suggestCommand(t *engine.Tx, typed string) {
	names := strings.Fields(command.ReportNames + " " + command.CheckInNames)
	if name, ok := command.Nearest(typed, names); ok {
		t.Tell("command.near", words.Arg("Typed", "/"+textutil.Clip(typed, 40)), words.Arg("Command", "/"+name))
	} else {
		t.Tell("command.unknown", words.Arg("Typed", "/"+textutil.Clip(typed, 40)))
	}
}
