package flows

import (
	"context"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/inspect"
	"daybook/flows/words"
	"daybook/store"
)

const (
	watchEvery = 5 * time.Minute
	// watchedDays is how far back to look for a stuck draft, besides the one that a person last asked for.
	watchedDays = 3
)

// Status is how the installation stands, with its incidents worded in a language.
func (f *Flows) Status(r store.Reader, v words.Localizer) inspect.Status {
	now := f.bot.Now()
	status := inspect.Status{
		Jobs: map[inspect.JobState]int{}, Troubled: []inspect.Job{}, Stuck: []inspect.StuckDraft{}, Incidents: []inspect.OpenIncident{},
	}
	for _, job := range inspect.Jobs(r, now) {
		if status.Jobs[job.State]++; job.State.GivenUp() || job.State == inspect.Stuck {
			status.Troubled = append(status.Troubled, job)
		}
	}
	for _, id := range f.everyone(r) {
		status.People++
		for _, d := range recentDrafts(r, store.Key(id), now) {
			if d.State == work.Drafting && now.Sub(d.Started) > work.StuckAfter {
				status.Stuck = append(status.Stuck, inspect.StuckDraft{Person: id, Days: d.Days, Since: d.Started, Trace: d.Trace})
			}
		}
	}
	for _, i := range Incidents.All(r) {
		n := i.notice("incident.")
		status.Incidents = append(status.Incidents, inspect.OpenIncident{Kind: string(i.Kind), Text: v.T(n.Sentence, n.Args...), Since: i.Since, Trace: i.Trace})
	}
	return status
}

// draftHead is a draft without its content, which a look at everyone's drafts need not decode.
type draftHead struct {
	Days    workday.Days `json:"days"`
	State   work.State   `json:"state"`
	Started time.Time    `json:"started"`
	Trace   string       `json:"trace"`
}

var draftHeads = store.Table[draftHead](work.Drafts)

func recentDrafts(r store.Reader, key store.Key, now time.Time) (heads []draftHead) {
	from := workday.DateOf(now.UTC()).Add(-watchedDays)
	if days, found := currentDraft.Get(r, key, ""); found && days.First < from {
		head, _ := draftHeads.Get(r, key, days.String())
		heads = append(heads, head)
	}
	for _, head := range draftHeads.Scan(r, key, store.Range{From: string(from)}) {
		heads = append(heads, head)
	}
	return heads
}

// Watch looks out for stuck work until ctx ends. It is no job, since jobs are what it watches.
func (f *Flows) Watch(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchEvery):
		}
		if err := f.CheckStuck(ctx); err != nil && ctx.Err() == nil {
			f.bot.Log.WarnContext(ctx, "could not look for stuck work", "error", err)
		}
	}
}

// CheckStuck opens or closes the incident of stuck work. It writes only when that changes.
func (f *Flows) CheckStuck(ctx context.Context) error {
	const id = "stuck"
	var status inspect.Status
	var open bool
	err := f.bot.Store.View(ctx, func(r store.Reader) error {
		status, open = f.Status(r, words.In(work.English)), Incidents.Has(r, adminsKey, id)
		return nil
	})
	var traces []string
	for _, d := range status.Stuck {
		traces = append(traces, d.Trace)
	}
	for _, job := range status.Troubled {
		if job.State == inspect.Stuck {
			traces = append(traces, job.Trace)
		}
	}
	switch {
	case err != nil || open == (len(traces) > 0):
		return err
	case open:
		return f.Resolve(ctx, id)
	}
	return f.Raise(ctx, Incident{
		ID: id, Kind: WorkStuck, Trace: traces[0],
		Args: words.Args{words.Arg("Jobs", status.Jobs[inspect.Stuck]), words.Arg("Drafts", len(status.Stuck))},
	})
}
