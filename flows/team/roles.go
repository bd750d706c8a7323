package team

import (
	"context"
	"slices"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

// rolesTask looks up the admins, leads and observers who are in no team's channel,
// since no roster would show that one of them has become a guest.
var rolesTask = bot.NewTask[bot.None]("team.roles", bot.Silent)

func checkRoles(ctx context.Context, j engine.Job, _ bot.None) error {
	var unlisted map[string][]work.PersonID
	if err := j.Read(ctx, func(v *engine.View) { unlisted = unlistedHolders(v) }); err != nil {
		return err
	}
	for name, ids := range unlisted {
		platform, _ := j.Bot.Platform(name) // nobody can act through one that is not configured
		directory, canLookUp := platform.(chat.Directory)
		if !canLookUp {
			continue
		}
		profiles, err := directory.Profiles(ctx, ids)
		if err != nil {
			return err
		}
		err = j.Step(ctx, func(s *bot.Step) {
			for _, profile := range profiles {
				if profile.Outsider {
					enrolTask.Now(s, store.Key(profile.ID), "", enrolment{Guest: true})
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// unlistedHolders lists, by platform, the people who hold a role and are in no roster.
func unlistedHolders(v *engine.View) map[string][]work.PersonID {
	names := v.Org.Admins
	for _, team := range v.Org.Teams {
		names = slices.Concat(names, team.Lead, team.Observers)
	}
	unlisted := map[string][]work.PersonID{}
	for _, id := range v.Named(v, names) {
		if !slices.ContainsFunc(v.Org.Teams, func(team work.Team) bool { return rosters.Has(v, team.Key(), string(id)) }) {
			unlisted[id.Platform()] = append(unlisted[id.Platform()], id)
		}
	}
	return unlisted
}
