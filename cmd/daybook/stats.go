package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"daybook/bot/workday"
	"daybook/cmd/daybook/app"
	"daybook/flows/inspect"
	"daybook/store"
)

type statsOperation struct {
	Days       int
	HTML, JSON bool
}

func statsCommand() *cobra.Command {
	var op statsOperation
	command := &cobra.Command{
		Use:     "stats [--html [FILE]]",
		Short:   "Show how drafting has gone: quality, speed, cost and failures",
		Example: "  daybook stats\n  daybook stats --days 7 --json\n  daybook stats --html stats.html",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, file []string) error {
			if len(file) == 0 {
				return operate(command, &op, command.OutOrStdout())
			}
			if !op.HTML {
				return refusedf("%q: only --html takes a file", file[0])
			}
			var page bytes.Buffer
			if err := operate(command, &op, &page); err != nil {
				return err
			}
			return os.WriteFile(file[0], page.Bytes(), 0o600)
		},
	}
	command.Flags().IntVar(&op.Days, "days", 0, "cover the last `N` days (default: as long as traces last)")
	command.Flags().BoolVar(&op.HTML, "html", false, "write a page with charts, to FILE or standard output")
	operatorFlags(command, &op.JSON).MarkFlagsMutuallyExclusive("html", "json")
	return command
}

func (op *statsOperation) run(ctx context.Context, o operator) error {
	if op.Days < 0 || op.Days > o.Config.TraceDays {
		return refusedf("--days must be from 1 to %d, which is how long traces last; the weekly trend goes back further", o.Config.TraceDays)
	}
	prices := inspect.Prices{}
	for _, model := range o.Config.Models {
		prices[model.Name] = model.Cost
	}
	var stats inspect.Stats
	now := o.Bot.Now().In(o.zone())
	span := workday.Span{From: now.AddDate(0, 0, -cmp.Or(op.Days, o.Config.TraceDays)), To: now}
	if err := o.view(ctx, func(r store.Reader) { stats = inspect.Measure(r, span, prices) }); err != nil {
		return err
	}
	stats.Quotas = app.Quotas(ctx, o.Config, o.Bot)
	switch {
	case op.JSON:
		return printJSON(o.Out, stats)
	case op.HTML:
		return stats.WriteHTML(o.Out)
	}
	fmt.Fprintln(o.Out, stats.Span())
	printTable(o.Out, "  ", stats.Headlines()...)
	for _, table := range stats.Tables() {
		fmt.Fprintf(o.Out, "\n%s\n", table.Title)
		if len(table.Rows) == 0 {
			fmt.Fprintln(o.Out, "  None.")
		} else {
			printTable(o.Out, "  ", append([][]string{table.Head}, table.Rows...)...)
		}
	}
	return nil
}
