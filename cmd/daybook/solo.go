package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"daybook/adapters/git"
	"daybook/adapters/terminal"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/flows/phrase"
)

// soloFlags describe one person and their sources, for chat, evidence and draft.
type soloFlags struct {
	sources           config.OwnSources
	emails            []string
	zone, hours, lang string
}

func (f *soloFlags) register(command *cobra.Command) {
	set := command.Flags()
	set.StringArrayVar(&f.sources.Git, "repo", nil, "read the git repository, or folder of them, at `PATH_OR_URL`; repeatable (default: the one you stand in)")
	set.StringArrayVar(&f.sources.ICS, "ics", nil, "read the calendar at `PATH_OR_URL`; repeatable")
	set.StringArrayVar(&f.sources.Notes, "notes", nil, "read the meeting notes in `DIR`; repeatable")
	set.StringSliceVar(&f.emails, "email", nil, "your `ADDRESS`; repeatable (default: git's user.email)")
	set.StringVar(&f.zone, "zone", "", "time zone, such as Asia/Shanghai (default: yours)")
	set.StringVar(&f.hours, "hours", "", "working hours (default: 09:00-18:00)")
	set.StringVar(&f.lang, "lang", "", "en or zh (default: your locale's)")
	offer(command, "lang", "en", "zh")
}

// load makes the one-person installation, which has no store yet. The person's accounts come
// from the file, and so do the forges' projects if no flag names a source.
func (f *soloFlags) load(command *cobra.Command) (*config.Config, work.Identity, error) {
	c, err := loadConfig(command)
	if err != nil {
		return nil, work.Identity{}, err
	}
	// People run these commands in clones of other people's repositories.
	if configPath(command) == "" && c.Path != "" && len(c.Models) > 0 && git.Tracks(command.Context(), c.Path) {
		return nil, work.Identity{}, refused(fmt.Errorf(
			"%[1]s came with this repository, and may name a model that would be sent your work; if you trust it, pass --config %[1]s", c.Path))
	}
	settings, settingsErr := f.settings(c.Org.Defaults)
	own, sourcesErr := f.locate(command.Context(), c)
	who, whoErr := f.identity(command.Context(), own.Git)
	if err := errors.Join(settingsErr, sourcesErr, whoErr); err != nil {
		return nil, who, refused(err)
	}
	who.Accounts = map[string]string{}
	for _, known := range c.Org.People {
		if slices.ContainsFunc(who.Emails, known.Uses) {
			maps.Copy(who.Accounts, known.Accounts)
		}
	}
	return c.Solo(settings, own, who), who, nil
}

func (f *soloFlags) settings(s work.Settings) (work.Settings, error) {
	zone, err := chooseZone(cmp.Or(f.zone, s.Zone))
	if err != nil {
		return s, err
	}
	s.Zone = zone.String()
	s.Language, err = chooseLanguage(cmp.Or(f.lang, string(s.Language)))
	if err != nil {
		return s, err
	}
	if f.hours != "" {
		hours, err := phrase.Hours(f.hours)
		if err != nil {
			return s, fmt.Errorf("--hours: %w", err)
		}
		s.Hours = &hours
	}
	return s, nil
}

// locate checks the local paths now, since a mistyped one must not pass for a quiet day.
func (f *soloFlags) locate(ctx context.Context, c *config.Config) (own config.OwnSources, err error) {
	here, err := os.Getwd()
	if err != nil {
		return own, err
	}
	if len(f.sources.Git)+len(f.sources.ICS)+len(f.sources.Notes) == 0 {
		own.Projects = c.Projects()
		if _, err := git.Root(ctx, here); err == nil {
			// This may be a folder of repositories inside another, such as ~/dev under dotfiles.
			own.Git, err = git.Roots(ctx, here)
			return own, err
		}
		if len(own.Projects) == 0 {
			return own, errors.New("this folder is not in a git repository; run daybook in one, or pass --repo, --ics or --notes")
		}
		return own, nil
	}
	var problems []error
	check := func(flag, fix string, locations []string, usable func(path string, isFolder bool) bool) (found []string) {
		for _, location := range locations {
			path := config.Locate(here, location)
			found = append(found, path)
			if config.IsRemote(path) {
				continue
			}
			if info, err := os.Stat(path); err != nil {
				problems = append(problems, fmt.Errorf("%s %q: %w; give %s", flag, location, errors.Unwrap(err), fix))
			} else if !usable(path, info.IsDir()) {
				problems = append(problems, fmt.Errorf("%s %q is not %s", flag, location, fix))
			}
		}
		return found
	}
	own.Git = check("--repo", "a git repository's path or URL", f.sources.Git, func(path string, _ bool) bool {
		return config.IsRepository(ctx, path)
	})
	own.ICS = check("--ics", "a calendar file's path or URL", f.sources.ICS, func(_ string, isFolder bool) bool { return !isFolder })
	own.Notes = check("--notes", "a folder of notes", f.sources.Notes, func(_ string, isFolder bool) bool { return isFolder })
	return own, errors.Join(problems...)
}

// identity has no address if neither the flags nor git tell one.
func (f *soloFlags) identity(ctx context.Context, repos []string) (who work.Identity, err error) {
	add := func(address string) {
		if !who.Uses(address) {
			who.Emails = append(who.Emails, strings.ToLower(address))
		}
	}
	for _, address := range f.emails {
		address = strings.TrimSpace(address)
		if !config.IsEmail(address) {
			return who, fmt.Errorf("--email must be an address such as mei@example.com, not %q", address)
		}
		add(address)
	}
	if len(f.emails) == 0 {
		for _, dir := range foldersToAsk(ctx, repos) {
			if address, _ := git.UserEmail(ctx, dir); address != "" {
				add(address)
			}
		}
	}
	who.Name = "me"
	if len(who.Emails) > 0 {
		who.Name = who.Emails[0]
	}
	who.ID = terminal.PersonID(who.Name)
	return who, nil
}

// foldersToAsk are where to read git's user.email: each local repository, or else the working folder.
func foldersToAsk(ctx context.Context, repos []string) (folders []string) {
	for _, location := range repos {
		if filepath.IsAbs(location) {
			roots, _ := git.Roots(ctx, location) // locate reports a bad path
			folders = append(folders, roots...)
		}
	}
	if len(folders) == 0 {
		return []string{"."}
	}
	return folders
}
