package flows

import (
	"context"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/chatlog"
	"daybook/flows/connect"
	"daybook/flows/engine"
	"daybook/flows/erase"
	"daybook/flows/incident"
	"daybook/flows/routine"
	"daybook/flows/team"
	"daybook/flows/words"
	"daybook/store"
)

// router is the bot.Flow that hands each event to its subject.
type router struct {
	*engine.Engine
	// guard sees each event first, and reports whether it has dealt with it.
	guard func(*engine.Engine, *bot.Step) bool
}

// Start implements bot.Flow.
func (r router) Start(ctx context.Context) error {
	for _, start := range r.Hooks.Start {
		if err := start(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Event implements bot.Flow.
func (r router) Event(s *bot.Step) {
	if erase.Intercept(r.Engine, s) || r.guard(r.Engine, s) {
		return
	}
	switch event := s.Event; event.Kind {
	case chat.MembersChanged:
		team.MembersChanged(r.Engine, s, event.Channel)
	case chat.PlatformError:
		incident.RaisePlatformError(s, event.Problem)
	case chat.ProfileChanged:
		team.ProfileChanged(r.Tx(s), event.Profile)
	case chat.Posted:
		chatlog.Posted(r.Tx(s))
	case chat.OpenedHome:
		s.Home(homeCard(r.Tx(s).View))
	case chat.Message:
		onMessage(r.Tx(s), event.Text)
	case chat.Click, chat.Submitted:
		onAction(r.Tx(s), event.Action)
	case chat.Dismissed: // the runtime puts the card back
	}
}

// Foreign implements bot.Flow.
func (r router) Foreign(s *bot.Step) {
	if !r.guard(r.Engine, s) {
		r.Tx(s).Tell("access.not_yours")
	}
}

// Channel implements bot.Flow.
func (r router) Channel(key store.Key) work.ChannelID {
	if team, _ := r.TeamOf(key); r.Configured(key) {
		return team.Channel
	}
	return ""
}

// Stranded implements bot.Flow.
func (r router) Stranded(s *bot.Step, m bot.Message) { team.Redirect(r.Engine, s, m) }

// Failed implements bot.Flow.
func (r router) Failed(s *bot.Step, failure bot.Failure) {
	if failure.Undeleted != "" {
		team.TellAuthor(r.Engine, s, failure.Undeleted, "post.stuck")
		return
	}
	if m := failure.Undelivered; m != nil {
		team.TellAuthor(r.Engine, s, m.Name, "post.refused")
	}
	const notice = "undelivered"
	if m := failure.Undelivered; m != nil && m.Channel == "" && m.Name != notice {
		t := r.Tx(s)
		s.Repost(bot.Message{Name: notice, Card: chat.Text(t.T("failure.undelivered", words.Arg("Trace", s.TraceID)))})
	}
	incident.RaiseFailure(s, failure)
}

func onAction(t *engine.Tx, action chat.Action) {
	act := t.Action(action.Name)
	switch {
	case !act.Open && !admitted(t):
	case t.Step.Event.Kind == chat.Submitted && len(t.Step.Event.Values) == 0: // the answers were lost, which must not clear the fields
	case act.Run == nil:
		t.Tell("access.old_button")
	default:
		connect.RefuseAddressesInForm(t)
		act.Run(t, action)
		routine.RefreshMorning(t, action.Card)
	}
}

func hasRole(m work.Member) bool { return m.Admin || len(m.Readable) > 0 }

// admitted reports whether the person is an admin or may read a team, and explains if not.
func admitted(t *engine.Tx) bool {
	switch {
	case hasRole(t.Me):
		return true
	case team.Pending(t.View):
		t.Tell("access.starting")
	case team.Unread(t.View):
		t.Tell("access.unread")
	default:
		t.Tell("access.no_team")
	}
	return false
}
