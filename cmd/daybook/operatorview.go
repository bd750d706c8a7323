package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"
	"github.com/spf13/cobra"

	"daybook/adapters/terminal"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

// operatorFlags adds --data and --json.
func operatorFlags(command *cobra.Command, asJSON *bool) *cobra.Command {
	dataFlag(command)
	command.Flags().BoolVar(asJSON, "json", false, "print JSON")
	return command
}

func (o operator) view(ctx context.Context, read func(store.Reader)) error {
	return o.Bot.Store.View(ctx, func(r store.Reader) error {
		read(r)
		return nil
	})
}

func (o operator) zone() *time.Location { return o.Config.Org.Defaults.Effective().Zone }

func (o operator) moment(t time.Time) string { return t.In(o.zone()).Format(time.DateTime) }

// lookup finds a person by id, address or name.
func (o operator) lookup(ctx context.Context, name string) (person work.Member, err error) {
	err = o.Bot.Store.View(ctx, func(r store.Reader) (err error) {
		person, err = o.Flows.Lookup(r, name)
		return err
	})
	if errors.Is(err, engine.ErrNobody) || errors.Is(err, engine.ErrSeveral) {
		return person, refusedf("%q: %w", name, err)
	}
	return person, err
}

// pastDays reads --day as someone with those settings would mean it.
func (o operator) pastDays(text string, settings work.EffectiveSettings) (workday.Days, error) {
	days, err := phrase.Days(text, settings.DateOf(o.Bot.Now()), phrase.Past)
	if err != nil {
		return days, refusedf("--day: %s", phrase.Explain(err, words.In(work.English)))
	}
	return days, nil
}

// noteWaiting says why a change has not reached anyone yet.
func (o operator) noteWaiting() {
	if !o.Running {
		fmt.Fprintln(o.Errs, "Stored. A running bot acts on it at once, and a stopped one when it starts.")
	}
}

// printTable lines up cells, with their control characters and line breaks removed.
func printTable(w io.Writer, indent string, rows ...[]string) {
	for _, line := range alignColumns(rows) {
		fmt.Fprintln(w, indent+line)
	}
}

func alignColumns(rows [][]string) (lines []string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = strings.ReplaceAll(terminal.Inert(row[i]), "\n", " ")
			widths[i] = max(widths[i], displaywidth.String(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell)
			if i < len(row)-1 {
				line.WriteString(strings.Repeat(" ", widths[i]-displaywidth.String(cell)+2))
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return lines
}
