package routine

import (
	"context"
	"encoding/json"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

// routineTask is the timer of one of a person's routines. Each run sets the next.
var routineTask = bot.NewTask[timer]("routine", bot.SendsMessage)

var (
	// timers holds each routine's next run.
	timers = store.Declare[timer]("timers", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
	// pastRuns holds each routine's last run of a day, by day and routine.
	pastRuns = store.Declare[pastRun]("runs", store.Policy{Owner: store.Person, Keep: engine.KeepRecent, Age: store.DateID, Erase: store.Deleted})
)

type timer struct {
	Routine work.Routine `json:"routine"`
	Due     time.Time    `json:"due"`
	Day     workday.Date `json:"day"`
	// Settings identifies the zone and schedule that it was set under.
	Settings string `json:"under"`
}

type pastRun struct {
	timer
	Skipped string `json:"skipped,omitempty"` // the reason, if it was
}

func registerTimers(e *engine.Engine) {
	engine.OnTx(e, routineTask, fire)
	routineTask.OnFailure(e.Bot, func(s *bot.Step, due timer) { skipRun(e.Tx(s), due, "failed") })
	e.Hooks.JobCancelled = append(e.Hooks.JobCancelled, func(t *engine.Tx, job store.Job) {
		var due timer
		if job.Kind == string(routineTask) && json.Unmarshal(job.Args, &due) == nil {
			skipRun(t, due, "cancelled")
		}
	})
	e.Hooks.PersonChanged = append(e.Hooks.PersonChanged, func(t *engine.Tx, _ work.Member) { rearm(t) })
	e.Hooks.Restored = append(e.Hooks.Restored, func(ctx context.Context, stopped bool) error { return restoreTimers(ctx, e, stopped) })
}

func nextRun(v *engine.View, routine work.Routine, after time.Time) (timer, bool) {
	settings := v.Me.Settings
	schedule := settings.Schedule(routine)
	due := schedule.Upcoming(after, settings.Zone, settings.Calendar, 1)
	if len(due) == 0 || !v.Me.Prompted() {
		return timer{}, false
	}
	return timer{routine, due[0], settings.DateOf(due[0]), settings.Zone.String() + " " + engine.Fingerprint(schedule)}, true
}

// rearm sets the timers anew after a change of settings.
func rearm(t *engine.Tx) {
	for _, routine := range work.Routines() {
		if set, armed := timers.Get(t, t.Key, string(routine)); !armed || !keepsTimer(t.View, set) {
			arm(t, routine, t.Now)
		}
	}
}

// keepsTimer reports whether a timer must stay after a change of settings: it is already due,
// or the new settings have a run on its day too but that time has passed.
func keepsTimer(v *engine.View, set timer) bool {
	first, runs := nextRun(v, set.Routine, v.Me.Settings.Hours.Day(set.Day, v.Me.Settings.Zone).From.Add(-time.Second))
	next, _ := nextRun(v, set.Routine, v.Now)
	return runs && (!set.Due.After(v.Now) || first.Day == set.Day && next.Day > set.Day)
}

// arm sets a routine's timer for its next run after a time, or cancels it if there is none.
func arm(t *engine.Tx, routine work.Routine, after time.Time) {
	name := string(routine)
	set, armed := timers.Get(t, t.Key, name)
	next, runs := nextRun(t.View, routine, after)
	switch {
	case runs && (!next.Due.Equal(set.Due) || next.Settings != set.Settings || next.Day != set.Day):
		timers.Put(t.Step, name, next)
		routineTask.At(t.Step, t.Key, name, next.Due, next)
		if routine == work.Evening {
			prepareAhead(t, next)
		}
	case !runs && armed:
		timers.Delete(t.Step, name)
		routineTask.Cancel(t.Step, t.Key, name)
	}
}

// fire runs a routine. After downtime only the latest run that is due can still be useful.
func fire(t *engine.Tx, due timer) {
	if set, _ := timers.Get(t, t.Key, string(due.Routine)); !set.Due.Equal(due.Due) {
		return
	}
	for {
		next, runs := nextRun(t.View, due.Routine, due.Due)
		if !runs || next.Due.After(t.Now) {
			break
		}
		if next.Day != due.Day {
			recordRun(t, due, "missed")
		}
		due = next
	}
	last, ran := pastRuns.Get(t, t.Key, runID(due))
	switch {
	case ran && (last.Settings != due.Settings || !due.Due.After(last.Due)): // a change never gives a day a second run
	case t.Me.IsAway(due.Day) && due.Routine != work.Weekly && due.Routine != work.Monthly: // a roll-up waits for their return
		recordRun(t, due, "away")
	case bot.Unreachable(t, t.Key):
		recordRun(t, due, "unreachable")
	case !runRoutine(t, due):
		recordRun(t, due, "too late")
	default:
		recordRun(t, due, "")
	}
	arm(t, due.Routine, engine.Latest(t.Now, due.Due))
}

// runRoutine starts a routine's run. It returns false if it is too late to be useful.
func runRoutine(t *engine.Tx, due timer) bool {
	late := t.Now.Sub(due.Due)
	switch due.Routine {
	case work.Morning:
		if late >= engine.OnTime && (late >= 4*time.Hour || !t.AtWork(t.Now)) {
			return false
		}
		startMorning(t, due.Day)
	case work.Nudge:
		if late >= engine.OnTime/4 {
			return false
		}
		card := chat.Text(t.T("routine.nudge"))
		card.Priority = chat.Optional
		t.Step.Send(bot.Message{Card: card, Until: t.Now.Add(engine.OnTime)})
	default:
		draftDue(t, due)
	}
	return true
}

func runID(due timer) string { return string(due.Day) + "/" + string(due.Routine) }

func recordRun(t *engine.Tx, due timer, skipped string) {
	pastRuns.Put(t.Step, runID(due), pastRun{due, skipped})
	entry := trace.Entry{Stage: trace.Trigger, Name: string(due.Routine), Outcome: string(due.Day)}
	if skipped != "" {
		entry.Outcome += " skipped: " + skipped
	}
	t.Step.Trace(entry)
}

// restoreTimers sets a restored store's timers again, and skips the runs that the old bot may have made.
func restoreTimers(ctx context.Context, e *engine.Engine, stopped bool) error {
	return e.Bot.EachOwner(ctx, string(timers), func(s *bot.Step) {
		t := e.Tx(s)
		for name, set := range timers.Scan(t, t.Key, store.Range{}) {
			if stopped || set.Due.After(t.Now) {
				routineTask.At(s, t.Key, name, set.Due, set) // it may have been waiting behind a running job
			} else {
				recordRun(t, set, "restored")
				arm(t, work.Routine(name), t.Now)
			}
		}
	})
}

// skipRun records why a run did not happen, and sets the next, so that one bad run does not end the schedule.
func skipRun(t *engine.Tx, due timer, why string) {
	recordRun(t, due, why)
	arm(t, due.Routine, engine.Latest(t.Now, due.Due))
}
