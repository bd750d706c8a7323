package flows

import (
	"slices"

	"daybook/bot"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/store"
)

// disconnect ends a consent, and deletes its credentials and what was read with it.
// The lines of drafts and reports stay, since they are the person's.
func (t *turn) disconnect(consent work.Consent) {
	vault.Clear(t.step, consent)
	inviteTask.Cancel(t.step, t.key, string(consent))
	t.step.Remove(invitationName(consent))
	t.clearLapse(consent)
	t.change(func(p *work.Person) {
		p.Connected = slices.DeleteFunc(p.Connected, func(c work.Consent) bool { return c == consent })
	})
	switch consent {
	case work.ChatConsent:
		chatLog.Clear(t.step, store.Range{})
	case work.CalendarConsent:
		t.adoptHours(nil)
		for day, m := range mornings.Scan(t, t.key, store.Range{}) {
			m.Meetings = nil
			mornings.Put(t.step, day, m)
		}
	}
	t.blankEvidence(store.Range{}, func(e work.Evidence) bool {
		return slices.ContainsFunc(t.Sources, func(l work.Listing) bool { return l.Needs == consent && l.Source.Name() == e.Source })
	})
	earlierDrafts.Clear(t.step, store.Range{})
	t.blankTraces()
	t.step.Scrub()
}

// blankEvidence takes the text out of the evidence that some days' drafts and reports keep. Its links stay.
func (t *turn) blankEvidence(days store.Range, chosen func(work.Evidence) bool) {
	blank := func(evidence []work.Evidence) (changed bool) {
		for i, e := range evidence {
			if (e.Title != "" || e.Detail != "") && chosen(e) {
				evidence[i].Title, evidence[i].Detail, evidence[i].Ties, changed = "", "", nil, true
			}
		}
		return changed
	}
	rewrite(t, work.Drafts, days, func(d work.Draft) bool {
		standing := d.LastConfirmed != nil && blank(d.LastConfirmed.Evidence)
		return blank(d.Evidence) || standing
	})
	rewrite(t, offers, days, func(o offer) bool { return blank(o.Evidence) })
	for _, archive := range []store.Table[work.Report]{work.Reports, work.Revisions} {
		rewrite(t, archive, days, func(r work.Report) bool { return blank(r.Evidence) })
	}
}

// blankTraces clears every text, since a prompt mixes all sources.
func (t *turn) blankTraces() {
	rewrite(t, bot.Traces, store.Range{}, func(traced bot.Traced) (changed bool) {
		for i, entry := range traced.Entries {
			traced.Entries[i].Text, changed = "", changed || entry.Text != ""
		}
		return changed
	})
}

// rewrite saves the person's rows that edit has changed in place.
func rewrite[T any](t *turn, table store.Table[T], ids store.Range, edit func(T) bool) {
	for id, row := range table.Scan(t, t.key, ids) {
		if edit(row) {
			table.Put(t.step, id, row)
		}
	}
}
