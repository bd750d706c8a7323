package flows

import (
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
)

// routineTask is the timer of one of a person's routines. Each run sets the next.
var routineTask = bot.NewTask[timer]("routine", bot.SendsMessage)

var (
	// timers holds each routine's next run.
	timers = store.Declare[timer]("timers", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
	// pastRuns holds each routine's last run of a day, by day and routine.
	pastRuns = store.Declare[pastRun]("runs", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
)

type timer struct {
	Routine work.Routine `json:"routine"`
	Due     time.Time    `json:"due"`
	Day     workday.Date `json:"day"`
	// Under fingerprints the zone and schedule that set it.
	Under string `json:"under"`
}

type pastRun struct {
	timer
	Skipped string `json:"skipped,omitempty"` // why
}

// onTime is how late a run may be and still go out as if nothing had happened.
const onTime = time.Hour

func (f *Flows) registerRoutines() {
	onTurn(f, routineTask, (*turn).fire)
	routineTask.OnFailure(f.bot, func(s *bot.Step, due timer) { // one bad run must not end the schedule
		t := f.turn(s)
		t.recordRun(due, "failed")
		t.arm(due.Routine, latest(t.now, due.Due))
	})
}

func (r *reading) nextRun(routine work.Routine, after time.Time) (timer, bool) {
	settings := r.me.Settings
	schedule := settings.Schedule(routine)
	due := schedule.Upcoming(after, settings.Zone, settings.Calendar, 1)
	if len(due) == 0 || !r.me.Prompted() {
		return timer{}, false
	}
	return timer{routine, due[0], settings.DateOf(due[0]), settings.Zone.String() + " " + fingerprint(schedule)}, true
}

// rearm sets the timers anew after a change of settings.
func (t *turn) rearm() {
	for _, routine := range work.Routines() {
		if set, armed := timers.Get(t, t.key, string(routine)); !armed || !t.stillOwed(set) {
			t.arm(routine, t.now)
		}
	}
}

// stillOwed reports whether a timer must stay because the new settings would
// lose its day: they have a run that day too, but its time has passed.
func (r *reading) stillOwed(set timer) bool {
	first, runs := r.nextRun(set.Routine, r.me.Settings.Hours.Day(set.Day, r.me.Settings.Zone).From.Add(-time.Second))
	next, _ := r.nextRun(set.Routine, r.now)
	return runs && (!set.Due.After(r.now) || first.Day == set.Day && next.Day > set.Day)
}

func (t *turn) arm(routine work.Routine, after time.Time) {
	name := string(routine)
	set, armed := timers.Get(t, t.key, name)
	next, runs := t.nextRun(routine, after)
	switch {
	case runs && (!next.Due.Equal(set.Due) || next.Under != set.Under || next.Day != set.Day):
		timers.Put(t.step, name, next)
		routineTask.At(t.step, t.key, name, next.Due, next)
		if routine == work.Evening {
			t.prepareAhead(next)
		}
	case !runs && armed:
		timers.Delete(t.step, name)
		routineTask.Cancel(t.step, t.key, name)
	}
}

// fire runs a routine. After downtime only the latest run that is due can still be useful.
func (t *turn) fire(due timer) {
	if set, _ := timers.Get(t, t.key, string(due.Routine)); !set.Due.Equal(due.Due) {
		return
	}
	for {
		next, runs := t.nextRun(due.Routine, due.Due)
		if !runs || next.Due.After(t.now) {
			break
		}
		if next.Day != due.Day {
			t.recordRun(due, "missed")
		}
		due = next
	}
	last, ran := pastRuns.Get(t, t.key, runID(due))
	switch {
	case ran && (last.Under != due.Under || !due.Due.After(last.Due)): // a change never gives a day a second run
	case t.me.IsAway(due.Day) && due.Routine != work.Weekly && due.Routine != work.Monthly: // a roll-up waits for their return
		t.recordRun(due, "away")
	case bot.Unreachable(t, t.key):
		t.recordRun(due, "unreachable")
	case !t.start(due):
		t.recordRun(due, "too late")
	default:
		t.recordRun(due, "")
	}
	t.arm(due.Routine, latest(t.now, due.Due))
}

// start begins a run, unless it is too late to be useful.
func (t *turn) start(due timer) bool {
	late := t.now.Sub(due.Due)
	switch due.Routine {
	case work.Morning:
		if late >= onTime && (late >= 4*time.Hour || !t.atWork(t.now)) {
			return false
		}
		t.startMorning(due.Day)
	case work.Nudge:
		if late >= onTime/4 {
			return false
		}
		card := chat.Text(t.T("routine.nudge"))
		card.Priority = chat.Optional
		t.step.Send(bot.Message{Card: card, Until: t.now.Add(onTime)})
	default:
		t.draftDue(due)
	}
	return true
}

func runID(due timer) string { return string(due.Day) + "/" + string(due.Routine) }

func (t *turn) recordRun(due timer, skipped string) {
	pastRuns.Clear(t.step, store.Range{To: string(due.Day.Add(-lateDays))})
	pastRuns.Put(t.step, runID(due), pastRun{due, skipped})
	entry := trace.Entry{Stage: trace.Trigger, Name: string(due.Routine), Outcome: string(due.Day)}
	if skipped != "" {
		entry.Outcome += " skipped: " + skipped
	}
	t.step.Trace(entry)
}
