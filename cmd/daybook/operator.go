package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"reflect"
	"time"

	"github.com/spf13/cobra"

	"daybook/bot"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/cmd/daybook/control"
	"daybook/flows"
	"daybook/flows/engine"
	"daybook/store/bolt"
	"daybook/store/migrate"
)

// An operation is the part of a command that needs the store. It runs inside the
// bot while that holds the store's file, and otherwise in the command's own process.
//
// To add one, put its arguments in a struct with exported fields, give it run, and list it in operations:
//
//	type countOperation struct{ Table string }
//
//	func (c *countOperation) run(ctx context.Context, o operator) error {
//		… o.Bot.Store.View(ctx, …) … fmt.Fprintln(o.Out, n)
//	}
//
// The command calls dataFlag(command) once, and in RunE operate(command, &countOperation{…}, command.OutOrStdout()).
// Files and questions belong in RunE, since the bot may have another working folder and other
// rights: to write a file, open it there and pass it as out.
type operation interface {
	run(ctx context.Context, o operator) error
}

// operations are keyed by their names on the control socket.
func operations() map[string]operation {
	return map[string]operation{
		"status":     &statusOperation{},
		"jobs":       &jobsOperation{},
		"job-action": &jobActionOperation{},
		"reset":      &resetOperation{},
		"trace":      &traceOperation{},
		"stats":      &statsOperation{},
		"audit":      &auditOperation{},
		"export":     &exportOperation{},
		"backup":     &backupOperation{},
		"forget":     &forgetOperation{},
	}
}

func nameOf(op operation) string {
	for name, listed := range operations() {
		if reflect.TypeOf(listed) == reflect.TypeOf(op) {
			return name
		}
	}
	panic(fmt.Sprintf("operations lacks %T", op))
}

// installation is a bot and its configuration. Unless it is Running, the jobs
// that an operation enqueues wait for a bot that is.
type installation struct {
	Config  *config.Config
	Bot     *bot.Bot
	Flows   *engine.Engine
	Running bool
}

// operator is what an operation works with.
type operator struct {
	installation
	Who       string
	Out, Errs io.Writer
}

// audit records what the operator did.
func (o operator) audit(ctx context.Context, action, subject string) error {
	return engine.Audit(ctx, o.Bot, engine.AuditEntry{Who: o.Who, Action: action, Subject: subject})
}

func dataFlag(command *cobra.Command) {
	command.Flags().String("data", "", "use the store in `DIR` (default: the configuration's, or else that of daybook chat)")
}

// operate runs an operation wherever the store is open. An error from refused stays a refusal.
func operate(command *cobra.Command, op operation, out io.Writer) error {
	args, err := json.Marshal(op)
	if err != nil {
		return err
	}
	request := control.Request{Name: nameOf(op), Args: args, Who: operatorName()}
	c, err := operatedConfig(command)
	if err != nil {
		return err
	}
	// A bot that is starting or stopping, or another command, holds the file for a moment.
	for deadline := time.Now().Add(5 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		err := dispatch(command.Context(), c, request, out, command.ErrOrStderr())
		if !errors.Is(err, bolt.ErrInUse) || time.Now().After(deadline) {
			return err
		}
	}
}

func dispatch(ctx context.Context, c *config.Config, request control.Request, out, errs io.Writer) error {
	if !config.IsRemote(c.Store) {
		if conn, err := control.Dial(ctx, c.Store); err == nil {
			return callBot(ctx, conn, request, out, errs)
		}
		switch _, err := os.Stat(filepath.Join(c.Store, bolt.FileName)); {
		case errors.Is(err, fs.ErrNotExist):
			return refusedf("%s holds no store; check --config, or name the store's folder with --data", c.Store)
		case err != nil:
			return fmt.Errorf("%w; run this as the user that Daybook runs as", err)
		}
	}
	db, err := app.OpenStoreAsIs(ctx, c)
	if err != nil {
		return err
	}
	defer db.Close()
	b := bot.New(db, time.Now, app.NewLog(errs, slog.LevelWarn))
	stopped := installation{Config: c, Bot: b}
	if request.Name != nameOf(&backupOperation{}) { // a backup needs only the store, so it works while teams are ambiguous
		stopped.Flows, err = flows.New(ctx, b, engine.Config{Org: c.Org, Erasers: app.Erasers()})
		if err != nil {
			return refused(err)
		}
	}
	return stopped.perform(ctx, request, out, errs)
}

// operatedConfig is the configuration; or with --data, or with no file, that of daybook chat.
func operatedConfig(command *cobra.Command) (*config.Config, error) {
	c, err := loadConfig(command)
	if err != nil {
		return nil, err
	}
	dir := command.Flag("data").Value.String()
	if dir == "" && c.Path != "" {
		return c, nil
	}
	dir, err = dataFolder(dir)
	if err != nil || dir == c.Store && c.Path != "" {
		return c, err
	}
	settings, err := new(soloFlags).settings(c.Org.Defaults)
	c = c.Solo(settings, config.OwnSources{})
	c.Store = dir
	return c, err
}

func (i installation) perform(ctx context.Context, request control.Request, out, errs io.Writer) error {
	op, known := operations()[request.Name]
	if !known {
		return errors.New("the running bot is another version, which lacks this command; restart it")
	}
	if err := json.Unmarshal(request.Args, op); err != nil {
		return err
	}
	if _, anyFormat := op.(*backupOperation); !anyFormat {
		if err := migrate.Check(ctx, i.Bot.Store); err != nil {
			return err
		}
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	return cmp.Or(op.run(ctx, operator{i, request.Who, buffered, errs}), buffered.Flush())
}

// operatorName is the account behind the command, through sudo too.
func operatorName() string {
	name := os.Getenv("SUDO_USER")
	if account, err := user.Current(); name == "" && err == nil {
		name = account.Username
	}
	return "operator:" + cmp.Or(name, fmt.Sprint(os.Getuid()))
}
