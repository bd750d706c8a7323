package drafting

import (
	"fmt"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/outline"
	"daybook/prompts"
)

// A depth is how much of an act's details is shown, in characters and paths.
type depth struct{ body, paths, diff int }

// depths go from brief to whole.
func (d Detail) depths() []depth {
	const whole = 1500
	switch d {
	case Titles:
		return nil
	case Diffs:
		return []depth{{120, 2, 0}, {400, work.MaxPaths, 0}, {400, work.MaxPaths, 500}, {whole, work.MaxPaths, whole}}
	}
	return []depth{{0, 1, 0}, {160, 2, 0}, {400, work.MaxPaths, 0}, {whole, work.MaxPaths, 0}}
}

// fitDetails deepens all the entries a step at a time while there is room, and reports whether any fell short.
func fitDetails(entries []*entry, depths []depth, room int) (condensed bool) {
	for _, depth := range depths {
		condensed = false
		for _, e := range entries {
			details := detailsOf(e.act, depth)
			if more := tokensOf(details) - tokensOf(e.Details); more <= room {
				e.Details, room = details, room-more
			} else {
				condensed = true
			}
		}
	}
	return condensed
}

// detailsOf gives the lines below a title. A cut ends in an ellipsis.
func detailsOf(a *outline.Act, d depth) (details []string) {
	if body := bodyOf(a); body != "" && d.body > 0 {
		details = append(details, textutil.Clip(body, d.body))
	}
	if len(a.Paths) > 0 {
		var paths []string
		for _, file := range a.Paths[:min(len(a.Paths), d.paths)] {
			paths = append(paths, shortPath(textutil.OneLine(file)))
		}
		if a.Size.Files > len(paths) {
			paths = append(paths, fmt.Sprintf("… (%d files)", a.Size.Files))
		}
		details = append(details, fmt.Sprintf("+%d -%d in %s", a.Size.Added, a.Size.Deleted, strings.Join(paths, ", ")))
	}
	if a.Diff != "" && d.diff > 0 && !check.Instructs(a.Diff) {
		for line := range strings.Lines(textutil.Clip(a.Diff, d.diff)) {
			details = append(details, "| "+textutil.OneLine(line))
		}
	}
	return details
}

// bodyOf keeps back the text of meetings, documents and chat, which is often other people's.
func bodyOf(a *outline.Act) string {
	if a.Kind == work.Meeting || a.Kind == work.Document || a.Kind == work.Chat || a.Detail == "" {
		return ""
	}
	if check.Instructs(a.Detail) {
		return "…"
	}
	title, _, _ := strings.Cut(a.Title, " (#") // a squash's body starts by repeating it
	return strings.TrimSpace(strings.TrimPrefix(textutil.OneLine(a.Detail), "* "+title))
}

// shortPath keeps the ends of a deep path, which name its module and its subject.
func shortPath(file string) string {
	const head, tail = 2, 3
	parts := strings.Split(file, "/")
	if len(parts) <= head+tail+1 {
		return file
	}
	return strings.Join(slices.Concat(parts[:head], []string{"…"}, parts[len(parts)-tail:]), "/")
}

func tokensOf(lines []string) int { return prompts.Tokens(strings.Join(lines, "\n")) + 2*len(lines) }
