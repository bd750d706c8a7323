package admin

import (
	"context"
	"time"

	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/incident"
	"daybook/flows/inspect"
	"daybook/flows/report"
	"daybook/flows/words"
	"daybook/store"
)

const watchEvery = 5 * time.Minute

// StatusOf is how the installation stands, with its incidents worded in a language.
func StatusOf(e *engine.Engine, r store.Reader, loc words.Localizer) inspect.Status {
	now := e.Bot.Now()
	status := inspect.Status{
		Jobs: map[inspect.JobState]int{}, Troubled: []inspect.Job{}, Stuck: []inspect.StuckDraft{}, Incidents: []inspect.OpenIncident{},
	}
	for _, job := range inspect.Jobs(r, now) {
		status.Jobs[job.State]++
		if job.State.GivenUp() || job.State == inspect.Stuck {
			status.Troubled = append(status.Troubled, job)
		}
	}
	for _, id := range e.Everyone(r) {
		status.People++
		status.Stuck = append(status.Stuck, report.StuckDrafts(r, id, now)...)
	}
	for _, i := range incident.Open.All(r) {
		n := i.Notice("incident.")
		status.Incidents = append(status.Incidents, inspect.OpenIncident{Kind: string(i.Kind), Text: loc.T(n.Sentence, n.Args...), Since: i.Since, Trace: i.Trace})
	}
	return status
}

// Watch checks for stuck work until ctx ends. It runs outside the job queues, which may be what is stuck.
func Watch(ctx context.Context, e *engine.Engine) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchEvery):
		}
		if err := CheckStuck(ctx, e); err != nil && ctx.Err() == nil {
			e.Bot.Log.WarnContext(ctx, "could not look for stuck work", "error", err)
		}
	}
}

// CheckStuck opens or closes the incident of stuck work. It writes only when that changes.
func CheckStuck(ctx context.Context, e *engine.Engine) error {
	const id = "stuck"
	var status inspect.Status
	var open bool
	err := e.Bot.Store.View(ctx, func(r store.Reader) error {
		status, open = StatusOf(e, r, words.In(work.English)), incident.Open.Has(r, engine.AdminsKey, id)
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
		return incident.ResolveNow(ctx, e, id)
	}
	return incident.RaiseNow(ctx, e, incident.Incident{
		ID: id, Kind: incident.WorkStuck, Trace: traces[0],
		Args: words.Args{words.Arg("Jobs", status.Jobs[inspect.Stuck]), words.Arg("Drafts", len(status.Stuck))},
	})
}
