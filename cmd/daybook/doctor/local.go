package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"daybook/bot/work"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/cmd/daybook/registry"
	"daybook/store"
	"daybook/store/bolt"
	"daybook/store/migrate"
)

func (e *examination) configuration() []work.Check {
	c := e.config
	if c.Path == "" {
		return []work.Check{{
			Subject: "configuration", Problem: "there is no " + config.FileName + " here; chat, evidence and draft need none", Warning: true,
			Fix: "for Slack or Feishu, run daybook init or pass --config FILE",
		}}
	}
	checks := []work.Check{{Subject: "configuration " + c.Path}}
	warn := func(applies bool, subject, problem, fix string) {
		if applies {
			checks = append(checks, work.Check{Subject: subject, Problem: problem, Fix: fix, Warning: true})
		}
	}
	served := len(c.Platforms) > 0
	warn(!served, "platforms", "neither "+strings.Join(registry.PlatformNames(), " nor ")+" is configured, so serve will not start", "run daybook init")
	warn(served && len(c.Teams) == 0, "teams", "there is no team, so nobody can report", "add one under teams, with its channel")
	warn(served && len(c.Admins) == 0, "admins", "nobody would hear of a failure", "add admins: [your address or platform id]")
	for _, team := range c.Org.Teams {
		warn(team.Settings.Over(c.Org.Defaults).Zone == "", "zone of team "+team.Name,
			"none is set, so UTC applies to anyone whose profile has none", "add one, such as zone: Asia/Shanghai")
	}
	secrets := filepath.Join(filepath.Dir(c.Path), config.EnvFileName)
	info, err := os.Stat(secrets)
	warn(err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o007 != 0, secrets, "every user of this machine can read it", "chmod 600 "+secrets)
	return checks
}

// holidays checks this year and the next, for each team that follows a country.
func (e *examination) holidays() (checks []work.Check) {
	for _, team := range e.config.Org.Teams {
		settings := e.config.Org.SettingsOf(team)
		if settings.Calendar.Country == "" {
			continue
		}
		check := work.Check{Subject: fmt.Sprintf("holidays of team %s (%s)", team.Name, settings.Calendar.Country)}
		this := e.Now.In(settings.Zone).Year()
		for _, year := range []int{this + 1, this} {
			if !settings.Calendar.Covers(year) {
				check.Problem, check.Warning = fmt.Sprintf("those of %d are not known, so people would be prompted on them", year), true
				check.Fix = "once they are announced, upgrade Daybook or list them under days_off and working_days"
			}
		}
		checks = append(checks, check)
	}
	return checks
}

// store holds the store only for a moment, and creates none: doctor may run as another user than serve.
func (e *examination) store(ctx context.Context) work.Check {
	location := e.config.Store
	check := work.Check{Subject: "store"}
	if !config.IsRemote(location) {
		check.Subject += " " + location
		if _, err := os.Stat(filepath.Join(location, bolt.FileName)); err != nil {
			if err := canCreate(location); err != nil {
				check.Problem, check.Fix = "it cannot be created: "+err.Error(), "set store to a folder that this user may write"
			}
			return check
		}
	}
	db, err := app.OpenStoreAsIs(ctx, e.config)
	e.serving = errors.Is(err, bolt.ErrInUse)
	if e.serving {
		check.Subject += ", in use by a running Daybook"
		return check
	}
	if err == nil && errors.Is(migrate.Check(ctx, db), store.ErrOlderFormat) {
		db.Close()
		check.Problem, check.Fix, check.Warning = "it is in an older format", "run daybook backup, then start the bot, which upgrades it", true
		return check
	}
	if err == nil {
		e.key = e.checkKey(ctx, db)
		e.approved = map[work.PersonID][]string{}
		err = errors.Join(db.View(ctx, func(r store.Reader) error {
			for _, person := range work.People.All(r) {
				e.approved[person.ID] = person.Approved
			}
			return nil
		}), db.Close())
	}
	if err != nil {
		check.Problem, check.Fix = err.Error(), "check the store key, and that this user may read and write there"
	}
	return check
}

func canCreate(dir string) error {
	probe, err := os.MkdirTemp(dir, ".daybook")
	if parent := filepath.Dir(dir); errors.Is(err, os.ErrNotExist) && parent != dir {
		return canCreate(parent)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", dir, errors.Unwrap(err))
	}
	return os.Remove(probe)
}
