package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"daybook/bot/textutil"
	"daybook/cmd/daybook/app"
	"daybook/flows/eval"
)

type evalFlags struct {
	every      int
	timeout    time.Duration
	show, json bool
}

func evalCommand() *cobra.Command {
	var flags evalFlags
	command := &cobra.Command{
		Use:     "eval",
		Short:   "Compare the configured models on built-in cases",
		Long:    "Runs invented, model-labelled days, schedule phrases and conversations, in English and Chinese,\nagainst each configured model. Nothing from your store is sent.",
		Example: "  daybook eval\n  daybook eval --every 5 --show",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if flags.every < 1 || flags.timeout < 0 {
				return refusedf("--every must be at least 1, and --patience cannot be negative")
			}
			c, err := loadConfig(command)
			if err != nil {
				return err
			}
			models, err := app.NewModels(c, nil, nil)
			if err != nil {
				return refused(err)
			}
			subjects := models.Subjects(c, nil)
			if len(subjects) == 0 {
				return refusedf("no model is configured; add model to daybook.yaml, or set DAYBOOK_MODEL_URL and DAYBOOK_MODEL_NAME")
			}
			var scores []eval.Score
			for _, subject := range subjects {
				scores = append(scores, flags.measure(command.Context(), subject, command.ErrOrStderr()))
			}
			if err := command.Context().Err(); err != nil {
				return err
			}
			return errors.Join(flags.print(command.OutOrStdout(), scores), unanswered(scores))
		},
	}
	set := command.Flags()
	set.IntVar(&flags.every, "every", 1, "run only every `N`th case of each kind")
	set.DurationVar(&flags.timeout, "patience", 0, "the time that one case may take (default: what the bot allows)")
	set.BoolVar(&flags.show, "show", false, "print each reply and what came of it, to standard error")
	set.BoolVar(&flags.json, "json", false, "print JSON")
	return command
}

func (f evalFlags) measure(ctx context.Context, subject eval.Subject, progress io.Writer) eval.Score {
	const giveUpAfter = 5 // requests, if none was answered
	subject.Timeout = f.timeout
	score, cases := eval.Score{Model: subject.Name}, eval.Cases(f.every)
	fmt.Fprintf(progress, "%s: %d cases\n", subject.Name, len(cases))
	for _, c := range cases {
		if ctx.Err() != nil || score.Answered.Count == 0 && score.Answered.Of >= giveUpAfter {
			break
		}
		if shown := c.Run(ctx, subject, &score); f.show {
			fmt.Fprintf(progress, "\n%s: %s\n", c.Kind, c.Name)
			for line := range strings.Lines(shown) {
				fmt.Fprintln(progress, " ", textutil.OneLine(line)) // a model's control characters stay off the terminal
			}
		}
	}
	return score
}

func (f evalFlags) print(out io.Writer, scores []eval.Score) error {
	if f.json {
		return printJSON(out, struct {
			Labels string       `json:"labels"`
			Models []eval.Score `json:"models"`
		}{"model-labelled", scores})
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	row := func(name string, cell func(eval.Score) string) {
		for _, score := range scores {
			name += "\t" + cell(score)
		}
		fmt.Fprintln(table, name)
	}
	row("", func(s eval.Score) string { return s.Model })
	for i, measure := range scores[0].Measures() {
		row(measure.Name, func(s eval.Score) string { return s.Measures()[i].String() })
	}
	row("tokens in / out", func(s eval.Score) string { return fmt.Sprintf("%d / %d", s.TokensIn, s.TokensOut) })
	row("cost", func(s eval.Score) string { return fmt.Sprintf("%.4f", s.Cost) })
	row("latency, median / 95%", func(s eval.Score) string { return fmt.Sprintf("%d / %d ms", s.Latency(0.5), s.Latency(0.95)) })
	fmt.Fprintln(table, "\nThe cases are invented and model-labelled. Cost needs each model's price_in and price_out.")
	return table.Flush()
}

func unanswered(scores []eval.Score) (err error) {
	for _, s := range scores {
		if !s.Conclusive() {
			err = errors.Join(err, fmt.Errorf("%s answered %s of its requests, too few to judge it: %s", s.Model, s.Answered, s.Error))
		}
	}
	return err
}
