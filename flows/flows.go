// Package flows is what the bot says and does, a conversation a file.
package flows

import (
	"context"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/words"
)

// Flows is the bot.Flow of Daybook.
type Flows struct {
	Config
	bot      *bot.Bot
	commands []command
	actions  map[string]func(*turn, chat.Action)
}

// New registers every conversation with the bot.
func New(b *bot.Bot, config Config) *Flows {
	f := &Flows{Config: config, bot: b, actions: map[string]func(*turn, chat.Action){}}
	for _, register := range []func(){
		f.registerReport, f.registerReview, f.registerEdit, f.registerAudience, f.registerLate,
		f.registerHistory, f.registerHelp, f.registerNewcomer,
		f.registerRoster, f.registerIdentity, f.registerNotices, f.registerIncidents, f.registerAdmin,
		f.registerRoutines, f.registerEvening, f.registerMorning, f.registerCheckIn, f.registerBlockers,
		f.registerAway, f.registerSchedule, f.registerSettings, f.registerConverse,
		f.registerPosts, f.registerMorningDigest, f.registerTeamReport,
		f.registerConnect,
		f.registerExport, f.registerForget, f.registerBackups,
	} {
		register()
	}
	b.Use(f)
	return f
}

// Start implements bot.Flow.
func (f *Flows) Start(ctx context.Context) error {
	// Note where each channel was left off, before any new message moves that mark.
	if err := f.bot.Update(ctx, chatKey, f.resumeChat); err != nil {
		return err
	}
	if err := f.startBackups(ctx); err != nil {
		return err
	}
	if f.Org.Solo {
		return f.endTrials(ctx)
	}
	if err := f.closePlatformTroubles(ctx); err != nil {
		return err
	}
	return f.startTeams(ctx)
}

// Event implements bot.Flow.
func (f *Flows) Event(s *bot.Step) {
	if f.forgetEvent(s) || f.flooded(s) {
		return
	}
	switch event := s.Event; event.Kind {
	case chat.MembersChanged:
		f.membersChanged(s, event.Channel)
	case chat.PlatformError:
		platformError(s, event.Problem)
	case chat.ProfileChanged:
		f.turn(s).profileChanged(event.Profile)
	case chat.Posted:
		f.turn(s).posted()
	case chat.OpenedHome:
		s.Home(f.turn(s).homeCard())
	case chat.Message:
		f.turn(s).said(event.Text)
	case chat.Click, chat.Submitted:
		f.turn(s).acted(event.Action)
	case chat.Dismissed: // the runtime puts the card back
	}
}

// Foreign implements bot.Flow.
func (f *Flows) Foreign(s *bot.Step) {
	if !f.flooded(s) {
		f.turn(s).tell("access.not_yours")
	}
}

// Failed implements bot.Flow.
func (f *Flows) Failed(s *bot.Step, failure bot.Failure) {
	if failure.Undeleted != "" {
		tellAuthor(s, failure.Undeleted, "post.stuck")
		return
	}
	if m := failure.Undelivered; m != nil {
		tellAuthor(s, m.Name, "post.refused")
	}
	const notice = "undelivered"
	if m := failure.Undelivered; m != nil && m.Channel == "" && m.Name != notice {
		t := f.turn(s)
		s.Repost(bot.Message{Name: notice, Card: chat.Text(t.T("failure.undelivered", words.Arg("Trace", s.TraceID)))})
	}
	jobFailed(s, failure)
}

// onAction registers what a button or form does.
func (f *Flows) onAction(name string, act func(*turn, chat.Action)) { f.actions[name] = act }

func (t *turn) acted(action chat.Action) {
	act, known := t.actions[action.Name]
	switch {
	case !t.admitted():
	case t.step.Event.Kind == chat.Submitted && len(t.step.Event.Values) == 0: // lost answers must not read as cleared fields
	case !known:
		t.tell("access.old_button")
	default:
		t.refuseAddressesInForm()
		act(t, action)
		t.refreshMorning(action.Card)
	}
}

// admitted reports whether the person has any business here, and explains if not.
func (t *turn) admitted() bool {
	if t.Org.Solo || t.me.Admin || len(t.me.Readable) > 0 {
		return true
	}
	if t.rostersPending() {
		t.tell("access.starting")
	} else {
		t.tell("access.no_team")
	}
	return false
}

// writesReports reports whether the person has a team to report to, and explains if not.
func (t *turn) writesReports() bool {
	if !t.reports() {
		t.tell("access.reader")
	}
	return t.reports()
}

func (r *reading) reports() bool { return r.Org.Solo || len(r.me.Teams) > 0 }

// canRead reports whether the person may see what is meant for an audience.
func (r *reading) canRead(audience work.Audience) bool {
	for _, team := range r.me.Readable {
		if audience.Includes(team.Name) {
			return true
		}
	}
	return false
}
