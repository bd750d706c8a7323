package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"daybook/cmd/daybook/app"
	"daybook/store/bolt"
)

// compacted is what compact --json prints, in bytes.
type compacted struct {
	Before int64 `json:"before"`
	After  int64 `json:"after"`
}

func compactCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "compact",
		Short:   "Rewrite the store without its free space and erased data, with the bot stopped",
		Example: "  daybook compact",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := operatedConfig(command)
			if err != nil {
				return err
			}
			before, after, err := app.Compact(command.Context(), c)
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return refusedf("%s holds no store; check --config, or name the store's folder with --data", c.Store)
			case errors.Is(err, bolt.ErrInUse):
				return errors.New("the store is in use; stop the bot first")
			case err != nil:
				return err
			case asJSON:
				return printJSON(command.OutOrStdout(), compacted{before, after})
			}
			const mebibyte = 1 << 20
			fmt.Fprintf(command.OutOrStdout(), "Compacted the store from %.1f MiB to %.1f MiB.\n", float64(before)/mebibyte, float64(after)/mebibyte)
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	dataFlag(command)
	return command
}
