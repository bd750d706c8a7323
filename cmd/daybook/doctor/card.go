package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"daybook/adapters/driver"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/registry"
	"daybook/flows/words"
)

// testCard sends a card and waits for its click. Nothing else proves that the platform can reach Daybook.
func (e *examination) testCard(ctx context.Context) work.Check {
	check := work.Check{Subject: "test card for " + e.TestCard}
	fail := func(problem, fix string) work.Check {
		check.Problem, check.Fix = problem, fix
		return check
	}
	person := e.find(e.TestCard)
	i := slices.IndexFunc(e.platforms, func(p driver.Client) bool { return p.Name() == person.Platform() })
	if i < 0 {
		return fail("nobody in a team has that address", "give a platform id, such as slack:U0123456 or feishu:ou_7d8a")
	}
	if e.serving {
		return fail("the running Daybook would take the click", "stop daybook serve for this test")
	}
	p, loc := e.platforms[i], words.In(e.config.Org.Defaults.Language)
	action := chat.Action{Name: "doctor", Target: rand.Text(), Owner: person}
	card := chat.Text(loc.T("cli.doctor.card"), chat.Button{Label: loc.T("cli.doctor.button"), Tone: chat.Active, Action: action})
	message, err := p.Send(ctx, chat.Outgoing{Key: action.Target, Person: person, Card: card})
	if err != nil {
		return fail("it could not be sent: "+err.Error(), "check the id, and that the app is available to that person")
	}
	if e.Progress != nil {
		e.Progress("Press the button on the card that " + e.TestCard + " has received…")
	}
	ctx, cancel := context.WithTimeout(ctx, e.Wait)
	defer cancel()
	err = app.Await(ctx, p, e.config.Listen,
		func(event chat.Event) bool { return event.Kind == chat.Click && event.Action.Target == action.Target },
		func(ctx context.Context, _ chat.Event) error {
			_ = p.Update(ctx, message, chat.Text(loc.T("cli.doctor.clicked"))) // a courtesy; the test has passed
			return nil
		})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		platform, _ := registry.Platform(p.Name())
		return fail("no click arrived within "+e.Wait.String(), "if it was pressed, stop any other program that uses this app; "+platform.ClickFix)
	case err != nil:
		return fail(err.Error(), "fix that, then try again")
	}
	return check
}

func (e *examination) find(name string) work.PersonID {
	for _, team := range e.config.Org.Teams {
		for _, m := range e.members[team.Name] {
			if m.Identity.Uses(name) {
				return m.ID
			}
		}
	}
	return work.PersonID(name)
}
