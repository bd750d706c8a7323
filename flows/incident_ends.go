package flows

import (
	"context"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/flows/inspect"
	"daybook/flows/words"
	"daybook/store"
)

// quietTime is how long a kind of job must go on without failing before admins hear
// that it has recovered, so that one which fails now and then costs them one message.
const quietTime = 10 * time.Minute

// jobFailed opens the incident of a kind of job, or keeps it open.
func jobFailed(s *bot.Step, failure bot.Failure) {
	reason := words.Arg("Reason", failure.Err.Error())
	if failure.Undelivered != nil {
		// One message was refused, so there is nothing to recover from.
		raise(s, Incident{ID: "refused", Kind: MessageRefused, Args: words.Args{reason}, Until: s.Now.Add(24 * time.Hour)})
		return
	}
	id := "job/" + failure.Kind
	resolveTask.Cancel(s, adminsKey, id)
	raise(s, Incident{ID: id, Kind: JobFailed, Args: words.Args{words.Arg("Kind", failure.Kind), reason}, Of: fingerprint(s.Key())})
}

// jobDone closes the incident of a kind of job: at once if it has worked where it had failed.
func jobDone(s *bot.Step, kind string) {
	id := "job/" + kind
	switch incident, open := Incidents.Get(s, adminsKey, id); {
	case !open:
	case incident.Of == fingerprint(s.Key()) && !anyGivenUp(s, kind):
		resolve(s, id)
	case !resolveTask.Pending(s, adminsKey, id):
		resolveTask.At(s, adminsKey, id, s.Now.Add(quietTime), id)
	}
}

func anyGivenUp(r store.Reader, kind string) bool {
	return slices.ContainsFunc(slices.Collect(r.Jobs(store.Failed, store.NeedsOperator)), func(job store.JobRecord) bool { return job.Kind == kind })
}

// noteDrafted traces a run's result. A model that answers also ends an outage from before a restart, of which the pool knows nothing.
func (t *turn) noteDrafted(d work.Draft, c composition) {
	t.step.Trace(trace.Entry{Stage: trace.Drafted, Name: d.Days.String(), Outcome: string(c.Mode), Count: len(c.evidence), Text: inspect.Wording(c.Result)})
	if outage, open := Incidents.Get(t, adminsKey, string(ModelOutage)); open && c.Trace.TokensOut > 0 && outage.Since.Before(d.Started) {
		resolve(t.step, outage.ID)
	}
}

// closePlatformTroubles runs at each start, since each such trouble is mended in the configuration.
func (f *Flows) closePlatformTroubles(ctx context.Context) error {
	return f.bot.Update(ctx, adminsKey, func(s *bot.Step) {
		for id := range Incidents.Scan(s, adminsKey, store.Range{Prefix: "platform/"}) {
			f.closeIncident(s, id)
		}
	})
}
