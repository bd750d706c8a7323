package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

type auditOperation struct {
	Person, Day string
	JSON        bool
}

func auditCommand() *cobra.Command {
	var op auditOperation
	command := &cobra.Command{
		Use:     "audit",
		Short:   "List who confirmed, changed, read, exported, reset or erased what",
		Example: "  daybook audit\n  daybook audit --person mei@example.com --day 'last month'",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return operate(command, &op, command.OutOrStdout()) },
	}
	command.Flags().StringVar(&op.Person, "person", "", "only what this `PERSON` did, or had done to them")
	command.Flags().StringVar(&op.Day, "day", "", "the `DAYS` to list (default: the last 30)")
	return operatorFlags(command, &op.JSON)
}

func (op *auditOperation) run(ctx context.Context, o operator) (err error) {
	settings := o.Config.Org.Defaults.Effective()
	today := settings.DateOf(o.Bot.Now())
	days := workday.Days{First: today.Add(-29), Last: today}
	if op.Day != "" {
		days, err = o.pastDays(op.Day, settings)
		if err != nil {
			return err
		}
	}
	var person work.Member
	if op.Person != "" {
		person, err = o.lookup(ctx, op.Person)
	}
	if err != nil {
		if !strings.Contains(op.Person, ":") {
			return err
		}
		person.ID = work.PersonID(op.Person) // someone who was erased is known by their id alone
	}
	ids := store.Range{From: store.Stamp(settings.Hours.Day(days.First, settings.Zone).From), To: store.Stamp(settings.Hours.Day(days.Last, settings.Zone).To)}
	entries := []engine.AuditEntry{}
	err = o.view(ctx, func(r store.Reader) {
		for _, entry := range engine.AuditLog.Scan(r, "", ids) {
			named := strings.FieldsFunc(entry.Who+" "+entry.Subject, func(r rune) bool { return r == ' ' || r == '/' })
			entry.At = entry.At.In(settings.Zone)
			if person.ID == "" || slices.Contains(named, string(person.ID)) {
				entries = append(entries, entry)
			}
		}
	})
	slices.SortStableFunc(entries, func(a, b engine.AuditEntry) int { return a.At.Compare(b.At) })
	switch {
	case err != nil:
		return err
	case op.JSON:
		return printJSON(o.Out, entries)
	case len(entries) == 0:
		fmt.Fprintf(o.Out, "Nothing is recorded for %s.\n", days)
		return nil
	}
	rows := [][]string{{"WHEN", "WHO", "DID", "WHAT"}}
	for _, entry := range entries {
		rows = append(rows, []string{o.moment(entry.At), entry.Who, entry.Action, entry.Subject})
	}
	printTable(o.Out, "", rows...)
	return nil
}
