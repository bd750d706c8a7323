package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"daybook/adapters/terminal"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/cmd/daybook/doctor"
)

// diagnosis is what doctor --json prints.
type diagnosis struct {
	OK     bool         `json:"ok"`
	Checks []work.Check `json:"checks"`
}

func doctorCommand() *cobra.Command {
	var options doctor.Options
	var asJSON bool
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the configuration, credentials, sources and model",
		Example: "  daybook doctor\n  daybook doctor --test-card mei@example.com\n  daybook doctor --config /etc/daybook/daybook.yaml --json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var checks []work.Check
			c, loadErr := loadConfig(command)
			if loadErr != nil {
				checks = []work.Check{{Subject: "configuration", Problem: loadErr.Error(), Fix: "correct that, then run daybook doctor again"}}
			} else {
				screen := terminal.Chat{Err: command.ErrOrStderr()}
				options.Now, options.Progress = time.Now(), screen.Progress
				checks = doctor.Examine(command.Context(), c, options)
				screen.Progress("")
			}
			result := diagnosis{OK: !slices.ContainsFunc(checks, doctor.Failed), Checks: checks}
			var err error
			if asJSON {
				err = printJSON(command.OutOrStdout(), result)
			} else if loadErr == nil {
				err = result.print(command.OutOrStdout())
			}
			return cmp.Or(loadErr, err, result.failure())
		},
	}
	set := command.Flags()
	set.StringVar(&options.TestCard, "test-card", "", "send `PERSON` (an address or platform id) a card, and wait for their click")
	set.DurationVar(&options.Wait, "wait", 2*time.Minute, "how long to wait for the click")
	set.BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (d diagnosis) print(out io.Writer) error {
	var lines []string
	for _, check := range d.Checks {
		if check.Problem == "" {
			lines = append(lines, "ok    "+check.Subject)
			continue
		}
		verdict := "FAIL  "
		if check.Warning {
			verdict = "warn  "
		}
		lines = append(lines, verdict+check.Subject+": "+check.Problem, "      → "+check.Fix)
	}
	_, err := fmt.Fprintln(out, terminal.Text(chat.Text(strings.Join(lines, "\n"))))
	return err
}

func (d diagnosis) failure() error {
	if d.OK {
		return nil
	}
	failed := slices.DeleteFunc(slices.Clone(d.Checks), func(check work.Check) bool { return !doctor.Failed(check) })
	return fmt.Errorf("%d of %d checks failed", len(failed), len(d.Checks))
}
