package connect

import (
	"slices"

	"daybook/bot"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

// disconnect ends a consent, and deletes its credentials and what was read with it.
// The lines of drafts and reports stay, since they are the person's.
func disconnect(t *engine.Tx, consent work.Consent) {
	vault.Clear(t.Step, consent)
	startGrantTask.Cancel(t.Step, t.Key, string(consent))
	t.Step.Remove(invitationName(consent))
	clearLapse(t, consent)
	t.ChangePerson(func(p *work.Person) {
		p.Connected = slices.DeleteFunc(p.Connected, func(c work.Consent) bool { return c == consent })
	})
	if consent == work.CalendarConsent {
		adoptHours(t, nil)
	}
	t.BlankEvidence(store.Range{}, func(e work.Evidence) bool {
		return slices.ContainsFunc(t.Sources, func(l work.Listing) bool { return l.Needs == consent && l.Source.Name() == e.Source })
	})
	for _, hook := range t.Hooks.Disconnected {
		hook(t, consent)
	}
	blankTraces(t)
	t.Step.Scrub()
}

// blankTraces clears every text, since a prompt mixes all sources.
func blankTraces(t *engine.Tx) {
	engine.Rewrite(t, bot.Traces, store.Range{}, func(traced bot.Traced) (changed bool) {
		for i, entry := range traced.Entries {
			traced.Entries[i].Text, changed = "", changed || entry.Text != ""
		}
		return changed
	})
}
