package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"daybook/bot/work"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/flows/admin"
	"daybook/flows/inspect"
	"daybook/flows/words"
	"daybook/store"
)

type statusOperation struct{ JSON bool }

// statusReport is the status in the shape that --json prints.
type statusReport struct {
	Well bool `json:"well"`
	// Bot is running or stopped; a database that replicas share does not tell, and gives unknown.
	Bot     string `json:"bot"`
	Version string `json:"version"`
	inspect.Status
	Quotas         []inspect.Quota `json:"quotas"`
	RewritePending bool            `json:"rewrite_pending"`
}

func statusCommand() *cobra.Command {
	var op statusOperation
	return operatorFlags(&cobra.Command{
		Use:     "status",
		Short:   "Show what needs attention",
		Example: "  daybook status\n  daybook status --json | jq -e .well",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return operate(command, &op, command.OutOrStdout()) },
	}, &op.JSON)
}

func (op *statusOperation) run(ctx context.Context, o operator) error {
	s := statusReport{Bot: "stopped", Version: buildVersion(), Quotas: app.Quotas(ctx, o.Config, o.Bot)}
	if o.Running {
		s.Bot = "running"
	} else if config.IsRemote(o.Config.Store) {
		s.Bot = "unknown"
	}
	if err := o.view(ctx, func(r store.Reader) { s.RewritePending = r.ScrubPending() }); err != nil {
		return err
	}
	if err := o.view(ctx, func(r store.Reader) { s.Status = admin.StatusOf(o.Flows, r, words.In(work.English)) }); err != nil {
		return err
	}
	s.Well = s.Status.Well()
	if op.JSON {
		return printJSON(o.Out, s)
	}
	s.print(o)
	return nil
}

func (s statusReport) print(o operator) {
	var jobs []string
	for _, state := range inspect.JobStates() {
		if n := s.Jobs[state]; n > 0 {
			jobs = append(jobs, fmt.Sprintf("%d %s", n, state))
		}
	}
	rows := [][]string{{"Bot", s.Bot}, {"Version", s.Version}, {"People", fmt.Sprint(s.People)}, {"Jobs", strings.Join(jobs, ", ")}}
	for _, q := range s.Quotas {
		rows = append(rows, []string{"Quota", fmt.Sprintf("%s: %d of %d calls this month", q.Platform, q.Used, q.Limit)})
	}
	if s.RewritePending {
		rows = append(rows, []string{"Rewrite", "pending, so deleted data is still on disk; with room for a copy of the store, stop the bot and run daybook compact"})
	}
	printTable(o.Out, "", rows...)
	list := func(title string, rows [][]string) {
		if len(rows) > 0 {
			fmt.Fprintf(o.Out, "\n%s\n", title)
			printTable(o.Out, "  ", rows...)
		}
	}
	var incidents, drafts [][]string
	for _, i := range s.Incidents {
		incidents = append(incidents, []string{o.moment(i.Since), i.Text})
	}
	for _, d := range s.Stuck {
		drafts = append(drafts, []string{o.moment(d.Since), string(d.Person), d.Days.String(), "trace " + d.Trace})
	}
	list("Incidents", incidents)
	list("Stuck drafts (daybook reset PERSON)", drafts)
	list("Failed and stuck jobs (daybook jobs retry ID)", o.jobRows(s.Troubled))
	if s.Well {
		fmt.Fprintln(o.Out, "\nNothing needs attention.")
	}
}
