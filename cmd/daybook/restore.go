package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"daybook/bot"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/flows"
	"daybook/flows/engine"
	"daybook/flows/restore"
	"daybook/flows/team"
	"daybook/store"
	"daybook/store/backup"
	"daybook/store/bolt"
)

type restoreFlags struct{ replace, move, check, json bool }

// restored is what restore --json prints.
type restored struct {
	backup.Summary
	restore.Result
}

func restoreCommand() *cobra.Command {
	var flags restoreFlags
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Load a backup into the configured store, with the bot stopped",
		Example: "  daybook restore --check daybook.backup\n" +
			"  daybook restore --replace daybook.backup\n" +
			"  daybook restore --move --config postgres.yaml daybook.backup",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command, args[0]) },
	}
	set := command.Flags()
	set.BoolVar(&flags.replace, "replace", false, "erase what the store holds now")
	set.BoolVar(&flags.move, "move", false, "the old bot has not run since the backup, so run what has fallen due meanwhile")
	set.BoolVar(&flags.check, "check", false, "only verify the file")
	set.BoolVar(&flags.json, "json", false, "print JSON")
	dataFlag(command)
	return command
}

func (f restoreFlags) run(command *cobra.Command, path string) (err error) {
	file, err := os.Open(path)
	if err != nil {
		return refused(err)
	}
	defer file.Close()
	var result restored
	result.Summary, err = backup.Verify(command.Context(), file)
	if err != nil {
		return refusedf("%s: %w", path, err)
	}
	said := fmt.Sprintf("%s is whole: %s.", path, describeBackup(result.Summary))
	if !f.check {
		result.Result, err = f.restore(command, file, result.Taken)
		if err != nil {
			return err
		}
		said = fmt.Sprintf("Restored %s.", describeBackup(result.Summary))
	}
	if result.Skipped > 0 {
		said += fmt.Sprintf("\nJobs skipped: %d. They fell due since, so the old bot may have run them. If it did not, restore again with --move --replace.", result.Skipped)
	}
	if result.Erased+result.Withdrawn > 0 {
		said += fmt.Sprintf("\nDone again, as the replaced store had it: people erased: %d, reports withdrawn: %d.", result.Erased, result.Withdrawn)
	}
	if result.Unverified {
		said += "\nNothing is known of what happened after the backup, so no restored text will be posted again, but it can be searched and exported." +
			"\nRun daybook forget for anyone who was erased since, and ask people to withdraw again any report that they withdrew since."
	}
	if len(result.ToCheck) > 0 {
		said += "\nThe replaced store was not the one that the backup came from, so its erasures and withdrawals were not repeated. Check whether these people meant them for this one:"
		for _, person := range result.ToCheck {
			said += "\n  " + string(person)
		}
	}
	if f.json {
		return printJSON(command.OutOrStdout(), result)
	}
	fmt.Fprintln(command.OutOrStdout(), said)
	return nil
}

func (f restoreFlags) restore(command *cobra.Command, file *os.File, taken time.Time) (result restore.Result, err error) {
	ctx := command.Context()
	c, err := operatedConfig(command)
	if err != nil {
		return result, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return result, refusedf("%w; a backup is read twice, so it must be a plain file", err)
	}
	db, err := f.open(ctx, c, command.ErrOrStderr())
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	b := bot.New(db, time.Now, app.NewLog(command.ErrOrStderr(), slog.LevelWarn))
	open := func() (*engine.Engine, error) {
		if err := app.Migrate(ctx, db); err != nil {
			return nil, err
		}
		config := engine.Config{Org: c.Org, Erasers: app.Erasers()}
		e, err := flows.New(ctx, b, config)
		if errors.Is(err, team.ErrAmbiguous) { // that is for the next start to say, once there is a store to settle it in
			config.Org.Teams = nil
			return flows.New(ctx, b, config)
		}
		return e, err
	}
	result, err = restore.Run(ctx, db, restore.Options{From: file, Taken: taken, Replace: f.replace, Moved: f.move, Open: open})
	if err == nil {
		err = engine.Audit(ctx, b, engine.AuditEntry{Who: operatorName(), Action: "restored", Subject: file.Name()})
	}
	if errors.Is(err, bolt.ErrDamaged) {
		return result, fmt.Errorf("%w; move %s away first", err, filepath.Join(c.Store, bolt.FileName))
	}
	return result, err
}

// open looks before it changes anything, so that a refusal leaves the store as it was.
func (f restoreFlags) open(ctx context.Context, c *config.Config, errs io.Writer) (store.Store, error) {
	err := f.mayRestore(ctx, c)
	unreadable := errors.Is(err, bolt.ErrDamaged) || errors.Is(err, store.ErrNewerFormat) && !config.IsRemote(c.Store)
	switch {
	case errors.Is(err, backup.ErrNotEmpty):
		return nil, refusedf("%w, so nothing was changed; add --replace to erase it", err)
	case unreadable && !f.replace:
		return nil, refusedf("%w; add --replace to set it aside", err)
	case unreadable:
		path := filepath.Join(c.Store, bolt.FileName)
		aside := path + time.Now().UTC().Format(".20060102T150405Z")
		if err := os.Rename(path, aside); err != nil {
			return nil, err
		}
		fmt.Fprintf(errs, "The old store could not be opened, and is kept as %s. Delete it when you no longer need it.\n", aside)
	case err != nil:
		return nil, err
	}
	return app.OpenUnmigrated(ctx, c)
}

// mayRestore fails if the store is in use, cannot be read, or holds data that is not to be replaced.
func (f restoreFlags) mayRestore(ctx context.Context, c *config.Config) error {
	db, err := app.OpenStoreAsIs(ctx, c)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := app.Alone(ctx, db); err != nil || f.replace {
		return err
	}
	return db.View(ctx, backup.Vacant)
}
