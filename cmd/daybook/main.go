// Daybook drafts people's daily reports from their work, for them to confirm in Slack, Feishu or a terminal.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit statuses.
const (
	statusDone    = 0
	statusFailed  = 1
	statusRefused = 2
)

func main() {
	// The first signal drains. After it the default is back, so a second one ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, in io.Reader, out, errs io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errs)
	// Whatever fails before a command begins is a fault in the command line.
	begun := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
		begun = err == nil
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return statusDone
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(errs, "daybook:", strings.TrimSpace(err.Error()))
	if !begun {
		fmt.Fprintf(errs, "See %s --help.\n", command.CommandPath())
	}
	if _, isRefusal := errors.AsType[refusal](err); isRefusal || !begun {
		return statusRefused
	}
	return statusFailed
}

// refusal is an error in what the user gave, as opposed to something that went wrong.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// refused makes a command end with status 2.
func refused(err error) error { return refusal{err} }

func refusedf(format string, args ...any) error { return refused(fmt.Errorf(format, args...)) }
