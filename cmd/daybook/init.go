package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"daybook/cmd/daybook/setup"
)

func initCommand() *cobra.Command {
	var options setup.Options
	var lang string
	command := &cobra.Command{
		Use:   "init",
		Short: "Set up Slack or Feishu, and write the configuration",
		Long: "Asks a few questions, then writes daybook.yaml, and the secrets in daybook.env beside it.\n" +
			"A script gives the secrets as SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or FEISHU_SECRET.",
		Example: "  daybook init\n" +
			"  daybook init --yes --platform slack --channel platform --repo /srv/git/api --admin mei@example.com",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if options.Language, err = chooseLanguage(lang); err != nil {
				return refused(err)
			}
			if zone, err := chooseZone(""); err == nil {
				options.UsualZone = zone.String()
			}
			options.Path = configPath(command)
			err = setup.Run(command.Context(), options, command.InOrStdin(), command.OutOrStdout())
			if _, ok := errors.AsType[setup.Refusal](err); ok {
				return refused(err)
			}
			return err
		},
	}
	set := command.Flags()
	set.StringVar(&options.Platform, "platform", "", "slack, feishu or lark")
	set.StringVar(&options.AppID, "app-id", "", "the Feishu app's `ID`")
	set.StringVar(&options.APIURL, "api-url", "", "the platform's API, if not at its usual `URL`")
	set.StringVar(&options.Channel, "channel", "", "the team's channel, by name or id")
	set.StringVar(&options.Team, "team", "", "the team's name (default: the channel's)")
	set.StringArrayVar(&options.Repos, "repo", nil, "a repository of the team, as `PATH_OR_URL`; repeatable")
	set.StringVar(&options.Zone, "zone", "", "time zone, such as Asia/Shanghai (default: yours)")
	set.StringVar(&options.Holidays, "holidays", "", "country whose holidays apply, such as CN, or none")
	set.StringVar(&options.Admin, "admin", "", "make `PERSON` (an address or platform id) the admin, with no one-time code")
	set.StringVar(&lang, "lang", "", "en or zh (default: your locale's)")
	set.DurationVar(&options.Wait, "wait", 30*time.Minute, "how long the one-time code lasts")
	set.BoolVarP(&options.Yes, "yes", "y", false, "ask nothing, and take the defaults")
	set.BoolVar(&options.Force, "force", false, "overwrite an existing configuration")
	offer(command, "platform", "slack", "feishu", "lark")
	offer(command, "lang", "en", "zh")
	return command
}
