package flows

import (
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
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

// currentDraft names the draft that "cancel" and conversation mean.
var currentDraft = store.Declare[workday.Days]("current", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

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

func (f *Flows) registerReport() {
	f.onCommand("cancel 取消", (*turn).cancelCommand)
	f.onAction("draft.open", func(t *turn, a chat.Action) {
		if t.writesReports() {
			t.report(workday.ParseDays(a.Target))
		}
	})
	f.onAction("draft.today", func(t *turn, _ chat.Action) { t.reportDays("") })
	for task, queue := range map[bot.Task[run]]store.Queue{askedDraftTask: bot.Interactive, scheduledDraftTask: bot.Scheduled} {
		onErrand(f, task, queue, errand.compose)
		task.OnFailure(f.bot, func(s *bot.Step, r run) { f.turn(s).runFailed(r) })
	}
	onTurn(f, slowDraftTask, func(t *turn, r run) {
		if d := t.draft(r.Days); d.Awaits(r.Number) {
			t.step.Repost(t.draftMessage(d))
			waitShown.Put(t.step, "", r)
		}
	})
}

// waitShown is the last run whose "on its way" card was shown, for the draft to replace.
var waitShown = store.Declare[run]("wait_shown", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

func (t *turn) reportDays(text string) {
	if _, err := phrase.Days(text, t.today(), phrase.Past); text != "" && err != nil {
		if name, near := nearest(firstWord(text), t.commandNames()); near {
			t.tell("command.near", words.Arg("Typed", textutil.Clip(firstWord(text), 40)), words.Arg("Command", "/report "+name))
			return
		}
	}
	if days, ok := t.readDays(text, phrase.Past); ok && t.writesReports() {
		t.report(days)
	}
}

// report shows the person their draft of those days, bringing it up to date first.
func (t *turn) report(days workday.Days) {
	switch d := t.draft(days); {
	case days.First > t.today():
		t.tell("report.future", words.Arg("Days", t.Days(days)))
	case d.State == work.Confirmed:
		t.step.Repost(t.draftMessage(d))
		if days.Single() {
			lateTask.Now(t.step, t.key, days.String(), days)
		}
	case d.State == work.Drafting && t.now.Sub(d.Started) < work.StuckAfter && t.isRunning(days):
		t.step.Toast(t.T("report.under_way"))
		// The run may be a quiet one, so make sure that its result is seen.
		slowDraftTask.At(t.step, t.key, days.String(), t.now.Add(slowDraft), run{days, d.Run, asked})
		awaited.Put(t.step, days.String(), d.Run)
	default:
		t.begin(d, asked)
	}
}

// awaited marks runs that the person asked for after they began.
var awaited = store.Declare[int]("awaited", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

const slowDraft = time.Second

func (t *turn) begin(d work.Draft, why occasion) work.Draft {
	t.stopRun(d.Days)
	if d.Days.Single() {
		t.fixSpan(d.Days.First)
	}
	t.open(&d)
	d.Trace = t.step.TraceID
	t.save(d)
	name, r := d.Days.String(), run{d.Days, d.Run, why}
	switch why {
	case asked:
		currentDraft.Put(t.step, "", d.Days)
		slowDraftTask.At(t.step, t.key, name, t.now.Add(slowDraft), r)
		askedDraftTask.Now(t.step, t.key, name, r)
	case inPlace:
		askedDraftTask.Now(t.step, t.key, name, r)
	default:
		scheduledDraftTask.Now(t.step, t.key, name, r)
	}
	return d
}

// open starts a run. Notes are the person's own lines from the start, so no model can reword them.
func (r *reading) open(d *work.Draft) {
	d.Begin(r.now)
	d.Span = r.spanOf(d.Days)
	if day := d.Days.First; d.Days.Single() {
		if fresh := d.Undecided(r.belongingTo(day, r.notesIn(r.spanOf(r.covered(day))))); len(fresh) > 0 {
			d.Add(work.NoteLines(fresh), fresh)
		}
	}
}

func (r *reading) isRunning(days workday.Days) bool {
	return askedDraftTask.Pending(r, r.key, days.String()) || scheduledDraftTask.Pending(r, r.key, days.String())
}

// stopRun aborts a run's jobs, and with them any call to a model.
func (t *turn) stopRun(days workday.Days) {
	for _, task := range []bot.Task[run]{askedDraftTask, scheduledDraftTask, slowDraftTask} {
		task.Cancel(t.step, t.key, days.String())
	}
}

// runDone shows the draft that a run has just ended with.
func (t *turn) runDone(d work.Draft, r run) {
	name := d.Days.String()
	slowDraftTask.Cancel(t.step, t.key, name)
	waiting, _ := waitShown.Get(t, t.key, "")
	wanted, _ := awaited.Get(t, t.key, name)
	awaited.Delete(t.step, name)
	switch quiet := r.Occasion == inPlace || r.Occasion == beforeMorning; {
	case waiting.Days == r.Days && waiting.Number == r.Number, quiet && wanted != r.Number:
		t.step.Refresh(t.draftMessage(d))
	default:
		currentDraft.Put(t.step, "", d.Days)
		message := t.draftMessage(d)
		message.Unasked = r.Occasion == onSchedule && wanted != r.Number
		t.step.Repost(message)
	}
}

func (t *turn) runFailed(r run) {
	d := t.draft(r.Days)
	if !d.Awaits(r.Number) {
		return
	}
	d.Fail()
	t.save(d)
	t.runDone(d, r)
	if d.State.Reviewable() && r.Occasion != beforeMorning {
		t.tell("failure.redraft", words.Arg("Trace", t.step.TraceID))
	}
}

func (t *turn) cancelCommand(text string) {
	d, open := t.openDraft()
	if text != "" {
		days, ok := t.readDays(text, phrase.Past)
		if !ok {
			return
		}
		d = t.draft(days)
		open = d.State.Open()
	}
	if !open {
		t.tell("report.nothing_open")
		return
	}
	t.cancel(d)
}

func (t *turn) cancel(d work.Draft) {
	t.stopRun(d.Days)
	dropped := d.Content
	d.Cancel()
	t.save(d)
	t.step.Repost(t.draftMessage(d))
	if d.State == work.Confirmed {
		t.offerAgain(d, dropped)
	}
}

func (r *reading) draft(days workday.Days) work.Draft {
	d, _ := work.Drafts.Get(r, r.key, days.String())
	d.Days = days
	return d
}

// openDraft is the draft that the person was last shown, or else today's, if it is open.
func (r *reading) openDraft() (work.Draft, bool) {
	if days, found := currentDraft.Get(r, r.key, ""); found {
		if d := r.draft(days); d.State.Open() {
			return d, true
		}
	}
	d := r.draft(workday.Only(r.today()))
	return d, d.State.Open()
}

func (t *turn) save(d work.Draft) {
	work.Drafts.Put(t.step, d.Days.String(), d)
	t.step.Trace(trace.Entry{Stage: trace.State, Name: d.Days.String(), Outcome: string(d.State), Count: d.Revision})
}

// resummarise has code sum up the lines anew, since the old summary may speak
// of one that is gone. A summary that the person wrote is theirs.
func (t *turn) resummarise(d *work.Draft, stillTrue bool) {
	if !d.OwnSummary && (!stillTrue || d.Summary == "") {
		d.Summary = drafting.Summary(t.Language, d.Lines)
	}
}
