package flows

import (
	"fmt"
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
)

func (f *Flows) registerReview() {
	confirmed := func(s work.State) bool { return s == work.Confirmed }
	f.onDraft("draft.confirm", work.State.Reviewable, (*turn).confirmTapped)
	f.onDraft("draft.cancel", work.State.Open, (*turn).cancel)
	f.onDraft("draft.redraft", work.State.Reviewable, func(t *turn, d work.Draft) {
		t.step.Repost(t.draftMessage(t.begin(d, inPlace)))
	})
	// A button's label typed as a message is no note. It cannot act either, since it names no revision.
	f.onCommand("confirm edit redraft 确认 编辑 重新生成", func(t *turn, _ string) {
		if d, open := t.openDraft(); open && len(d.Lines) > 0 {
			t.tell("report.use_button")
			t.step.Repost(t.draftMessage(d))
		} else {
			t.tell("report.no_draft")
		}
	})
	f.onDraft("draft.amend", confirmed, (*turn).amend)
	f.onDraft("draft.update", confirmed, (*turn).updateRollup)
	f.onDraft("draft.withdraw", confirmed, (*turn).withdraw)
	f.onDraft("draft.copy", confirmed, func(t *turn, d work.Draft) {
		t.send(chat.Text(t.page(d.Evidence).text(t.Days(d.Days), d.Summary, d.Lines)))
	})
}

// onDraft registers a button that acts only on the revision that it was made
// for, in the states that allow it. Any other tap shows the current card.
func (f *Flows) onDraft(name string, allowed func(work.State) bool, act func(*turn, work.Draft)) {
	f.onAction(name, func(t *turn, a chat.Action) {
		switch d := t.draft(workday.ParseDays(a.Target)); {
		case d.State == work.None:
			t.tell("access.old_button")
		case d.Revision == a.Revision && allowed(d.State):
			act(t, d)
		case d.Revision == a.Revision:
			t.step.Refresh(t.draftMessage(d)) // a double tap
		default:
			t.tell("report.changed")
			t.step.Repost(t.draftMessage(d))
		}
	})
}

func (t *turn) confirmTapped(d work.Draft) {
	if len(d.Lines) == 0 {
		t.tell("report.empty")
		return
	}
	t.step.Toast(t.T("report.confirmed"))
	t.confirm(d)
}

func (t *turn) confirm(d work.Draft) {
	id := d.Days.String()
	earlier, _ := work.Reports.Get(t, t.key, id)
	report := d.Confirm(t.me.ID, t.now)
	work.Reports.Put(t.step, id, report)
	work.Revisions.Put(t.step, fmt.Sprintf("%s/%06d", id, report.Edition), report)
	outcome := "unedited"
	if d.Edited {
		outcome = "edited"
	}
	t.step.Trace(trace.Entry{Stage: trace.Archived, Name: id, Outcome: outcome, Count: report.Edition})
	t.audit("confirm", d.Days)
	if d.Days.Single() {
		t.takeFromOtherDrafts(report)
	}
	t.archiveChanged(d, report.Audience().With(earlier.Audience()))
}

// takeFromOtherDrafts makes sure that work on a day off is reported once,
// though both that day's draft and the next working day's may hold it.
func (t *turn) takeFromOtherDrafts(report work.Report) {
	done := slices.DeleteFunc(slices.Clone(report.Evidence), func(e work.Evidence) bool {
		return e.Kind == work.Reported || e.Kind == work.OpenWork || e.Kind == work.Meeting
	})
	for day := range t.covered(t.me.NextWorkday(report.Days.First, 1)).Each() {
		if other := t.draft(workday.Only(day)); other.Days != report.Days && other.State.Reviewable() {
			if taken := citing(other.Lines, done); len(taken) > 0 {
				other.Apply(work.Edit{Before: taken})
				t.resummarise(&other, false)
				t.save(other)
				t.step.Refresh(t.draftMessage(other))
			}
		}
	}
}

func (t *turn) amend(d work.Draft) {
	d.Amend()
	t.save(d)
	currentDraft.Put(t.step, "", d.Days)
	t.step.Repost(t.draftMessage(d))
}

func (t *turn) withdraw(d work.Draft) {
	report, _ := work.Reports.Get(t, t.key, d.Days.String())
	d.Withdraw()
	t.audit("withdraw", d.Days)
	work.Reports.Delete(t.step, d.Days.String())
	t.archiveChanged(d, report.Audience())
}

// archiveChanged saves a draft that was confirmed or withdrawn, and updates all that shows it.
func (t *turn) archiveChanged(d work.Draft, teams work.Audience) {
	t.save(d)
	t.step.Refresh(t.draftMessage(d))
	t.endReview(d.Days)
	if d.Days.Single() {
		teams = teams.With(t.syncBlockers(d))
		t.refreshRollups(d.Days.First)
	}
	for _, team := range teams {
		postTask.Now(t.step, teamKey(team), string(t.me.ID)+"/"+d.Days.String(), posting{t.me.ID, d.Days})
	}
}

func (r *reading) draftMessage(d work.Draft) bot.Message {
	return bot.Message{Name: "draft/" + d.Days.String(), Card: r.draftCard(d)}
}

func draftAction(name string, d work.Draft) chat.Action {
	return chat.Action{Name: "draft." + name, Target: d.Days.String(), Revision: d.Revision}
}

// teamNames lists an audience for people.
func (r *reading) teamNames(audience work.Audience) string {
	if len(audience) == 0 {
		return r.T("audience.nobody")
	}
	return strings.Join(audience, r.T("list.comma"))
}
