package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"daybook/store"
	"daybook/store/backup"
	"daybook/store/migrate"
)

type backupOperation struct{ File string }

func backupCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "backup FILE",
		Short:   "Copy the store to a file, also while the bot runs",
		Example: "  daybook backup daybook.backup",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			path := args[0]
			var summary backup.Summary
			err := saveAs(command, path, func(file io.Writer) error {
				if holdsOtherData(command.Context(), path) {
					return refusedf("%s exists and is not a backup, so it is left as it is; name another file", path)
				}
				// The copy is checked on its way, so that a bad one never replaces a good one.
				from, to := io.Pipe()
				var check errgroup.Group
				check.Go(func() (err error) {
					summary, err = backup.Verify(command.Context(), from)
					from.CloseWithError(err)
					return err
				})
				err := operate(command, &backupOperation{path}, io.MultiWriter(file, to))
				to.Close()
				return cmp.Or(err, check.Wait())
			})
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(command.OutOrStdout(), summary)
			}
			fmt.Fprintf(command.OutOrStdout(), "Wrote %s to %s.\n", describeBackup(summary), path)
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	dataFlag(command)
	return command
}

func (b *backupOperation) run(ctx context.Context, o operator) error {
	if _, err := backup.Write(ctx, o.Bot.Store, o.Out, o.Bot.Now()); err != nil {
		return err
	}
	if errors.Is(migrate.Check(ctx, o.Bot.Store), store.ErrOlderFormat) {
		return nil // a backup from before an upgrade leaves the store untouched
	}
	// A full disk is when a backup is most needed, so it stands without its audit entry.
	if err := o.audit(ctx, "backed up", b.File); err != nil {
		fmt.Fprintln(o.Errs, "The backup is not in the audit log:", err)
	}
	return nil
}

func holdsOtherData(ctx context.Context, path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	_, err = backup.Verify(ctx, io.LimitReader(file, 1<<20)) // its start tells
	return errors.Is(err, backup.ErrNotBackup)
}

func describeBackup(s backup.Summary) string {
	return fmt.Sprintf("the store as of %s (rows: %d, jobs: %d)", s.Taken.Format("2006-01-02 15:04:05 MST"), s.Rows, s.Jobs)
}
