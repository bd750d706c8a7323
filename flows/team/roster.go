package team

import (
	"context"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

var (
	// syncTask reads a team's channel members: at start, daily, and when someone joins or leaves.
	syncTask = bot.NewTask[bot.None]("team.sync", bot.Silent)
	// enrolTask brings a person's record in line with the rosters and the configuration.
	enrolTask = bot.NewTask[bot.None]("team.enrol", bot.Silent)
)

var (
	// Rosters holds a team's channel members, by id.
	Rosters = store.Declare[chat.Profile]("rosters", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
	// Synced holds the fingerprint of the configuration at a team's last sync.
	Synced = store.Declare[string]("synced", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
)

func registerRoster(e *engine.Engine) {
	engine.OnJob(e, syncTask, bot.Scheduled, syncRoster)
	syncTask.OnFailure(e.Bot, func(s *bot.Step, _ bot.None) { syncTask.At(s, s.Key(), "", s.Now.Add(time.Hour), bot.None{}) })
	engine.OnTx(e, enrolTask, enrolPerson)
	engine.OnTx(e, welcomeTask, sendWelcome)
	e.Hooks.Start = append(e.Hooks.Start, func(ctx context.Context) error {
		return e.Bot.Update(ctx, engine.AdminsKey, func(s *bot.Step) { SyncAll(e, s) })
	})
	e.Hooks.Restored = append(e.Hooks.Restored, func(ctx context.Context, stopped bool) error {
		if stopped {
			return nil
		}
		// The first start then enrols everyone, under the configuration that it has.
		return e.Bot.EachOwner(ctx, string(Synced), func(s *bot.Step) { Synced.Put(s, "", "") })
	})
}

// SyncAll has every team's members read again.
func SyncAll(e *engine.Engine, s *bot.Step) {
	for _, team := range e.Org.Teams {
		syncTask.Now(s, engine.TeamKey(team.Name), "", bot.None{})
	}
}

func MembersChanged(e *engine.Engine, s *bot.Step, channel work.ChannelID) {
	for _, team := range e.Org.Teams {
		if team.Channel == channel {
			syncTask.Now(s, engine.TeamKey(team.Name), "", bot.None{})
		}
	}
}

// RostersPending reports whether a team on the person's platform has never been read.
func RostersPending(r *engine.View) bool {
	return slices.ContainsFunc(r.Org.Teams, func(team work.Team) bool {
		return team.Channel.Platform() == r.Me.ID.Platform() && !Synced.Has(r, engine.TeamKey(team.Name), "")
	}) || enrolTask.Pending(r, r.Key, "")
}

func syncRoster(ctx context.Context, j engine.Job, _ bot.None) error {
	team, configured := j.TeamOf(j.Key)
	if !configured {
		return nil
	}
	platform, err := j.Bot.Platform(string(team.Channel))
	if err != nil {
		return err
	}
	profiles, err := platform.Members(ctx, team.Channel)
	if err != nil {
		return err
	}
	configuration := engine.Fingerprint(j.Org)
	return j.Job.Finish(ctx, func(s *bot.Step) {
		last, _ := Synced.Get(s, s.Key(), "")
		reconfigured := last != configuration
		Synced.Put(s, "", configuration)
		if updateRoster(s, profiles, reconfigured) {
			proposeTask.At(s, engine.AdminsKey, "", s.Now.Add(time.Second), bot.None{})
		}
		armMorningDigest(j.Engine, s, team, reconfigured)
		checkHolidays(j.Engine, s, team)
		syncTask.At(s, s.Key(), "", s.Now.Add(24*time.Hour), bot.None{})
	})
}

// updateRoster stores the members, and has each one who changed enrolled anew.
func updateRoster(s *bot.Step, profiles []chat.Profile, everyone bool) (changed bool) {
	gone := map[work.PersonID]chat.Profile{}
	for _, profile := range Rosters.Scan(s, s.Key(), store.Range{}) {
		gone[profile.ID] = profile
	}
	enrol := func(id work.PersonID) {
		changed = true
		enrolTask.Now(s, store.Key(id), "", bot.None{})
	}
	for _, profile := range profiles {
		if profile.Outsider || engine.Erased(s, profile.ID) {
			continue
		}
		if gone[profile.ID] != profile || everyone {
			Rosters.Put(s, string(profile.ID), profile)
			enrol(profile.ID)
		}
		delete(gone, profile.ID)
	}
	for id := range gone {
		Rosters.Delete(s, string(id))
		enrol(id)
	}
	return changed
}

func enrolPerson(t *engine.Tx, _ bot.None) {
	t.ChangePerson(func(p *work.Person) {
		p.Channels = nil
		for _, team := range t.Org.Teams {
			if profile, member := Rosters.Get(t, engine.TeamKey(team.Name), string(p.ID)); member {
				p.Channels = append(p.Channels, team.Name)
				takeProfile(p, profile)
			}
		}
	})
	if !t.Me.Welcomed && t.Me.Prompted() {
		welcomeTask.At(t.Step, t.Key, "", t.NextAtWork(t.Now), bot.None{})
	}
}

func ProfileChanged(t *engine.Tx, profile chat.Profile) {
	if !work.People.Has(t, t.Key, "") {
		return
	}
	wasOutsider := t.Me.Outsider
	t.ChangePerson(func(p *work.Person) { takeProfile(p, profile) })
	for _, team := range t.Me.Channels {
		if profile.Outsider != wasOutsider {
			syncTask.Now(t.Step, engine.TeamKey(team), "", bot.None{})
		}
	}
}

func takeProfile(p *work.Person, profile chat.Profile) {
	p.Name, p.Email, p.Zone, p.Language, p.Outsider = profile.Name, profile.Email, profile.Zone, profile.Language, profile.Outsider
}

// membersOf lists the people who report to a team, by name.
func membersOf(e *engine.Engine, r store.Reader, team work.Team) (members []work.Member) {
	for row := range r.Scan(string(Rosters), engine.TeamKey(team.Name), store.Range{}) {
		if m := e.Member(r, work.PersonID(row.ID)); m.Audience().Includes(team.Name) {
			members = append(members, m)
		}
	}
	slices.SortStableFunc(members, func(a, b work.Member) int { return strings.Compare(textutil.Fold(a.Name), textutil.Fold(b.Name)) })
	return members
}
