package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"daybook/adapters/git"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/cmd/daybook/config"
	"daybook/flows/words"
)

func (s *session) chooseChannel(ctx context.Context) error {
	channels, err := s.channels(ctx)
	if err != nil {
		return err
	}
	q := question{prompt: s.text("ask.channel"), flag: "--channel", given: s.Channel}
	var menu []string
	for i, channel := range channels {
		menu = append(menu, fmt.Sprintf("%3d  %s (%s)", i+1, channel.Name, channel.ID))
	}
	if len(channels) == 1 {
		q.usual = "1"
	}
	if q.given == "" {
		s.say("channels", words.Arg("Channels", strings.Join(menu, "\n")))
	}
	q.accept = func(answer string) error {
		found := slices.DeleteFunc(slices.Clone(channels), func(c chat.Channel) bool {
			return !strings.EqualFold(c.Name, strings.TrimPrefix(answer, "#")) && string(c.ID) != answer && string(c.ID) != s.Platform+":"+answer
		})
		if n, err := strconv.Atoi(answer); err == nil && q.given == "" && n >= 1 && n <= len(channels) {
			found = channels[n-1 : n]
		}
		if len(found) != 1 || answer == "" {
			return errors.New(s.text("bad.channel", words.Arg("Channels", strings.Join(menu, "\n"))))
		}
		s.Channel, s.Team = string(found[0].ID), strings.Join(strings.Fields(cmp.Or(s.Team, found[0].Name, "team")), " ")
		return nil
	}
	return s.ask(ctx, q)
}

// channels waits for the bot to be in at least one.
func (s *session) channels(ctx context.Context) ([]chat.Channel, error) {
	for {
		channels, err := s.client.Channels(ctx)
		if err == nil && len(channels) > 0 {
			return channels, nil
		}
		if err == nil {
			err = errors.New(s.platformText("invite", "invite"))
		}
		if s.ended {
			return nil, err
		}
		s.print(err.Error())
		if _, err := s.read(ctx, question{prompt: s.text("ask.again")}); err != nil {
			return nil, err
		}
	}
}

func (s *session) chooseRepos(ctx context.Context) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	accept := func(locations []string) error {
		s.Repos = nil
		for _, location := range locations {
			location = config.Locate(here, strings.TrimSpace(location))
			if location == "" {
				continue
			}
			if !config.IsRemote(location) && !config.IsRepository(ctx, location) {
				return errors.New(s.text("bad.repo", words.Arg("Location", location)))
			}
			s.Repos = append(s.Repos, location)
		}
		return nil
	}
	if len(s.Repos) > 0 {
		if err := accept(s.Repos); err != nil {
			return Refusal{fmt.Errorf("--repo: %w", err)}
		}
		return nil
	}
	usual, _ := git.Root(ctx, here)
	return s.ask(ctx, question{prompt: s.text("ask.repos"), flag: "--repo", usual: cmp.Or(usual, "none"), accept: func(answer string) error {
		if strings.EqualFold(answer, "none") {
			answer = ""
		}
		return accept(strings.FieldsFunc(answer, func(r rune) bool { return r == ',' || r == '，' }))
	}})
}

func (s *session) chooseCalendar(ctx context.Context) error {
	err := s.ask(ctx, question{prompt: s.text("ask.zone"), flag: "--zone", given: s.Zone, usual: s.UsualZone, accept: func(answer string) error {
		zone, err := workday.LoadZone(answer)
		s.Zone = zone.String()
		return err
	}})
	if err != nil {
		return err
	}
	usual := work.NoHolidays
	if s.Zone == "Asia/Shanghai" {
		usual = "CN"
	}
	return s.ask(ctx, question{prompt: s.text("ask.holidays"), flag: "--holidays", given: s.Holidays, usual: usual, accept: func(answer string) error {
		if strings.EqualFold(answer, work.NoHolidays) {
			s.Holidays = work.NoHolidays
			return nil
		}
		s.Holidays = strings.ToUpper(answer)
		return workday.CheckCountry(answer)
	}})
}
