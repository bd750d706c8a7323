package connect

import (
	"context"
	"errors"
	"slices"

	"daybook/bot"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

// purgeTask blanks what was read under a consent that has ended. It is a job because the archive may be long.
var purgeTask = bot.NewTask[work.Consent]("connect.purge", bot.Silent)

// disconnect ends a consent, and deletes its credentials and what was read with it.
// The lines of drafts and reports stay, since they are the person's.
func disconnect(t *engine.Tx, consent work.Consent) {
	vault.Clear(t.Step, consent)
	startGrantTask.Cancel(t.Step, t.Key, string(consent))
	t.Step.Remove(bot.Message{Name: invitationName(consent)})
	clearLapse(t, consent)
	t.ChangePerson(func(p *work.Person) {
		p.Connected = slices.DeleteFunc(p.Connected, func(c work.Consent) bool { return c == consent })
	})
	if consent == work.CalendarConsent {
		adoptHours(t, nil)
	}
	for _, hook := range t.Hooks.Disconnected {
		hook(t, consent)
	}
	purgeTask.Now(t.Step, t.Key, string(consent), consent)
}

func purge(ctx context.Context, j engine.Job, consent work.Consent) error {
	err := j.BlankEvidence(ctx, store.Range{}, func(e work.Evidence) bool {
		return slices.ContainsFunc(j.Sources, func(l work.Listing) bool { return l.Needs == consent && l.Source.Name() == e.Source })
	})
	// A prompt mixes all sources, so every trace loses its text.
	if err := errors.Join(err, bot.Traces.Sweep(ctx, j.Bot.Store, j.Key, store.Range{}, (*bot.Traced).Blank)); err != nil {
		return err
	}
	return j.Finish(ctx, func(t *engine.Tx) { t.Step.Scrub() })
}
