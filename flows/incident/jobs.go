package incident

import (
	"slices"
	"time"

	"daybook/bot"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// quietTime is how long a kind of job must go on without failing before admins hear
// that it has recovered, so that one which fails now and then costs them one message.
const quietTime = 10 * time.Minute

// RaiseFailure opens the incident of a kind of job, or keeps it open.
func RaiseFailure(s *bot.Step, failure bot.Failure) {
	reason := words.Arg("Reason", failure.Err.Error())
	if failure.Undelivered != nil {
		// One message was refused, so there is nothing to recover from.
		Raise(s, Incident{ID: "refused", Kind: messageRefused, Args: words.Args{reason}, Until: s.Now.Add(24 * time.Hour)})
		return
	}
	id := "job/" + failure.Kind
	resolveTask.Cancel(s, engine.AdminsKey, id)
	Raise(s, Incident{ID: id, Kind: jobFailed, Args: words.Args{words.Arg("Kind", failure.Kind), reason}, Of: engine.Fingerprint(s.Key())})
}

// jobDone closes the incident of a kind of job that has just succeeded. It does so at once
// if the same key had failed and no such job is still given up, and else after quietTime.
func jobDone(s *bot.Step, kind string) {
	id := "job/" + kind
	switch incident, open := Open.Get(s, engine.AdminsKey, id); {
	case !open:
	case incident.Of == engine.Fingerprint(s.Key()) && !anyGivenUp(s, kind):
		Resolve(s, id)
	case !resolveTask.Pending(s, engine.AdminsKey, id):
		resolveTask.At(s, engine.AdminsKey, id, s.Now.Add(quietTime), id)
	}
}

func anyGivenUp(r store.Reader, kind string) bool {
	return slices.ContainsFunc(slices.Collect(r.Jobs(store.Failed, store.NeedsOperator)), func(job store.JobRecord) bool { return job.Kind == kind })
}
