package team

import (
	"cmp"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/report"
)

var (
	// enrolTask brings a person's record in line with a team's roster and the configuration.
	enrolTask = bot.NewTask[enrolment]("team.enrol", bot.Silent)
	// dropNotesTask drops the recent notes of someone who turns out to be in no team.
	dropNotesTask = bot.NewTask[time.Time]("team.stray", bot.Silent)
)

type enrolment struct {
	Team  string `json:"team,omitempty"`
	Guest bool   `json:"guest,omitempty"`
}

func registerEnrolment(e *engine.Engine) {
	engine.OnTx(e, enrolTask, enrol)
	engine.OnTx(e, welcomeTask, sendWelcome)
	engine.OnTx(e, dropNotesTask, func(t *engine.Tx, since time.Time) {
		switch {
		case t.Me.Reports:
		case Pending(t.View):
			dropNotesTask.At(t.Step, t.Key, "", t.Now.Add(time.Minute), since)
		default:
			report.DropUnaddressedNotes(t, since)
		}
	})
}

func enrol(t *engine.Tx, change enrolment) {
	if engine.Erased(t, t.Me.ID) {
		return
	}
	known := work.People.Has(t, t.Key, "")
	t.ChangePerson(func(p *work.Person) {
		before, joined := p.Channels, map[string]time.Time{}
		p.Channels = nil
		for _, id := range work.Audience(before).With(work.Audience{change.Team}) {
			profile, member := rosters.Get(t, work.TeamKey(id), string(p.ID))
			if !member {
				continue
			}
			p.Channels = append(p.Channels, id)
			if id == change.Team {
				copyProfile(p, profile)
			}
			if at, noted := p.Joined[id]; noted {
				joined[id] = at
			} else if known && !slices.Contains(before, id) {
				joined[id] = t.Now
			}
		}
		p.Joined, p.Outsider = joined, p.Outsider || change.Guest
	})
	if !t.Me.Welcomed && t.Me.Prompted() {
		welcomeTask.At(t.Step, t.Key, "", t.NextAtWork(t.Now), bot.None{})
	}
}

// ProfileChanged updates a known person's record.
func ProfileChanged(t *engine.Tx, profile chat.Profile) {
	if !work.People.Has(t, t.Key, "") {
		return
	}
	wasOutsider := t.Me.Outsider
	t.ChangePerson(func(p *work.Person) { copyProfile(p, profile) })
	if profile.Outsider != wasOutsider {
		for _, id := range t.Me.Channels {
			syncTask.Now(t.Step, work.TeamKey(id), "", bot.None{})
		}
	}
}

func copyProfile(p *work.Person, profile chat.Profile) {
	p.Name, p.Email, p.Zone, p.Language, p.Outsider = profile.Name, profile.Email, profile.Zone, profile.Language, profile.Outsider
}

// Pending reports whether a channel that the person may be in is being read for the first time.
func Pending(v *engine.View) bool {
	return slices.ContainsFunc(v.Org.Teams, func(team work.Team) bool {
		return team.Channel.Platform() == v.Me.ID.Platform() && (!syncs.Has(v, team.Key(), "") || enrolTask.Pending(v, v.Key, team.ID))
	})
}

// Unread reports whether a channel that the person may be in could not be read.
func Unread(v *engine.View) bool {
	return slices.ContainsFunc(v.Org.Teams, func(team work.Team) bool {
		last, _ := syncs.Get(v, team.Key(), "")
		return team.Channel.Platform() == v.Me.ID.Platform() && last.Unread
	})
}

// AwaitRoster schedules the deletion of the person's early notes, in case they turn out to be in no team.
func AwaitRoster(t *engine.Tx) {
	if !dropNotesTask.Pending(t, t.Key, "") {
		dropNotesTask.At(t.Step, t.Key, "", t.Now.Add(time.Minute), cmp.Or(t.Step.Event.At, t.Now).Add(-time.Hour))
	}
}
