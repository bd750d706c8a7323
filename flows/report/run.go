package report

import (
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

var (
	askedDraftTask     = bot.NewTask[run]("draft", bot.SendsMessage)
	scheduledDraftTask = bot.NewTask[run]("draft.scheduled", bot.SendsMessage)
	// slowDraftTask shows that a draft is on its way, if it is not ready at once.
	slowDraftTask = bot.NewTask[run]("draft.slow", bot.SendsMessage)
)

// A run is one attempt at writing a draft.
type run struct {
	Days     workday.Days `json:"days"`
	Number   int          `json:"number"`
	Occasion occasion     `json:"occasion"`
}

// An occasion is why a draft is written, which decides how it is shown.
type occasion string

const (
	asked         occasion = "asked"
	inPlace       occasion = "in_place" // its card is already showing
	onSchedule    occasion = "scheduled"
	beforeMorning occasion = "before_morning" // it appears on the morning card
)

func registerRuns(e *engine.Engine) {
	e.OnCommand("cancel 取消", cancelCommand)
	e.OnAction("draft.open", func(t *engine.Tx, a chat.Action) {
		if t.WritesReports() {
			Show(t, workday.ParseDays(a.Target))
		}
	})
	e.OnAction("draft.today", func(t *engine.Tx, _ chat.Action) { ShowDays(t, "") })
	for task, queue := range map[bot.Task[run]]store.Queue{askedDraftTask: bot.Interactive, scheduledDraftTask: bot.Scheduled} {
		engine.OnJob(e, task, queue, runDraft)
		task.OnFailure(e.Bot, func(s *bot.Step, r run) { runFailed(e.Tx(s), r) })
	}
	engine.OnTx(e, slowDraftTask, func(t *engine.Tx, r run) {
		if d := DraftOf(t.View, r.Days); d.Awaits(r.Number) {
			t.Step.Repost(draftMessage(t.View, d))
			waitShown.Put(t.Step, "", r)
		}
	})
}

// waitShown holds the last run whose "on its way" card was shown, so that the finished draft replaces that card.
var waitShown = store.Declare[run]("wait_shown", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// ShowDays shows the draft of the days that text names, or today's.
func ShowDays(t *engine.Tx, text string) {
	if days, ok := t.ReadDays(text, phrase.Past); ok && t.WritesReports() {
		Show(t, days)
	}
}

// Show shows the person their draft of those days, bringing it up to date first.
func Show(t *engine.Tx, days workday.Days) {
	switch d := DraftOf(t.View, days); {
	case days.First > t.Today():
		t.Tell("report.future", words.Arg("Days", t.Days(days)))
	case d.State == work.Confirmed:
		t.Step.Repost(draftMessage(t.View, d))
		if days.Single() {
			lateTask.Now(t.Step, t.Key, days.String(), days)
		}
	case d.State == work.Drafting && t.Now.Sub(d.Started) < work.StuckAfter && IsRunning(t.View, days):
		t.Step.Toast(t.T("report.under_way"))
		// The run may be a quiet one, so make sure that its result is seen.
		slowDraftTask.At(t.Step, t.Key, days.String(), t.Now.Add(slowDraft), run{days, d.Run, asked})
		awaited.Put(t.Step, days.String(), d.Run)
	default:
		begin(t, d, asked)
	}
}

// awaited marks runs that the person asked for after they began.
var awaited = store.Declare[int]("awaited", store.Policy{Owner: store.Person, Keep: engine.KeepRecent, Age: store.DateID, Erase: store.Deleted})

// slowDraft is how long a person waits before a card says that their draft is on its way.
const slowDraft = time.Second

// BeginScheduled starts writing a draft that a timer asked for. Its card is sent when it is ready.
func BeginScheduled(t *engine.Tx, d work.Draft) { begin(t, d, onSchedule) }

// BeginForMorning starts writing a draft that the morning card will show. Hooks.DraftFinished says when it is ready.
func BeginForMorning(t *engine.Tx, d work.Draft) { begin(t, d, beforeMorning) }

// begin starts a new run of a draft, in place of any that is under way.
func begin(t *engine.Tx, d work.Draft, why occasion) work.Draft {
	stopRun(t, d.Days)
	if d.Days.Single() {
		t.FixSpan(d.Days.First)
	} else {
		rollups.Put(t.Step, rollupID(d.Days), d.Days)
	}
	resetForRun(t.View, &d)
	d.Trace = t.Step.TraceID
	saveDraft(t, d)
	name, r := d.Days.String(), run{d.Days, d.Run, why}
	switch why {
	case asked:
		currentDays.Put(t.Step, "", d.Days)
		slowDraftTask.At(t.Step, t.Key, name, t.Now.Add(slowDraft), r)
		askedDraftTask.Now(t.Step, t.Key, name, r)
	case inPlace:
		askedDraftTask.Now(t.Step, t.Key, name, r)
	default:
		scheduledDraftTask.Now(t.Step, t.Key, name, r)
	}
	return d
}

// resetForRun puts a draft in the drafting state, and adds new notes as the person's own lines so that no model rewords them.
func resetForRun(v *engine.View, d *work.Draft) {
	d.Begin(v.Now)
	d.Span = v.SpanOf(d.Days)
	if day := d.Days.First; d.Days.Single() {
		if fresh := d.Undecided(BelongingTo(v, day, notesIn(v, v.SpanOf(v.Covered(day))))); len(fresh) > 0 {
			d.Add(work.NoteLines(fresh), fresh)
		}
	}
}

// IsRunning reports whether a job to write the draft of those days is waiting or running.
func IsRunning(v *engine.View, days workday.Days) bool {
	return askedDraftTask.Pending(v, v.Key, days.String()) || scheduledDraftTask.Pending(v, v.Key, days.String())
}

// stopRun aborts a run's jobs, and with them any call to a model.
func stopRun(t *engine.Tx, days workday.Days) {
	for _, task := range []bot.Task[run]{askedDraftTask, scheduledDraftTask, slowDraftTask} {
		task.Cancel(t.Step, t.Key, days.String())
	}
}

// runDone shows the draft that a run has just ended with.
func runDone(t *engine.Tx, d work.Draft, r run) {
	name := d.Days.String()
	slowDraftTask.Cancel(t.Step, t.Key, name)
	waiting, _ := waitShown.Get(t, t.Key, "")
	wanted, _ := awaited.Get(t, t.Key, name)
	awaited.Delete(t.Step, name)
	switch quiet := r.Occasion == inPlace || r.Occasion == beforeMorning; {
	case waiting.Days == r.Days && waiting.Number == r.Number, quiet && wanted != r.Number:
		t.Step.Refresh(draftMessage(t.View, d))
	default:
		currentDays.Put(t.Step, "", d.Days)
		message := draftMessage(t.View, d)
		message.Unasked = r.Occasion == onSchedule && wanted != r.Number
		t.Step.Repost(message)
	}
}

func runFailed(t *engine.Tx, r run) {
	d := DraftOf(t.View, r.Days)
	if !d.Awaits(r.Number) {
		return
	}
	d.Fail()
	saveDraft(t, d)
	runDone(t, d, r)
	if d.State.Reviewable() && r.Occasion != beforeMorning {
		t.Tell("failure.redraft", words.Arg("Trace", t.Step.TraceID))
	}
}

func cancelCommand(t *engine.Tx, text string) {
	d, open := CurrentDraft(t.View)
	if text != "" {
		days, ok := t.ReadDays(text, phrase.Past)
		if !ok {
			return
		}
		d = DraftOf(t.View, days)
		open = d.State.Open()
	}
	if !open {
		t.Tell("report.nothing_open")
		return
	}
	cancelDraft(t, d)
}

func cancelDraft(t *engine.Tx, d work.Draft) {
	stopRun(t, d.Days)
	dropped := d.Content
	d.Cancel()
	saveDraft(t, d)
	t.Step.Repost(draftMessage(t.View, d))
	if d.State == work.Confirmed {
		offerAgain(t, d, dropped)
	}
}
