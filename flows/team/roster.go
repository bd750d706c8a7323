package team

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

var (
	// syncTask reads a team's channel members: at start, daily, and when someone joins or leaves.
	syncTask = bot.NewTask[bot.None]("team.sync", bot.Silent)
	// resyncTask is the timer of the next sync. It is a separate task so that it never replaces a sync that is waiting.
	resyncTask = bot.NewTask[bot.None]("team.resync", bot.Silent)
)

var (
	// rosters holds a team's channel members, by id.
	rosters = store.Declare[chat.Profile]("rosters", byPerson)
	// memberships holds when each person was in the channel, so that an old digest lists that day's members.
	memberships = store.Declare[[]period]("memberships", byPerson)
	// syncs holds how a team's last sync went, under an empty id.
	syncs = store.Declare[lastSync]("synced", store.Policy{Owner: store.Team, Keep: store.WhileNeeded, Erase: store.Impersonal})

	byPerson = store.Policy{
		Owner: store.Team, Keep: store.WhileNeeded, Erase: store.Redacted,
		Redact: store.DeleteIf(func(person store.Key, id string) bool { return id == string(person) }),
	}
)

type lastSync struct {
	// Config is the fingerprint of the configuration that it ran under.
	Config  string `json:"config,omitempty"`
	Members int    `json:"members,omitempty"`
	// Unread says that every attempt to read the channel so far has failed.
	Unread bool `json:"unread,omitempty"`
}

// A period is the days from From up to, but not including, Until. Either end may be open.
type period struct {
	From  workday.Date `json:"from,omitempty"`
	Until workday.Date `json:"until,omitempty"`
}

// rosterBatch is how many members one step updates.
const rosterBatch = 50

func registerRoster(e *engine.Engine) {
	engine.OnJob(e, syncTask, bot.Scheduled, syncRoster)
	engine.OnJob(e, rolesTask, bot.Scheduled, checkRoles)
	syncTask.OnFailure(e.Bot, func(s *bot.Step, _ bot.None) {
		if !syncs.Has(s, s.Key(), "") {
			syncs.Put(s, "", lastSync{Unread: true})
		}
		rolesTask.Now(s, engine.AdminsKey, "", bot.None{})
		resyncTask.At(s, s.Key(), "", s.Now.Add(time.Hour), bot.None{})
	})
	resyncTask.Step(e.Bot, func(s *bot.Step, _ bot.None) { syncTask.Now(s, s.Key(), "", bot.None{}) })
	syncAll := func(s *bot.Step) {
		for _, team := range e.Org.Teams {
			syncTask.Now(s, team.Key(), "", bot.None{})
		}
	}
	e.Hooks.Resumed = append(e.Hooks.Resumed, syncAll)
	e.Hooks.Start = append(e.Hooks.Start, func(ctx context.Context) error {
		return e.Bot.Update(ctx, engine.AdminsKey, func(s *bot.Step) {
			saveTeams(s, e.Org)
			syncAll(s)
		})
	})
	e.Hooks.Restored = append(e.Hooks.Restored, func(ctx context.Context, stopped bool) error {
		if stopped {
			return nil
		}
		// The first start then enrols everyone, under the configuration that it has.
		return e.Bot.EachOwner(ctx, string(syncs), func(s *bot.Step) { syncs.Put(s, "", lastSync{}) })
	})
}

// MembersChanged syncs the roster of the team that has the channel, if any does.
func MembersChanged(e *engine.Engine, s *bot.Step, channel work.ChannelID) {
	for _, team := range e.Org.Teams {
		if team.Channel == channel {
			syncTask.Now(s, team.Key(), "", bot.None{})
		}
	}
}

func syncRoster(ctx context.Context, j engine.Job, _ bot.None) error {
	if !j.Configured(j.Key) {
		return nil
	}
	team, _ := j.TeamOf(j.Key)
	platform, err := j.Bot.Platform(string(team.Channel))
	if err != nil {
		return err
	}
	profiles, err := platform.Members(ctx, team.Channel)
	if err != nil {
		return err
	}
	var changes []rosterChange
	var reconfigured bool
	today, done := j.Org.SettingsOf(team).DateOf(j.Bot.Now()), lastSync{Config: j.OrgFingerprint(), Members: len(profiles)}
	err = j.Read(ctx, func(v *engine.View) {
		last, read := syncs.Get(v, j.Key, "")
		if !read || last.Unread {
			today = "" // on a first sync, nobody knows when they joined
		}
		reconfigured = last.Config != done.Config
		changes = rosterChanges(v, profiles, reconfigured)
	})
	for batch := range slices.Chunk(changes, rosterBatch) {
		if err == nil {
			err = j.Step(ctx, func(s *bot.Step) { applyChanges(s, team, batch, today) })
		}
	}
	if err != nil {
		return err
	}
	return j.Job.Finish(ctx, func(s *bot.Step) {
		syncs.Put(s, "", done)
		armMorningDigest(j.Engine, s, team, reconfigured)
		checkHolidays(j.Engine, s, team)
		rolesTask.Now(s, engine.AdminsKey, "", bot.None{})
		resyncTask.At(s, s.Key(), "", s.Now.Add(24*time.Hour), bot.None{})
	})
}

type rosterChange struct {
	chat.Profile
	member bool
}

// rosterChanges lists the people whose stored profile differs from the channel's. With everyone set, it lists all members too.
func rosterChanges(v *engine.View, profiles []chat.Profile, everyone bool) (changes []rosterChange) {
	gone := maps.Collect(rosters.Scan(v, v.Key, store.Range{}))
	for _, profile := range profiles {
		old, listed := gone[string(profile.ID)]
		delete(gone, string(profile.ID))
		if !profile.Outsider {
			if old != profile || everyone {
				changes = append(changes, rosterChange{profile, true})
			}
			continue
		}
		// A guest is recorded only as being one, and only if they would otherwise hold a role.
		if m := v.Member(v, profile.ID); listed || m.Admin || len(m.Readable) > 0 {
			changes = append(changes, rosterChange{Profile: chat.Profile{ID: profile.ID, Outsider: true}})
		}
	}
	for _, profile := range gone {
		changes = append(changes, rosterChange{Profile: chat.Profile{ID: profile.ID}})
	}
	return changes
}

func applyChanges(s *bot.Step, team work.Team, changes []rosterChange, today workday.Date) {
	for _, change := range changes {
		if engine.Erased(s, change.ID) {
			continue
		}
		id := string(change.ID)
		periods, _ := memberships.Get(s, s.Key(), id)
		open := len(periods) > 0 && periods[len(periods)-1].Until == ""
		switch {
		case change.member && !open:
			memberships.Put(s, id, append(periods, period{From: today}))
		case !change.member && open:
			periods[len(periods)-1].Until = cmp.Or(today, workday.DateOf(s.Now))
			memberships.Put(s, id, periods)
		}
		if change.member {
			rosters.Put(s, id, change.Profile)
		} else {
			rosters.Delete(s, id)
		}
		enrolTask.Now(s, store.Key(id), team.ID, enrolment{Team: team.ID, Guest: change.Outsider})
	}
	proposeTask.At(s, engine.AdminsKey, "", s.Now.Add(time.Second), bot.None{})
}
