package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"daybook/adapters/terminal"
	"daybook/cmd/daybook/app"
	"daybook/flows/inspect"
	"daybook/store"
)

type traceOperation struct {
	ID, Person, Day          string
	Text, Replay, Live, JSON bool
}

func traceCommand() *cobra.Command {
	var op traceOperation
	command := &cobra.Command{
		Use:   "trace [ID]",
		Short: "Show why the bot did what it did",
		Example: "  daybook trace k3qf7t2mzb5x\n" +
			"  daybook trace --person mei@example.com --day yesterday --text\n" +
			"  daybook trace k3qf7t2mzb5x --replay --live",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			op.ID = strings.ToLower(strings.Trim(strings.Join(args, ""), " .。"))
			if (op.ID == "") == (op.Person == "") || op.ID != "" && op.Day != "" {
				return refusedf("give either a trace id, or --person with an optional --day")
			}
			op.Replay = op.Replay || op.Live
			return operate(command, &op, command.OutOrStdout())
		},
	}
	set := command.Flags()
	set.StringVar(&op.Person, "person", "", "the runs of this `PERSON`: an address, id or name")
	set.StringVar(&op.Day, "day", "", "on these `DAYS` (default: today)")
	set.BoolVar(&op.Text, "text", false, "show prompts, replies and other unconfirmed text; this is audited")
	set.BoolVar(&op.Replay, "replay", false, "draft the recorded input again with the recorded replies, and show the difference; this is audited")
	set.BoolVar(&op.Live, "live", false, "replay with today's prompt and model")
	return operatorFlags(command, &op.JSON)
}

func (op *traceOperation) run(ctx context.Context, o operator) error {
	timelines, err := op.find(ctx, o)
	if err != nil {
		return err
	}
	for i, t := range timelines {
		if !op.Text && !op.Replay {
			timelines[i] = t.WithoutText()
		} else if err := op.audit(ctx, o, t); err != nil {
			return err
		}
	}
	switch {
	case op.Replay:
		return op.replay(ctx, o, timelines)
	case op.JSON:
		return printJSON(o.Out, timelines)
	}
	for _, t := range timelines {
		fmt.Fprintf(o.Out, "Trace %s (%s)\n", t.ID, o.zone())
		o.printEvents(t.Events)
		if len(t.Jobs) > 0 {
			fmt.Fprintln(o.Out, "Unfinished")
			printTable(o.Out, "  ", o.jobRows(t.Jobs)...)
		}
		fmt.Fprintln(o.Out)
	}
	return nil
}

// audit comes before any text is shown, so that no read goes unrecorded.
func (op *traceOperation) audit(ctx context.Context, o operator, t inspect.Timeline) error {
	action, authors := "trace.text", t.Authors()
	if op.Replay {
		action = "trace.replay"
	}
	if len(authors) == 0 {
		return nil
	}
	return o.audit(ctx, action, t.ID+" "+strings.Join(authors, " "))
}

func (op *traceOperation) find(ctx context.Context, o operator) (found []inspect.Timeline, err error) {
	read := func(r store.Reader) { found = inspect.Find(r, o.Bot.Now(), op.ID) }
	missing := fmt.Sprintf("no trace has the id %q", op.ID)
	if op.Person != "" {
		person, err := o.lookup(ctx, op.Person)
		if err != nil {
			return nil, err
		}
		days, err := o.pastDays(cmp.Or(op.Day, "today"), person.Settings)
		if err != nil {
			return nil, err
		}
		read = func(r store.Reader) {
			found = inspect.OfDays(r, o.Bot.Now(), person.ID, days, o.Flows.SpanOfDays(r, person.ID, days))
		}
		missing = fmt.Sprintf("nothing ran for %q on %s; daybook jobs --all lists their timers", op.Person, days)
	}
	if err := o.view(ctx, read); err != nil || len(found) > 0 {
		return found, err
	}
	return nil, refusedf("%s (traces last %d days)", missing, o.Config.TraceDays)
}

func (o operator) printEvents(events []inspect.Event) {
	var rows [][]string
	date := ""
	for _, e := range events {
		day, clock, _ := strings.Cut(e.At.In(o.zone()).Format(time.DateTime+".000"), " ")
		if day == date {
			day = ""
		}
		date = cmp.Or(day, date)
		rows = append(rows, []string{day, clock, string(e.Key), string(e.Stage), strings.TrimSpace(e.Name + "  " + e.Details())})
	}
	for i, line := range alignColumns(rows) {
		fmt.Fprintln(o.Out, "  "+line)
		for text := range strings.Lines(terminal.Inert(events[i].Text)) {
			fmt.Fprintln(o.Out, "      │", strings.TrimSuffix(text, "\n"))
		}
	}
}

func (op *traceOperation) replay(ctx context.Context, o operator, timelines []inspect.Timeline) error {
	models, err := app.NewModels(o.Config, o.Bot.Store, nil)
	if err != nil {
		return refused(err)
	}
	if op.Live && models.Model == nil {
		return refusedf("--live needs a model, and none is configured")
	}
	var all []inspect.Replayed
	for _, t := range timelines {
		replayed, err := t.Replay(ctx, models.Drafter, op.Live)
		if err != nil {
			return err
		}
		all = append(all, replayed...)
	}
	switch {
	case len(all) == 0:
		return refusedf("there is no input to replay: nothing was drafted, or the person has since disconnected a source")
	case op.JSON:
		return printJSON(o.Out, all)
	}
	for _, r := range all {
		fmt.Fprintf(o.Out, "Replay of %s: mode was %s, now %s\n", r.Trace, cmp.Or(r.Was, "no draft"), r.Now)
		if !op.Text {
			r.Entries = inspect.Timeline{Events: r.Entries}.WithoutText().Events
		}
		o.printEvents(r.Entries)
		verdict := "The draft differs (- recorded, + replayed):"
		if r.Same {
			verdict = "The draft is the same:"
		}
		fmt.Fprintf(o.Out, "%s\n%s\n\n", verdict, terminal.Inert(strings.Join(r.Lines, "\n")))
	}
	return nil
}
