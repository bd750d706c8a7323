package main

import (
	"encoding/json"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"daybook/cmd/daybook/config"
)

// version is set by the linker for a release.
var version string

// rootCommand lists every command. Each has a file of its own.
func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "daybook",
		Short: "Check-ins and daily reports, drafted from your work",
		Long: "Daybook reads commits, reviews, meetings and notes, and drafts each person's daily report\n" +
			"for them to confirm in Slack, Feishu or a terminal.",
		Example: "  daybook chat                    try it on the repository you stand in\n" +
			"  daybook draft --day yesterday   print a draft\n" +
			"  daybook init                    set up Slack or Feishu",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().String("config", "", "read the configuration from `FILE` (default: "+config.FileName+", if it exists)")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("On your own",
		chatCommand(),
		evidenceCommand(),
		draftCommand(),
		whenCommand(),
	)
	group("For a team",
		initCommand(),
		doctorCommand(),
		serveCommand(),
		evalCommand(),
	)
	group("Operate",
		statusCommand(),
		traceCommand(),
		statsCommand(),
		jobsCommand(),
		resetCommand(),
		auditCommand(),
	)
	group("Data",
		exportCommand(),
		backupCommand(),
		restoreCommand(),
		compactCommand(),
		forgetCommand(),
		linkTeamCommand(),
	)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	if version == "" {
		return "(devel)"
	}
	return version
}

// configPath is --config, which may be empty.
func configPath(command *cobra.Command) string { return command.Flag("config").Value.String() }

// loadConfig reads the configuration, or gives the defaults where there is none.
func loadConfig(command *cobra.Command) (*config.Config, error) {
	c, err := config.Load(configPath(command))
	if err != nil {
		return nil, refused(err)
	}
	return c, nil
}

// offer completes a flag's value from a fixed list.
func offer(command *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// orEmpty makes JSON show an empty list as [] rather than null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
