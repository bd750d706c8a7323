package report

import (
	"context"
	"errors"

	"daybook/bot/work"
	"daybook/store"
)

// blankEvidence takes the text out of the chosen evidence that a person's drafts and reports keep. Its links stay.
func blankEvidence(ctx context.Context, db store.Store, key store.Key, days store.Range, chosen func(work.Evidence) bool) error {
	// A roll-up is stored by its first day, which may be before the days that it holds evidence from.
	err := db.View(ctx, func(r store.Reader) error {
		for _, rollup := range rollups.Scan(r, key, store.Range{From: days.From}) {
			days.From = min(days.From, string(rollup.First))
		}
		return nil
	})
	blank := func(evidence []work.Evidence) (changed bool) {
		for i, e := range evidence {
			if e.Title+e.Detail != "" && chosen(e) {
				evidence[i].Title, evidence[i].Detail, evidence[i].Ties, changed = "", "", nil, true
			}
		}
		return changed
	}
	return errors.Join(
		err,
		work.Drafts.Sweep(ctx, db, key, days, func(d *work.Draft) bool {
			amended := d.LastConfirmed != nil && blank(d.LastConfirmed.Evidence)
			return blank(d.Evidence) || amended
		}),
		offers.Sweep(ctx, db, key, days, func(o *offer) bool { return blank(o.Evidence) }),
		work.Reports.Sweep(ctx, db, key, days, func(r *work.Report) bool { return blank(r.Evidence) }),
		work.Revisions.Sweep(ctx, db, key, days, func(r *work.Revision) bool { return blank(r.Evidence) }),
	)
}
