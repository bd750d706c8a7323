package report

import (
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

// blankStoredEvidence takes the text out of the evidence that some days' drafts and reports keep. Its links stay.
func blankStoredEvidence(t *engine.Tx, days store.Range, chosen func(work.Evidence) bool) {
	blank := func(evidence []work.Evidence) (changed bool) {
		for i, e := range evidence {
			if (e.Title != "" || e.Detail != "") && chosen(e) {
				evidence[i].Title, evidence[i].Detail, evidence[i].Ties, changed = "", "", nil, true
			}
		}
		return changed
	}
	engine.Rewrite(t, work.Drafts, days, func(d work.Draft) bool {
		standing := d.LastConfirmed != nil && blank(d.LastConfirmed.Evidence)
		return blank(d.Evidence) || standing
	})
	engine.Rewrite(t, Offers, days, func(o offer) bool { return blank(o.Evidence) })
	for _, archive := range []store.Table[work.Report]{work.Reports, work.Revisions} {
		engine.Rewrite(t, archive, days, func(r work.Report) bool { return blank(r.Evidence) })
	}
}
