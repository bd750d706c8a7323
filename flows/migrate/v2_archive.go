package migrate

import (
	"fmt"
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
	"daybook/store/migrate"
)

// shrinkArchive keeps each line once: in its report, and no longer in its draft, its note and a revision too.
func shrinkArchive(m *migrate.Migration) error {
	return inOrder(
		each("revisions", func(tx store.Tx, id string, edition work.Report) {
			whole := store.Table[work.Report]("revisions")
			next, amended := whole.Get(tx, tx.Key(), fmt.Sprintf("%s/%06d", edition.Days, edition.Edition+1))
			if !amended && work.Reports.Has(tx, tx.Key(), edition.Days.String()) {
				whole.Delete(tx, id)
			} else {
				work.KeepRevision(tx, edition, next)
			}
		}),
		each("drafts", func(tx store.Tx, _ string, d work.Draft) {
			work.SaveDraft(tx, d)
			if !d.Days.Single() {
				store.Table[workday.Days]("rollups").Put(tx, string(d.Days.Last+"/"+d.Days.First), d.Days)
			}
		}),
		each("reports", func(tx store.Tx, id string, report work.Report) {
			report.Evidence = work.Citations(report.Lines, report.Evidence)
			work.Reports.Put(tx, id, report)
			for _, e := range report.Evidence {
				if note, typed := strings.CutPrefix(e.ID, work.TypedPrefix); typed {
					tx.Put("notes", note, []byte("{}"))
				}
			}
		}),
		// A team's roll-up did not say whose work it had read, so no erasure could find it.
		each("traces", func(tx store.Tx, id string, traced bot.Traced) {
			ofTeam := slices.ContainsFunc(traced.Entries, func(e trace.Entry) bool { return e.Stage == trace.Job && e.Name == "team.report" })
			if ofTeam && traced.Blank() {
				bot.Traces.Put(tx, id, traced)
			}
		}),
	)(m)
}
