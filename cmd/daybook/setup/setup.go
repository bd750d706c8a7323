// Package setup is daybook init: a few questions, from no app to a configuration that works.
package setup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"daybook/adapters/driver"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/flows/words"
)

// Options are the answers that flags give. Secrets come from the environment instead, to stay out of argv.
type Options struct {
	Path                  string // of the configuration
	Platform, APIURL      string
	Credentials           map[string]string // those that are not secrets, by key
	Channel, Team         string
	Repos                 []string
	Zone, Holidays, Admin string
	Language              work.Language
	UsualZone             string
	// Yes takes the usual answers rather than ask. Force overwrites without asking.
	Yes, Force bool
	// Wait is how long the one-time code lasts.
	Wait time.Duration
}

// session is one run: the answers so far, and the connection that they opened.
type session struct {
	dialog
	Options
	secrets secrets
	driver  driver.Platform
	client  driver.Client
}

// Run asks what the options leave open, and writes the configuration and daybook.env.
func Run(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	options.Path = cmp.Or(options.Path, config.FileName)
	s := &session{
		dialog:  dialog{loc: words.In(options.Language), out: out, in: in, lines: bufio.NewScanner(in), ended: options.Yes},
		Options: options,
	}
	// The files are written before the wait for the admin, so that giving up on it loses no answer.
	for _, step := range []func(context.Context) error{s.prepare, s.choosePlatform, s.connect, s.chooseChannel, s.chooseRepos, s.chooseCalendar, s.write, s.findAdmin} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	flag := ""
	if s.Path != config.FileName {
		flag = " --config " + s.Path
	}
	s.say("done", words.Arg("Flag", flag), words.Arg("Admin", s.Admin))
	return nil
}

func (s *session) prepare(ctx context.Context) (err error) {
	if s.Admin != "" && !config.IsPerson(s.Admin) {
		return Refusal{errors.New("--admin must be an email address, or a platform id such as slack:U0123456")}
	}
	s.secrets, err = readSecrets(filepath.Join(filepath.Dir(s.Path), config.EnvFileName))
	if err != nil {
		return Refusal{err}
	}
	if _, err := os.Lstat(s.Path); err == nil {
		return s.permit(ctx, s.Force, s.Path)
	}
	return os.MkdirAll(filepath.Dir(s.Path), 0o700)
}
