package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"daybook/adapters/terminal"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/flows/solo"
	"daybook/flows/words"
)

func chatCommand() *cobra.Command {
	var flags soloFlags
	var data string
	command := &cobra.Command{
		Use:   "chat",
		Short: "Talk to the bot in the terminal, with no account",
		Example: "  daybook chat\n" +
			"  daybook chat --repo ~/api --ics work.ics --lang zh\n" +
			`  printf '/report yesterday\nconfirm\n' | daybook chat`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, who, err := flags.load(command)
			if err != nil {
				return err
			}
			c.Store, err = dataFolder(data)
			if err != nil {
				return refused(err)
			}
			conversation := &terminal.Chat{
				Platform: terminal.New(), Person: who.ID, Files: ".", Labels: chatLabels(words.In(c.Org.Defaults.Language)),
				In: command.InOrStdin(), Out: command.OutOrStdout(), Err: command.ErrOrStderr(),
			}
			err = converse(command.Context(), c, conversation)
			if errors.Is(err, terminal.ErrRefused) {
				return refused(err)
			}
			return unlessStopped(command.Context(), err)
		},
	}
	flags.register(command)
	command.Flags().StringVar(&data, "data", "", "keep the store in `DIR` (default: ~/.local/state/daybook)")
	return command
}

// dataFolder is --data, or else one in the user's state folder, so that nothing lands in their repository.
func dataFolder(flag string) (string, error) {
	if flag != "" {
		return filepath.Abs(config.Locate(".", flag))
	}
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "daybook"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; pass --data DIR", err)
	}
	return filepath.Join(home, ".local", "state", "daybook"), nil
}

func converse(ctx context.Context, c *config.Config, conversation *terminal.Chat) (err error) {
	db, err := app.OpenStore(ctx, c)
	if err != nil {
		return fmt.Errorf("%w (--data DIR)", err)
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	log, err := os.OpenFile(filepath.Join(c.Store, "daybook.log"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	a, err := app.New(ctx, c, db, app.NewLog(log, c.LogLevel), conversation.Progress, conversation.Platform)
	if err != nil {
		return refused(err)
	}
	if err := a.Start(ctx); err != nil {
		return err
	}
	if in, ok := conversation.In.(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		if err := solo.Greet(ctx, a.Flows, conversation.Person); err != nil {
			return err
		}
	}
	conversation.Settle = db.Settle
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return withOperators(ctx, a, a.Run) })
	chatErr := conversation.Run(ctx)
	stop()
	return cmp.Or(group.Wait(), chatErr)
}

func chatLabels(loc words.Localizer) terminal.Labels {
	return terminal.Labels{
		Saved: loc.T("cli.chat.saved"), Which: loc.T("cli.chat.which"),
		FormHelp: loc.T("cli.chat.form_help"), Unclear: loc.T("cli.chat.unclear"),
		Placeholder: loc.T("cli.chat.placeholder"), Keys: loc.T("cli.chat.keys"), FormKeys: loc.T("cli.chat.form_keys"),
	}
}
