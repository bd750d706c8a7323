package report

import (
	"context"
	"encoding/json"
	"time"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/inspect"
	"daybook/store"
)

// Freed describes a draft that Reset changed.
type Freed struct {
	Days  workday.Days `json:"days"`
	Was   work.State   `json:"was"`
	State work.State   `json:"state"`
	Lines int          `json:"lines"`
}

// Reset unsticks a person's draft of those days. With no days it takes the draft that they last saw,
// and any that is being written. Each keeps its lines, and its card is sent again. who goes in the audit log.
func Reset(ctx context.Context, e *engine.Engine, person work.PersonID, days workday.Days, who string) (freed []Freed, err error) {
	err = e.Bot.Update(ctx, store.Key(person), func(s *bot.Step) {
		t := e.Tx(s)
		freed = nil
		for _, days := range daysToReset(t, days) {
			if d := DraftOf(t.View, days); d.State != work.None {
				engine.AddAudit(s, engine.AuditEntry{Who: who, Action: "reset", Subject: string(person) + " " + days.String()})
				freed = append(freed, resetDraft(t, d))
			}
		}
	})
	return freed, err
}

func daysToReset(t *engine.Tx, named workday.Days) (all []workday.Days) {
	if named.First != "" {
		return []workday.Days{named}
	}
	current, found := currentDays.Get(t, t.Key, "")
	if !found {
		current = workday.Only(t.Today())
	}
	for _, head := range recentDrafts(t, t.Key, t.Now) {
		if head.State == work.Drafting && head.Days != current {
			all = append(all, head.Days)
		}
	}
	return append(all, current)
}

// resetDraft puts a draft that has lines up for review. An empty one offers to start again, and a confirmed report is unchanged.
func resetDraft(t *engine.Tx, d work.Draft) Freed {
	was := d.State
	t.Step.Trace(trace.Entry{Stage: trace.Trigger, Name: inspect.ResetTrigger, Outcome: string(was)})
	stopRun(t, d.Days)
	awaited.Delete(t.Step, d.Days.String())
	switch {
	case len(d.Lines) > 0 && !was.Reviewable() && was != work.Confirmed:
		content := d.Content
		d.Begin(t.Now)
		d.Content, d.Redrafting = content, true
		d.Fail()
		d.Revision++
		awaitReview(t, d, asked)
	case was == work.Drafting:
		d.Fail()
	}
	saveDraft(t, d)
	currentDays.Put(t.Step, "", d.Days)
	t.Step.Repost(draftMessage(t.View, d))
	return Freed{d.Days, was, d.State, len(d.Lines)}
}

func runOf(job store.Job) (r run, drafts bool) {
	drafts = job.Kind == string(askedDraftTask) || job.Kind == string(scheduledDraftTask)
	return r, drafts && json.Unmarshal(job.Args, &r) == nil
}

// draftHead is a draft without its content, so that scanning many drafts decodes little.
type draftHead struct {
	Days    workday.Days `json:"days"`
	State   work.State   `json:"state"`
	Started time.Time    `json:"started"`
	Trace   string       `json:"trace"`
}

var draftHeads = store.Table[draftHead](work.Drafts)

func recentDrafts(r store.Reader, key store.Key, now time.Time) (heads []draftHead) {
	from := workday.DateOf(now.UTC()).Add(-watchedDays)
	if days, found := currentDays.Get(r, key, ""); found && days.First < from {
		head, _ := draftHeads.Get(r, key, days.String())
		heads = append(heads, head)
	}
	for _, head := range draftHeads.Scan(r, key, store.Range{From: string(from)}) {
		heads = append(heads, head)
	}
	return heads
}

// watchedDays is how far back to look for a stuck draft, besides the one that a person last asked for.
const watchedDays = 3

// StuckDrafts lists a person's drafts that have been drafting for longer than work.StuckAfter.
func StuckDrafts(r store.Reader, id work.PersonID, now time.Time) (stuck []inspect.StuckDraft) {
	for _, d := range recentDrafts(r, store.Key(id), now) {
		if d.State == work.Drafting && now.Sub(d.Started) > work.StuckAfter {
			stuck = append(stuck, inspect.StuckDraft{Person: id, Days: d.Days, Since: d.Started, Trace: d.Trace})
		}
	}
	return stuck
}

// retryRun begins a new run, because a draft ignores the result of a run that it has given up on.
func retryRun(t *engine.Tx, job store.Job) (begun bool) {
	r, drafts := runOf(job)
	if !drafts {
		return false
	}
	d := DraftOf(t.View, r.Days)
	if d.Run != r.Number || d.State != work.Failed && !d.State.Reviewable() {
		return false
	}
	begin(t, d, asked)
	return true
}

func cancelRun(t *engine.Tx, job store.Job) {
	if r, drafts := runOf(job); drafts {
		runFailed(t, r)
	}
}
