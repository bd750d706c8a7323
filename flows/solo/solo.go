// Package solo is the terminal's one-person mode: no teams, nothing scheduled, and a way to try Daybook as any author.
package solo

import (
	"context"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/words"
	"daybook/store"
)

// Register makes the one person their own admin, and stands in for the subjects that need a team.
func Register(e *engine.Engine) {
	configured := e.Roles
	e.Roles = func(p work.Person) work.Member {
		m := configured(p)
		m.Admin, m.Reports = true, true
		return m
	}
	e.OnCommand("team digest 团队 團隊", func(t *engine.Tx, _ string) { t.Tell("access.solo") })
	e.OnAction(report.TryAction, tryAs)
	e.Hooks.Start = append(e.Hooks.Start, func(ctx context.Context) error { return endTrials(ctx, e) })
}

// Introduce creates the person's record on their first event, as a roster would, so that operators' commands find them.
// It is the router's guard in this mode, and always lets the event through.
func Introduce(e *engine.Engine, s *bot.Step) (handled bool) {
	if s.Event.From != "" && !work.People.Has(s, s.Key(), "") {
		t := e.Tx(s)
		t.ChangePerson(func(p *work.Person) { p.Name = t.Me.Name })
	}
	return false
}

// Greet opens a terminal chat with today's draft.
func Greet(ctx context.Context, e *engine.Engine, person work.PersonID) error {
	return e.Bot.Update(ctx, store.Key(person), func(s *bot.Step) {
		t := e.Tx(s)
		t.Send(chat.Text(t.T("newcomer.greeting")))
		report.Show(t, workday.Only(t.Today()))
	})
}

// tryAs borrows an author's address until the terminal chat ends.
func tryAs(t *engine.Tx, a chat.Action) {
	t.ChangePerson(func(p *work.Person) { p.Approved = []string{a.Arg} })
	t.Tell("newcomer.trying", words.Arg("Address", a.Arg))
	report.Show(t, workday.Only(min(workday.Date(a.Target), t.Today())))
}

func endTrials(ctx context.Context, e *engine.Engine) error {
	for id := range e.Org.People {
		err := e.Bot.Update(ctx, store.Key(id), func(s *bot.Step) {
			if t := e.Tx(s); len(t.Me.Approved) > 0 || !work.People.Has(t, t.Key, "") {
				t.ChangePerson(func(p *work.Person) { p.Approved, p.Name = nil, t.Me.Name }) // operators' commands look them up by name
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
