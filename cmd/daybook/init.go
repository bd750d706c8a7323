package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"daybook/cmd/daybook/registry"
	"daybook/cmd/daybook/setup"
)

func initCommand() *cobra.Command {
	options := setup.Options{Credentials: map[string]string{}}
	var lang string
	command := &cobra.Command{
		Use:   "init",
		Short: "Set up Slack or Feishu, and write the configuration",
		Long: "Asks a few questions, then writes daybook.yaml, and the secrets in daybook.env beside it.\n" +
			"A script gives the secrets as " + secretVariables() + ".",
		Example: "  daybook init\n" +
			"  daybook init --yes --platform slack --channel platform --repo /srv/git/api --admin mei@example.com",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			options.Language, err = chooseLanguage(lang)
			if err != nil {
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
	set.StringVar(&options.Platform, "platform", "", "one of "+strings.Join(setup.PlatformChoices(), ", "))
	credentialFlags(command, options.Credentials)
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
	offer(command, "platform", setup.PlatformChoices()...)
	offer(command, "lang", "en", "zh")
	return command
}

// credentialFlags adds a flag for each credential that is not a secret. Platforms may share one.
func credentialFlags(command *cobra.Command, values map[string]string) {
	for _, platform := range registry.Platforms {
		for _, credential := range platform.Setup.Credentials {
			if flag := setup.Flag(credential); credential.Variable == "" && command.Flag(flag) == nil {
				command.Flags().Func(flag, credential.Usage, func(value string) error {
					values[credential.Key] = value
					return nil
				})
			}
		}
	}
}

func secretVariables() string {
	var byPlatform []string
	for _, platform := range registry.Platforms {
		var names []string
		for _, credential := range platform.Setup.Credentials {
			if credential.Variable != "" {
				names = append(names, credential.Variable)
			}
		}
		byPlatform = append(byPlatform, strings.Join(names, " and "))
	}
	return strings.Join(byPlatform, ", or ")
}
