package flows

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/store"
)

var (
	// syncTask reads a team's channel members: at start, daily, and when someone joins or leaves.
	syncTask = bot.NewTask[bot.None]("team.sync", bot.Silent)
	// enrolTask brings a person's record in line with the rosters and the configuration.
	enrolTask = bot.NewTask[bot.None]("team.enrol", bot.Silent)
)

var (
	// rosters holds a team's channel members, by id.
	rosters = store.Declare[chat.Profile]("rosters", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
	// synced holds the fingerprint of the configuration at a team's last sync.
	synced = store.Declare[string]("synced", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
)

func teamKey(name string) store.Key { return store.Key("team:" + name) }

func (f *Flows) teamOf(key store.Key) (work.Team, bool) {
	return f.Org.Team(strings.TrimPrefix(string(key), "team:"))
}

func (f *Flows) registerRoster() {
	syncTask.Work(f.bot, bot.Scheduled, f.sync)
	syncTask.OnFailure(f.bot, func(s *bot.Step, _ bot.None) { syncTask.At(s, s.Key(), "", s.Now.Add(time.Hour), bot.None{}) })
	onTurn(f, enrolTask, (*turn).enrol)
	onTurn(f, welcomeTask, (*turn).welcome)
}

func (f *Flows) startTeams(ctx context.Context) error {
	return f.bot.Update(ctx, adminsKey, func(s *bot.Step) {
		for _, team := range f.Org.Teams {
			syncTask.Now(s, teamKey(team.Name), "", bot.None{})
		}
	})
}

func (f *Flows) membersChanged(s *bot.Step, channel work.ChannelID) {
	for _, team := range f.Org.Teams {
		if team.Channel == channel {
			syncTask.Now(s, teamKey(team.Name), "", bot.None{})
		}
	}
}

// rostersPending reports whether a team on the person's platform has never been read.
func (r *reading) rostersPending() bool {
	return slices.ContainsFunc(r.Org.Teams, func(team work.Team) bool {
		return team.Channel.Platform() == r.me.ID.Platform() && !synced.Has(r, teamKey(team.Name), "")
	}) || enrolTask.Pending(r, r.key, "")
}

func (f *Flows) sync(ctx context.Context, job *bot.Job, _ bot.None) error {
	team, configured := f.teamOf(job.Key)
	if !configured {
		return nil
	}
	platform, err := f.bot.Platform(string(team.Channel))
	if err != nil {
		return err
	}
	profiles, err := platform.Members(ctx, team.Channel)
	if err != nil {
		return err
	}
	configuration := fingerprint(f.Org)
	return job.Finish(ctx, func(s *bot.Step) {
		last, _ := synced.Get(s, s.Key(), "")
		reconfigured := last != configuration
		synced.Put(s, "", configuration)
		if updateRoster(s, profiles, reconfigured) {
			proposeTask.At(s, adminsKey, "", s.Now.Add(time.Second), bot.None{})
		}
		f.armMorningDigest(s, team, reconfigured)
		f.checkHolidays(s, team)
		syncTask.At(s, s.Key(), "", s.Now.Add(24*time.Hour), bot.None{})
	})
}

// updateRoster stores the members, and has each one who changed enrolled anew.
func updateRoster(s *bot.Step, profiles []chat.Profile, everyone bool) (changed bool) {
	gone := map[work.PersonID]chat.Profile{}
	for _, profile := range rosters.Scan(s, s.Key(), store.Range{}) {
		gone[profile.ID] = profile
	}
	enrol := func(id work.PersonID) {
		changed = true
		enrolTask.Now(s, store.Key(id), "", bot.None{})
	}
	for _, profile := range profiles {
		if profile.Outsider || forgotten(s, profile.ID) {
			continue
		}
		if gone[profile.ID] != profile || everyone {
			rosters.Put(s, string(profile.ID), profile)
			enrol(profile.ID)
		}
		delete(gone, profile.ID)
	}
	for id := range gone {
		rosters.Delete(s, string(id))
		enrol(id)
	}
	return changed
}

func (t *turn) enrol(bot.None) {
	t.change(func(p *work.Person) {
		p.Channels = nil
		for _, team := range t.Org.Teams {
			if profile, member := rosters.Get(t, teamKey(team.Name), string(p.ID)); member {
				p.Channels = append(p.Channels, team.Name)
				takeProfile(p, profile)
			}
		}
	})
	if !t.me.Welcomed && t.me.Prompted() {
		welcomeTask.At(t.step, t.key, "", t.nextAtWork(t.now), bot.None{})
	}
}

func (t *turn) profileChanged(profile chat.Profile) {
	if !work.People.Has(t, t.key, "") {
		return
	}
	wasOutsider := t.me.Outsider
	t.change(func(p *work.Person) { takeProfile(p, profile) })
	for _, team := range t.me.Channels {
		if profile.Outsider != wasOutsider {
			syncTask.Now(t.step, teamKey(team), "", bot.None{})
		}
	}
}

func takeProfile(p *work.Person, profile chat.Profile) {
	p.Name, p.Email, p.Zone, p.Language, p.Outsider = profile.Name, profile.Email, profile.Zone, profile.Language, profile.Outsider
}

// members lists the people who report to a team, by name.
func (f *Flows) members(r store.Reader, team work.Team) (members []work.Member) {
	for row := range r.Scan(string(rosters), teamKey(team.Name), store.Range{}) {
		if m := f.member(r, work.PersonID(row.ID)); m.Audience().Includes(team.Name) {
			members = append(members, m)
		}
	}
	slices.SortStableFunc(members, func(a, b work.Member) int { return strings.Compare(textutil.Fold(a.Name), textutil.Fold(b.Name)) })
	return members
}

// named finds the people that the configuration names.
func (f *Flows) named(r store.Reader, names work.Names) (ids []work.PersonID) {
	byAddress := false
	for _, name := range names {
		if strings.Contains(name, "@") {
			byAddress = true
		} else {
			ids = append(ids, work.PersonID(name))
		}
	}
	if byAddress {
		for _, person := range work.People.All(r) {
			if person.Approved = nil; !person.Outsider && names.Include(f.Org.Member(person).Identity) {
				ids = append(ids, person.ID)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// fingerprint tells whether a value has changed.
func fingerprint[T any](value T) string {
	encoded, _ := json.Marshal(value)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8])
}
