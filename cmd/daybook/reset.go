package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"daybook/bot/workday"
	"daybook/flows/report"
)

type resetOperation struct {
	Person, Day string
	JSON        bool
}

func resetCommand() *cobra.Command {
	var op resetOperation
	command := &cobra.Command{
		Use:     "reset PERSON",
		Short:   "Free a person's draft, keeping their text",
		Example: "  daybook reset mei@example.com\n  daybook reset slack:U0123 --day yesterday",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			op.Person = args[0]
			return operate(command, &op, command.OutOrStdout())
		},
	}
	command.Flags().StringVar(&op.Day, "day", "", "the draft of these `DAYS` (default: the one they last saw, and any being written)")
	return operatorFlags(command, &op.JSON)
}

func (op *resetOperation) run(ctx context.Context, o operator) error {
	person, err := o.lookup(ctx, op.Person)
	if err != nil {
		return err
	}
	var days workday.Days
	if op.Day != "" {
		days, err = o.pastDays(op.Day, person.Settings)
		if err != nil {
			return err
		}
	}
	freed, err := report.Reset(ctx, o.Flows, person.ID, days, o.Who)
	switch {
	case err != nil:
		return err
	case len(freed) == 0:
		return refusedf("%q has no such draft; name another with --day", op.Person)
	}
	o.noteWaiting()
	if op.JSON {
		return printJSON(o.Out, freed)
	}
	for _, d := range freed {
		fmt.Fprintf(o.Out, "%s: was %s, now %s; lines kept: %d\n", d.Days, d.Was, d.State, d.Lines)
	}
	return nil
}
