package routine

import (
	"time"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/words"
)

func registerCheckIn(e *engine.Engine) {
	e.OnAction("checkin.in", checkInTapped)
}

// CheckInCommand handles /checkin: it checks the person in or out, or keeps any other text as a note.
func CheckInCommand(t *engine.Tx, text string) {
	switch {
	case !t.WritesReports():
	case command.IsCheckOut(text):
		today := t.Today()
		t.Step.Toast(t.T("checkin.out", words.Arg("Time", clockAt(t.View, t.Now))))
		t.ChangeCheckIn(today, func(c *work.CheckIn) { c.Out = t.Now })
		report.Show(t, workday.Only(today))
	case text == "" && !t.Step.Event.Attached, command.IsOneOf(text, "in 上班"):
		today := t.Today()
		checkIn(t, today)
		askedMorningTask.Now(t.Step, t.Key, "", today)
	default:
		report.AddNotes(t, text)
	}
}

// checkIn records the day's first check-in.
func checkIn(t *engine.Tx, day workday.Date) {
	t.ChangeCheckIn(day, func(c *work.CheckIn) {
		if c.In.IsZero() {
			c.In = t.Now
		}
		c.Out = time.Time{} // they are back
	})
}

func clockAt(v *engine.View, at time.Time) string {
	return workday.ClockOf(at.In(v.Me.Settings.Zone)).String()
}

// CheckInTimes words the times at which the person checked in and out on a day.
func CheckInTimes(v *engine.View, day workday.Date) (times []string) {
	c, _ := work.CheckIns.Get(v, v.Key, string(day))
	if !c.In.IsZero() {
		times = append(times, v.T("checkin.in", words.Arg("Time", clockAt(v, c.In))))
	}
	if !c.Out.IsZero() {
		times = append(times, v.T("checkin.out", words.Arg("Time", clockAt(v, c.Out))))
	}
	return times
}

// checkInTapped checks in at once; the form that opens is optional.
func checkInTapped(t *engine.Tx, a chat.Action) {
	today := t.Today()
	if workday.Date(a.Target) != today {
		CheckInCommand(t, "") // an earlier day's card
		return
	}
	checkIn(t, today)
	report.OpenPlanForm(t, today)
}
