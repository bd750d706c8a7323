package main

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"daybook/flows/erase"
)

// forgetOperation only names the person until it is Confirmed.
type forgetOperation struct {
	Person    string
	Confirmed bool
}

func forgetCommand() *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:     "forget PERSON",
		Short:   "Erase a person, and delete their posts",
		Example: "  daybook forget mei@example.com\n  daybook forget --yes slack:U0123456",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if !yes {
				if err := operate(command, &forgetOperation{Person: args[0]}, command.ErrOrStderr()); err != nil {
					return err
				}
				answer, _ := bufio.NewReader(command.InOrStdin()).ReadString('\n')
				answer = strings.ToLower(strings.TrimSpace(answer))
				if answer != "y" && answer != "yes" {
					return refusedf("nothing was erased; answer yes, or pass --yes")
				}
			}
			return operate(command, &forgetOperation{args[0], true}, command.OutOrStdout())
		},
	}
	command.Flags().BoolVar(&yes, "yes", false, "do not ask")
	dataFlag(command)
	return command
}

func (f *forgetOperation) run(ctx context.Context, o operator) error {
	who, err := o.lookup(ctx, f.Person)
	if err != nil {
		return err
	}
	if !f.Confirmed {
		fmt.Fprintf(o.Out, "Erase all reports, notes, settings and posts of %q (%s)? This cannot be undone. [y/N] ", who.Name, who.ID)
		return nil
	}
	if err := erase.Person(ctx, o.Flows, who.ID, o.Who); err != nil {
		return err
	}
	fmt.Fprintf(o.Out, "Erased %s. The running bot deletes their posts, and its next start clears the freed bytes from the store.\nEarlier backups still hold their data.\n", who.ID)
	return nil
}
