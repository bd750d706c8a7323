package report

import (
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

// followPerson readdresses what someone who has changed teams still has open.
// Plans need nothing here, since they follow as they are read.
func followPerson(t *engine.Tx, was work.Member) {
	if slices.Equal(was.Audience(), t.Me.Audience()) || len(t.Me.Joined) == 0 {
		return
	}
	for _, b := range OpenBlockers(t, t.Me.ID) {
		report, _ := work.Reports.Get(t, t.Key, string(b.Since))
		line := work.Line{Origin: work.ByPerson}
		if at := slices.IndexFunc(report.Lines, func(l work.Line) bool { return l.ID == b.Line }); at >= 0 {
			line = report.Lines[at]
		}
		line.Audience = b.Audience
		if audience := followLine(t.View, line, report.Evidence, b.Worded()); !slices.Equal(audience, b.Audience) {
			b.Audience = audience
			blockerChanged(t, b)
		}
	}
	for _, head := range draftHeads.Scan(t, t.Key, store.Range{From: string(t.Today().Add(-2 * engine.LateDays))}) {
		if !head.State.Open() {
			continue
		}
		if d := DraftOf(t.View, head.Days); followDraft(t.View, &d) {
			saveDraft(t, d)
			t.Step.Refresh(draftMessage(t.View, d))
		}
	}
}

// followDraft sends a draft's own lines after their author, and keeps work from a team that they have left to themselves.
// What a team has already been shown stays with that team.
func followDraft(r *engine.View, d *work.Draft) (changed bool) {
	if d.LastConfirmed != nil || len(r.Me.Teams) == 0 || len(r.Me.Joined) == 0 {
		return false
	}
	for i, line := range d.Lines {
		if audience := followLine(r, line, d.Evidence, d.Days.First).Within(r.Me.Audience()); !slices.Equal(audience, line.Audience) {
			d.Lines[i].Audience, changed = audience, true
		}
	}
	if changed {
		d.Revision++
	}
	return changed
}

// followLine is the present audience of a line from some day. One drawn from a team's own sources keeps its audience.
func followLine(r *engine.View, line work.Line, evidence []work.Evidence, day workday.Date) work.Audience {
	followed := r.Me.Follow(line.Audience, r.Span(day).From)
	if slices.Equal(followed, line.Audience) {
		return followed
	}
	sources := engine.ByID(evidence)
	for _, id := range line.Evidence {
		typed := work.IsTyped(id) || isCarriedPlan(id) || strings.HasPrefix(id, blockerPrefix)
		personal := slices.ContainsFunc(r.Sources, func(l work.Listing) bool { return len(l.Teams) == 0 && l.Source.Name() == sources[id].Source })
		if !typed && !personal {
			return line.Audience
		}
	}
	return followed
}
