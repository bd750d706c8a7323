package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"daybook/cmd/daybook/config"
	"daybook/cmd/daybook/control"
)

// callBot has the running bot perform a request.
func callBot(ctx context.Context, conn net.Conn, request control.Request, out, errs io.Writer) error {
	outcome, err := control.Call(ctx, conn, request, out)
	fmt.Fprint(errs, outcome.Stderr)
	switch {
	case outcome.Refused:
		return refused(errors.New(outcome.Error))
	case outcome.Error != "":
		return errors.New(outcome.Error)
	}
	return err
}

// serveOperators answers operators' commands until ctx ends. With PostgreSQL they go straight to the database.
func (i installation) serveOperators(ctx context.Context) {
	if config.IsRemote(i.Config.Store) {
		return
	}
	socket, err := control.Listen(i.Config.Store)
	if err == nil {
		err = control.Serve(ctx, socket, i.answer)
	}
	if err != nil {
		i.Bot.Log.WarnContext(ctx, "operator commands will work only while the bot is stopped", "error", err)
	}
}

func (i installation) answer(ctx context.Context, request control.Request, out io.Writer) control.Outcome {
	var stderr strings.Builder
	err := i.perform(ctx, request, out, &stderr)
	outcome := control.Outcome{Stderr: stderr.String()}
	if err != nil {
		_, outcome.Refused = errors.AsType[refusal](err)
		outcome.Error = err.Error()
	}
	return outcome
}
