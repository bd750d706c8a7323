package report

import (
	"slices"

	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
)

func registerReview(e *engine.Engine) {
	confirmed := func(s work.State) bool { return s == work.Confirmed }
	onDraft(e, "draft.confirm", work.State.Reviewable, confirmTapped)
	onDraft(e, "draft.cancel", work.State.Open, cancelDraft)
	onDraft(e, "draft.redraft", work.State.Reviewable, func(t *engine.Tx, d work.Draft) {
		t.Step.Repost(draftMessage(t.View, begin(t, d, inPlace)))
	})
	// A typed button label is not kept as a note. It names no revision, so it only shows the card again.
	e.OnCommand("confirm edit redraft 确认 编辑 重新生成", func(t *engine.Tx, _ string) {
		if d, open := CurrentDraft(t.View); open && len(d.Lines) > 0 {
			t.Tell("report.use_button")
			t.Step.Repost(draftMessage(t.View, d))
		} else {
			t.Tell("report.no_draft")
		}
	})
	onDraft(e, "draft.amend", confirmed, amend)
	onDraft(e, "draft.update", confirmed, updateRollup)
	onDraft(e, "draft.withdraw", confirmed, withdraw)
	onDraft(e, "draft.copy", confirmed, func(t *engine.Tx, d work.Draft) {
		t.Send(chat.Text(copyOf(t.View, d)))
	})
}

// onDraft registers a button that acts only on the revision that it was made
// for, in the states that allow it. Any other tap shows the current card.
func onDraft(e *engine.Engine, name string, allowed func(work.State) bool, act func(*engine.Tx, work.Draft)) {
	e.OnAction(name, func(t *engine.Tx, a chat.Action) {
		switch d := DraftOf(t.View, workday.ParseDays(a.Target)); {
		case d.State == work.None:
			t.Tell("access.old_button")
		case d.Revision == a.Revision && allowed(d.State):
			act(t, d)
		case d.Revision == a.Revision:
			t.Step.Refresh(draftMessage(t.View, d)) // a double tap
		default:
			t.Tell("report.changed")
			t.Step.Repost(draftMessage(t.View, d))
		}
	})
}

func confirmTapped(t *engine.Tx, d work.Draft) {
	if len(d.Lines) == 0 {
		t.Tell("report.empty")
		return
	}
	t.Step.Toast(t.T("report.confirmed"))
	confirmDraft(t, d)
}

func confirmDraft(t *engine.Tx, d work.Draft) {
	id := d.Days.String()
	earlier, _ := work.Reports.Get(t, t.Key, id)
	report := d.Confirm(t.Me.ID, t.Now)
	work.Reports.Put(t.Step, id, report)
	if earlier.Edition > 0 {
		work.KeepRevision(t.Step, earlier, report)
	}
	releaseNotes(t, report)
	outcome := "unedited"
	if d.Edited {
		outcome = "edited"
	}
	t.Step.Trace(trace.Entry{Stage: trace.Archived, Name: id, Outcome: outcome, Count: report.Edition})
	t.AuditReport("confirm", d.Days)
	if d.Days.Single() {
		removeFromOtherDrafts(t, report)
	}
	archiveChanged(t, d, earlier, report)
}

// removeFromOtherDrafts makes sure that work on a day off is reported once,
// though both that day's draft and the next working day's may hold it.
func removeFromOtherDrafts(t *engine.Tx, report work.Report) {
	done := slices.DeleteFunc(slices.Clone(report.Evidence), func(e work.Evidence) bool {
		return e.Kind == work.Reported || e.Kind == work.OpenWork || e.Kind == work.Meeting
	})
	for day := range t.Covered(t.Me.NextWorkday(report.Days.First, 1)).Each() {
		if other := DraftOf(t.View, workday.Only(day)); other.Days != report.Days && other.State.Reviewable() {
			if reported := citing(other.Lines, done); len(reported) > 0 {
				other.Apply(work.Edit{Before: reported})
				dropSummary(&other)
				saveDraft(t, other)
				t.Step.Refresh(draftMessage(t.View, other))
			}
		}
	}
}

func amend(t *engine.Tx, d work.Draft) {
	d.Amend()
	showAmendment(t, d)
}

func showAmendment(t *engine.Tx, d work.Draft) {
	saveDraft(t, d)
	currentDays.Put(t.Step, "", d.Days)
	t.Step.Repost(draftMessage(t.View, d))
}

func withdraw(t *engine.Tx, d work.Draft) {
	t.AuditReport("withdraw", d.Days)
	TakeBack(t, d.Days)
}

// TakeBack withdraws the report of some days, if there is one, and drops any amendment to it.
func TakeBack(t *engine.Tx, days workday.Days) {
	report, stands := work.Reports.Get(t, t.Key, days.String())
	if !stands {
		return
	}
	d := DraftOf(t.View, days)
	stopRun(t, days)
	if d.State == work.Drafting {
		d.Redrafting = true
		d.Cancel()
	}
	if d.State != work.Confirmed {
		d.Cancel()
	}
	d.Withdraw()
	work.Reports.Delete(t.Step, days.String())
	work.KeepRevision(t.Step, report, work.Report{})
	reclaimNotes(t, report)
	archiveChanged(t, d, report, work.Report{Days: days})
}

// archiveChanged saves a draft that was confirmed or withdrawn, and updates all that shows it.
func archiveChanged(t *engine.Tx, d work.Draft, before, after work.Report) {
	saveDraft(t, d)
	t.Step.Refresh(draftMessage(t.View, d))
	endReview(t, d.Days)
	if d.Days.Single() {
		syncBlockers(t, d, before, after)
		refreshRollups(t, d)
	}
	for _, hook := range t.Hooks.ReportChanged {
		hook(t, before, after)
	}
}
