package main

import (
	"time"

	"github.com/spf13/cobra"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/cmd/daybook/app"
	"daybook/flows/drafting"
	"daybook/flows/words"
)

// maxRefs is how many references the text form shows after a line.
const maxRefs = 3

// drafted is a draft in the shape that --json prints.
type drafted struct {
	gathered
	Mode     work.Mode   `json:"mode"`
	Summary  string      `json:"summary"`
	Done     []draftLine `json:"done"`
	Plan     []draftLine `json:"plan"`
	Blockers []draftLine `json:"blockers"`
	work.Caveats
}

type draftLine struct {
	Text     string   `json:"text"`
	Evidence []string `json:"evidence"`
	Tags     []string `json:"tags"`
	Minutes  int      `json:"minutes"`
	Project  string   `json:"project,omitempty"`
}

func draftCommand() *cobra.Command {
	var flags gatherFlags
	command := &cobra.Command{
		Use:   "draft",
		Short: "Draft a day's report and print it",
		Example: "  daybook draft --day yesterday\n" +
			"  daybook draft --repo https://github.com/prometheus/prometheus --email you@example.com --json\n" +
			"  DAYBOOK_MODEL_URL=http://localhost:11434 DAYBOOK_MODEL_NAME=qwen3 daybook draft --lang zh",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			found, err := flags.gather(command)
			if err != nil {
				return err
			}
			models, err := app.NewModels(found.config, nil, nil)
			if err != nil {
				return refused(err)
			}
			result := models.Drafter.Draft(command.Context(), drafting.Input{
				Language: found.loc.Language,
				Span:     workday.Span{From: found.From, To: found.To},
				Now:      time.Now().In(found.From.Location()),
				Evidence: found.Evidence,
			})
			if err := command.Context().Err(); err != nil {
				return err
			}
			if models.Model != nil && result.Mode == work.ModePlain && len(result.Lines) > 0 {
				command.PrintErrln(found.loc.T("cli.no_model"))
			}
			if flags.json {
				return printJSON(command.OutOrStdout(), drafted{
					gathered: found, Mode: result.Mode, Summary: result.Summary, Caveats: result.Caveats,
					Done: linesOf(result, work.Done), Plan: linesOf(result, work.Plan), Blockers: linesOf(result, work.Blockers),
				})
			}
			return found.print(command, found.report(result), drafting.Notes(found.loc, result.Caveats)...)
		},
	}
	flags.register(command)
	return command
}

func linesOf(result drafting.Result, section work.Section) []draftLine {
	lines := []draftLine{}
	for _, line := range result.Lines {
		if line.Section == section {
			lines = append(lines, draftLine{line.Text, orEmpty(line.Evidence), orEmpty(line.Tags), line.Minutes, line.Project})
		}
	}
	return lines
}

func (g gathered) report(result drafting.Result) (sections []chat.Section) {
	refs := map[string]string{}
	for _, piece := range g.Evidence {
		refs[piece.ID] = piece.Ref
	}
	if result.Summary != "" {
		sections = append(sections, chat.Section{Text: result.Summary})
	}
	for _, name := range []work.Section{work.Done, work.Plan, work.Blockers} {
		section := chat.Section{Heading: g.loc.T("section." + string(name))}
		for _, line := range linesOf(result, name) {
			section.Items = append(section.Items, g.item(line, refs))
		}
		if len(section.Items) > 0 {
			sections = append(sections, section)
		}
	}
	return sections
}

func (g gathered) item(line draftLine, refs map[string]string) chat.Item {
	item := chat.Item{Lead: line.Project, Text: line.Text}
	if line.Minutes > 0 {
		item.Aside = g.loc.Minutes(line.Minutes)
	}
	for _, id := range line.Evidence {
		if refs[id] != "" {
			item.Links = append(item.Links, chat.Link{Label: refs[id]})
		}
	}
	if more := len(item.Links) - maxRefs; more > 0 {
		item.Links = append(item.Links[:maxRefs], chat.Link{Label: g.loc.T("cli.more", words.Count(more))})
	}
	return item
}
