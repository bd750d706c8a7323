package drafting

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/outline"
	"daybook/prompts"
)

// page is what the draft and review prompts are given.
type page struct {
	Rollup    bool
	Blocks    []block
	Condensed bool
	More      int // entries that there was no room for
	Notes     []string

	// For the writer:
	Preferences []string
	Recent      []string
	// For a rewrite:
	Accepted []string
	Faults   []finding

	// For the verifier:
	Statements []statement
}

// HasPlans keeps the plan out of a prompt's example on other days, since small models copy it.
func (p page) HasPlans() bool {
	return slices.ContainsFunc(p.Blocks, func(b block) bool {
		return slices.ContainsFunc(b.Entries, func(e *entry) bool { return e.Section == work.Plan })
	})
}

// quote returns as many of the done lines for exactly these readers as fit in room tokens.
func quote(lines []work.Line, readers outline.Readers, room int) (texts []string) {
	const longest = 160
	for _, line := range work.In(work.Done, lines) {
		text := textutil.Clip(textutil.OneLine(line.Text), longest)
		if size := prompts.Tokens(text) + 2; size <= room && outline.ReadersOf(line.Audience) == readers && !check.Instructs(text) {
			texts, room = append(texts, text), room-size
		}
	}
	return texts
}

// CheckPrompts fills in the draft and review prompts, so that a replaced one which does not fit is refused at the start.
func CheckPrompts(library prompts.Library) error {
	sample := page{
		Blocks: []block{{heading{Project: "shop", Branch: "refunds", Request: "#12", RequestTitle: "Refunds", Day: "2026-03-08"}, []*entry{
			{Handle: "e1", Section: work.Done, Text: "Add the sample export", Details: []string{"+9 -1 in export.go"}},
			{Handle: "e2", Section: work.Plan, Text: "Import it"},
		}}},
		Statements: []statement{{Number: 1, Text: "Added a sample export", Refs: []string{"e1"}}, {Number: 2, Text: "Exports."}},
	}
	full := sample
	full.Rollup, full.Condensed, full.More, full.Faults = true, true, 1, []finding{{check.Fault{Kind: check.Fact, What: "3"}, "Added 3 exports", nil}}
	full.Notes, full.Preferences, full.Recent, full.Accepted = []string{"a"}, []string{"b"}, []string{"c"}, []string{"d"}
	for _, prompt := range [][2]string{{"draft", "Add the sample export"}, {"review", "Added a sample export"}} {
		for _, lang := range []work.Language{work.English, work.Chinese} {
			for _, data := range []page{sample, full} {
				request, err := library.Render(prompt[0], lang, data)
				if err == nil && !strings.Contains(fmt.Sprint(request.Messages), prompt[1]) {
					err = errors.New("it leaves out the text to be worked on")
				}
				if err != nil {
					return fmt.Errorf("your %s prompt (%s) does not fit this version: %w; copy the built-in one from Daybook's prompts folder and make your changes again, or delete yours",
						prompt[0], lang, err)
				}
			}
		}
	}
	return nil
}
