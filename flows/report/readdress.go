package report

import (
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

// readdressOpenWork updates the audience of a person's open blockers and drafts when their teams change.
// Plans need nothing here, since their audience is worked out when they are read.
func readdressOpenWork(t *engine.Tx, was work.Member) {
	if slices.Equal(was.Audience(), t.Me.Audience()) {
		return
	}
	for _, b := range OpenBlockers(t, t.Me.ID) {
		report, _ := work.Reports.Get(t, t.Key, string(b.Since))
		latest, _ := work.Reports.Get(t, t.Key, string(b.Worded()))
		line := work.Line{Origin: work.ByPerson}
		if at := slices.IndexFunc(report.Lines, func(l work.Line) bool { return l.ID == b.Line }); at >= 0 {
			line = report.Lines[at]
		}
		line.Audience = b.Audience
		if audience := currentAudience(t.View, line, report.Evidence, latest.Confirmed); !slices.Equal(audience, b.Audience) {
			b.Audience = audience
			blockerChanged(t, b)
		}
	}
	for _, head := range draftHeads.Scan(t, t.Key, store.Range{From: string(t.Today().Add(-2 * engine.LateDays))}) {
		if !head.State.Open() {
			continue
		}
		if d := DraftOf(t.View, head.Days); readdressDraft(t.View, &d) {
			saveDraft(t, d)
			t.Step.Refresh(draftMessage(t.View, d))
		}
	}
}

// readdressDraft gives a draft's personal lines the author's new teams, and takes the teams that they left off every line.
func readdressDraft(v *engine.View, d *work.Draft) (changed bool) {
	settled := d.Started
	if d.Edited { // they may have chosen an audience at any time up to now
		settled = v.Now
	}
	return setAudiences(v, d, func(l work.Line) work.Audience { return currentAudience(v, l, d.Evidence, settled) })
}

// dropFormerTeams takes the teams that the author has left off a draft's lines, since nothing would be posted there.
func dropFormerTeams(v *engine.View, d *work.Draft) {
	setAudiences(v, d, func(l work.Line) work.Audience { return l.Audience })
}

// setAudiences gives each line as much of its wanted audience as the author still reports to.
// An amendment is left alone, since its teams have already seen it.
func setAudiences(v *engine.View, d *work.Draft, wanted func(work.Line) work.Audience) (changed bool) {
	if d.LastConfirmed != nil || len(v.Me.Teams) == 0 {
		return false
	}
	for i, line := range d.Lines {
		if audience := wanted(line).Within(v.Me.Audience()); !slices.Equal(audience, line.Audience) {
			d.Lines[i].Audience, changed = audience, true
		}
	}
	if changed {
		d.Revision++
	}
	return changed
}

// currentAudience is who should now see a line whose audience was settled at a time.
// A line drawn from a team's own sources keeps its audience.
func currentAudience(v *engine.View, line work.Line, evidence []work.Evidence, settled time.Time) work.Audience {
	followed := v.Me.Follow(line.Audience, settled)
	if slices.Equal(followed, line.Audience) {
		return followed
	}
	sources := engine.ByID(evidence)
	for _, id := range line.Evidence {
		typed := work.IsTyped(id) || isCarriedPlan(id) || strings.HasPrefix(id, blockerPrefix)
		personal := slices.ContainsFunc(v.Sources, func(l work.Listing) bool { return len(l.Teams) == 0 && l.Source.Name() == sources[id].Source })
		if !typed && !personal {
			return line.Audience
		}
	}
	return followed
}
