package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/cmd/daybook/app"
	"daybook/flows/engine"
	"daybook/flows/team"
	"daybook/store/migrate"
)

func linkTeamCommand() *cobra.Command {
	var to string
	command := &cobra.Command{
		Use:   "link-team NAME",
		Short: "Say which stored team a configured one is, with the bot stopped",
		Long: "Daybook recognises a team by its channel, or else by its name. Where that is unclear it refuses to start,\n" +
			"and lists the ids to choose from. Use this too after changing a team's name and channel at once.",
		Example: "  daybook link-team payments --to billing\n  daybook link-team payments --new",
		Args:    cobra.ExactArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return linkTeam(command, args[0], to) },
	}
	command.Flags().StringVar(&to, "to", "", "the stored team's `ID`, which is usually the name that it first had")
	command.Flags().Bool("new", false, "it is a new team, with no reports yet")
	command.MarkFlagsOneRequired("to", "new")
	command.MarkFlagsMutuallyExclusive("to", "new")
	return command
}

func linkTeam(command *cobra.Command, name, id string) error {
	ctx := command.Context()
	c, err := loadConfig(command)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(c.Org.Teams, func(t work.Team) bool { return strings.EqualFold(t.Name, name) })
	if at < 0 {
		return refusedf("the configuration has no team %q", name)
	}
	db, err := app.OpenStoreAsIs(ctx, c)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := cmp.Or(app.Alone(ctx, db), migrate.Check(ctx, db)); err != nil {
		return err
	}
	var refusal error
	var holder string
	err = bot.New(db, time.Now, app.NewLog(command.ErrOrStderr(), slog.LevelWarn)).Update(ctx, engine.AdminsKey, func(s *bot.Step) {
		holder = team.Holder(s, c.Org.Teams, id)
		refusal = team.Link(s, c.Org.Teams[at], id)
		if refusal == nil {
			engine.AddAudit(s, engine.AuditEntry{Who: operatorName(), Action: "linked", Subject: name + " to " + cmp.Or(id, "a new team")})
		}
	})
	if refusal != nil {
		return refused(refusal)
	}
	if err != nil {
		return err
	}
	out, linked := command.OutOrStdout(), c.Org.Teams[at].Name
	if holder != "" && holder != linked {
		fmt.Fprintf(out, "%s loses its archive to %s. To give it back, run: daybook link-team %q --to %q\n", holder, linked, holder, id)
	}
	fmt.Fprintf(out, "Linked %s. Start the bot again.\n", linked)
	return nil
}
