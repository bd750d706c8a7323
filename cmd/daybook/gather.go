package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"daybook/adapters/terminal"
	"daybook/bot/chat"
	"daybook/bot/collect"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/flows/phrase"
	"daybook/flows/words"
)

// gatherFlags are what evidence and draft share.
type gatherFlags struct {
	soloFlags
	day, from, to  string
	everyone, json bool
}

// gathered is one span's evidence, in the shape that --json prints.
type gathered struct {
	From     time.Time       `json:"from"`
	To       time.Time       `json:"to"`
	Evidence []work.Evidence `json:"evidence"`
	Gaps     []work.Gap      `json:"gaps"`

	config *config.Config
	loc    words.Localizer
}

func (f *gatherFlags) register(command *cobra.Command) {
	f.soloFlags.register(command)
	set := command.Flags()
	set.StringVar(&f.day, "day", "", "the `DAYS` to read, such as yesterday, 2026-03-10 or 'last week' (default: today)")
	set.StringVar(&f.from, "from", "", "read from this `TIME`, such as 2026-03-10T09:00:00+08:00")
	set.StringVar(&f.to, "to", "", "read up to, but not including, this `TIME`")
	set.BoolVar(&f.json, "json", false, "print JSON")
	offer(command, "day", "today", "yesterday")
}

func (f *gatherFlags) gather(command *cobra.Command) (gathered, error) {
	c, who, err := f.load(command)
	if err != nil {
		return gathered{}, err
	}
	settings := c.Org.Defaults.Effective()
	span, err := f.span(settings)
	if err != nil {
		return gathered{}, err
	}
	if len(who.Emails) == 0 && len(c.Own.Git)+len(c.Own.Projects) > 0 && !f.everyone {
		return gathered{}, refusedf("git has no user.email, so your commits cannot be told from others'; pass --email ADDRESS")
	}
	screen := terminal.Chat{Err: command.ErrOrStderr()}
	evidence, gaps := collect.From(command.Context(), app.Sources(c, nil, screen.Progress), work.Query{Span: span, Who: who, Everyone: f.everyone})
	screen.Progress("")
	return gathered{
		From: span.From, To: span.To, Evidence: orEmpty(evidence), Gaps: orEmpty(gaps),
		config: c, loc: words.In(settings.Language),
	}, command.Context().Err()
}

func (f *gatherFlags) span(settings work.EffectiveSettings) (span workday.Span, err error) {
	if f.from == "" && f.to == "" {
		days, err := phrase.Days(cmp.Or(f.day, "today"), settings.DateOf(time.Now()), phrase.Past)
		if err != nil {
			return span, refusedf("--day: %s", phrase.Explain(err, words.In(settings.Language)))
		}
		return workday.Span{From: settings.Hours.Day(days.First, settings.Zone).From, To: settings.Hours.Day(days.Last, settings.Zone).To}, nil
	}
	if f.day != "" || f.from == "" || f.to == "" {
		return span, refusedf("give either --day, or both --from and --to")
	}
	span.From, err = parseTime("--from", f.from, settings.Zone)
	if err != nil {
		return span, refused(err)
	}
	span.To, err = parseTime("--to", f.to, settings.Zone)
	if err != nil {
		return span, refused(err)
	}
	if !span.From.Before(span.To) {
		return span, refusedf("--to must be later than --from")
	}
	return span, nil
}

// parseTime reads RFC 3339, or the same without an offset as the zone's clocks show it.
func parseTime(flag, text string, zone *time.Location) (time.Time, error) {
	tidy := strings.ToUpper(strings.Replace(strings.TrimSpace(text), " ", "T", 1))
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if t, err := time.Parse(layout, tidy); err == nil {
			return t.In(zone), nil
		}
	}
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05", time.DateOnly} {
		if wall, err := time.Parse(layout, tidy); err == nil {
			return workday.DateOf(wall).At(workday.ClockOf(wall), zone).Add(time.Duration(wall.Second()) * time.Second), nil
		}
	}
	return time.Time{}, fmt.Errorf("%s must be a time such as 2026-03-02T09:00 or 2026-03-02T09:00:00+08:00, not %q", flag, text)
}

// print shows sections as text, under the span and above the sources that failed.
func (g gathered) print(command *cobra.Command, sections []chat.Section, notes ...string) error {
	moment := func(t time.Time) string {
		return g.loc.FullDate(workday.DateOf(t)) + " " + workday.ClockOf(t).String()
	}
	card := chat.Card{
		Title:    g.loc.T("cli.span", words.Arg("From", moment(g.From)), words.Arg("To", moment(g.To)), words.Arg("Zone", g.From.Location().String())),
		Sections: sections,
		Notes:    notes,
	}
	if len(sections) == 0 && len(g.Gaps) == 0 {
		card.Sections = []chat.Section{{Text: g.loc.T("cli.nothing")}}
	}
	for _, gap := range g.Gaps {
		card.Notes = append(card.Notes, g.loc.T("cli.gap", words.Arg("Source", gap.Source), words.Arg("Reason", gap.Reason)))
	}
	_, err := fmt.Fprintln(command.OutOrStdout(), terminal.Text(card))
	return err
}
