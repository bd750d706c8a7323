package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"daybook/bot/chat"
	"daybook/bot/workday"
)

func evidenceCommand() *cobra.Command {
	var flags gatherFlags
	command := &cobra.Command{
		Use:   "evidence",
		Short: "List the commits, meetings and notes of a day",
		Example: "  daybook evidence --day yesterday\n" +
			"  daybook evidence --repo ~/api --repo ~/web --ics work.ics --day 2026-03-10\n" +
			"  daybook evidence --everyone --day 'last week' --json",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			found, err := flags.gather(command)
			if err != nil {
				return err
			}
			if flags.json {
				return printJSON(command.OutOrStdout(), found)
			}
			return found.print(command, found.byDate(flags.everyone))
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&flags.everyone, "everyone", false, "list every author's evidence")
	return command
}

func (g gathered) byDate(withPerson bool) (sections []chat.Section) {
	var date workday.Date
	for _, piece := range g.Evidence {
		if day := workday.DateOf(piece.At); day != date {
			date = day
			sections = append(sections, chat.Section{Heading: g.loc.Date(day)})
		}
		about := []string{piece.Source, piece.Ref, piece.Branch}
		if withPerson {
			about = append(about, piece.Person)
		}
		item := chat.Item{
			Lead:  workday.ClockOf(piece.At).String(),
			Text:  piece.Title,
			Aside: strings.Join(slices.DeleteFunc(about, func(text string) bool { return text == "" }), " "),
		}
		if piece.AllDay {
			item.Lead = g.loc.T("cli.all_day")
		}
		if piece.Title == "" && piece.Private {
			item.Text = g.loc.T("cli.private")
		}
		last := &sections[len(sections)-1]
		last.Items = append(last.Items, item)
	}
	return sections
}
