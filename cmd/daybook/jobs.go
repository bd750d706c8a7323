package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"daybook/flows/admin"
	"daybook/flows/inspect"
	"daybook/store"
)

type jobsOperation struct{ All, JSON bool }

func jobsCommand() *cobra.Command {
	var op jobsOperation
	list := func(command *cobra.Command) *cobra.Command {
		command.Args = cobra.NoArgs
		command.RunE = func(command *cobra.Command, _ []string) error { return operate(command, &op, command.OutOrStdout()) }
		command.Flags().BoolVar(&op.All, "all", false, "list the timers too")
		return operatorFlags(command, &op.JSON)
	}
	command := list(&cobra.Command{
		Use:     "jobs",
		Short:   "List, retry and cancel jobs",
		Example: "  daybook jobs\n  daybook jobs retry deliver/team:platform\n  daybook jobs retry --failed",
	})
	command.AddCommand(
		list(&cobra.Command{Use: "list", Short: "List the jobs that are under way or have failed"}),
		jobActionCommand(admin.RetryJob, "Run jobs again now"),
		jobActionCommand(admin.CancelJob, "Stop jobs, or clear failed ones away"),
	)
	return command
}

func (op *jobsOperation) run(ctx context.Context, o operator) error {
	var jobs []inspect.Job
	if err := o.view(ctx, func(r store.Reader) { jobs = inspect.Jobs(r, o.Bot.Now()) }); err != nil {
		return err
	}
	jobs = slices.DeleteFunc(jobs, func(job inspect.Job) bool { return job.State == inspect.Timer && !op.All })
	switch {
	case op.JSON:
		return printJSON(o.Out, orEmpty(jobs))
	case len(jobs) == 0:
		fmt.Fprintln(o.Out, "No job is under way or has failed.")
	}
	printTable(o.Out, "", o.jobRows(jobs)...)
	return nil
}

func (o operator) jobRows(jobs []inspect.Job) (rows [][]string) {
	if len(jobs) > 0 {
		rows = append(rows, []string{"ID", "STATE", "AT", "TRIES", "TRACE", "ERROR"})
	}
	for _, job := range jobs {
		rows = append(rows, []string{job.ID, string(job.State), o.moment(job.At), fmt.Sprint(job.Attempt), job.Trace, job.Error})
	}
	return rows
}

type jobActionOperation struct {
	Action       admin.JobAction
	IDs          []string
	Failed, JSON bool
}

func jobActionCommand(action admin.JobAction, short string) *cobra.Command {
	op := jobActionOperation{Action: action}
	command := &cobra.Command{
		Use:   string(action) + " ID...",
		Short: short,
		RunE: func(command *cobra.Command, ids []string) error {
			op.IDs = ids
			if op.Failed == (len(ids) > 0) {
				return refusedf("give either ids from daybook jobs, or --failed")
			}
			return operate(command, &op, command.OutOrStdout())
		},
	}
	command.Flags().BoolVar(&op.Failed, "failed", false, "every job that has failed or needs a person")
	return operatorFlags(command, &op.JSON)
}

func (op *jobActionOperation) run(ctx context.Context, o operator) error {
	if op.Failed {
		err := o.view(ctx, func(r store.Reader) {
			for job := range r.Jobs(store.Failed, store.NeedsOperator) {
				op.IDs = append(op.IDs, job.ID)
			}
		})
		if err != nil {
			return err
		}
	}
	done, refusals := []string{}, []error(nil)
	for _, id := range op.IDs {
		switch err := admin.ActOnJob(ctx, o.Flows, op.Action, strings.TrimSpace(id), o.Who); {
		case err == nil:
			done = append(done, id)
		case !errors.Is(err, admin.ErrNoJob) && !errors.Is(err, admin.ErrTimer):
			return err
		case !op.Failed: // else the bot has just taken it up by itself
			refusals = append(refusals, refusedf("%q: %w", id, err))
		}
	}
	if len(done) > 0 {
		o.noteWaiting()
	}
	if op.JSON {
		return errors.Join(append(refusals, printJSON(o.Out, done))...)
	}
	for _, id := range done {
		printTable(o.Out, "", []string{map[admin.JobAction]string{admin.RetryJob: "Retrying", admin.CancelJob: "Cancelled"}[op.Action] + " " + id})
	}
	if len(op.IDs) == 0 {
		fmt.Fprintln(o.Out, "No job has failed.")
	}
	return errors.Join(refusals...)
}
