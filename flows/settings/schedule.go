package settings

import (
	"context"
	"maps"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/incident"
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

// understandTask has the model read a phrase that the grammar could not.
var understandTask = bot.NewTask[ScheduleRequest]("schedule.understand", bot.SendsMessage)

// proposals holds the schedule last previewed for each routine, until it is confirmed.
var proposals = store.Declare[proposal]("proposals", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// understandings records what the model made of each phrase, and whether code agreed.
var understandings = store.Declare[phrase.Understanding]("understandings", store.Policy{Owner: store.Person, Keep: bot.KeepTraces, Age: store.StampID, Erase: store.Deleted})

// ScheduleRequest is a person's own words for when a routine should run.
type ScheduleRequest struct {
	Routine work.Routine `json:"routine"`
	Phrase  string       `json:"phrase"`
}

type proposal struct {
	Schedule workday.Schedule `json:"schedule"`
	Revision int              `json:"revision"`
}

func registerSchedule(e *engine.Engine) {
	e.OnCommand("schedule 时间 時間 定时 日程", scheduleCommand)
	e.OnAction("schedule.confirm", confirmSchedule)
	e.OnAction("schedule.cancel", func(t *engine.Tx, _ chat.Action) { t.ReplaceTapped(chat.Text(t.T("schedule.unchanged"))) })
	engine.OnJob(e, understandTask, bot.Interactive, understandRequest)
}

func routineNames(routine work.Routine) []string {
	aliases := map[work.Routine]string{
		work.Morning: "早报 晨报 早上好", work.Evening: "daily 日报 晚报", work.Weekly: "周报", work.Monthly: "月报", work.Nudge: "nudges 提醒",
	}
	return append(strings.Fields(aliases[routine]), string(routine))
}

func scheduleCommand(t *engine.Tx, text string) {
	for _, routine := range work.Routines() {
		if rest, found := command.CutName(text, routineNames(routine)); found && rest != "" {
			RequestSchedule(t, ScheduleRequest{routine, rest})
			return
		}
	}
	t.Send(chat.Card{Sections: []chat.Section{ScheduleSection(t.View)}, Notes: []string{t.T("schedule.usage")}})
}

// RequestSchedule reads the phrase, with the model if the grammar cannot, and shows a preview to confirm.
func RequestSchedule(t *engine.Tx, request ScheduleRequest) {
	if command.IsOneOf(request.Phrase, "off never 关闭 关 關閉 不要") {
		previewSchedule(t, request.Routine, workday.Schedule{})
		return
	}
	schedule, err := phrase.Schedule(request.Phrase, t.Today())
	switch {
	case err == nil:
		previewSchedule(t, request.Routine, request.Routine.Fit(schedule))
	case t.Model != nil:
		understandTask.Now(t.Step, t.Key, string(request.Routine), request)
	default:
		t.Step.Tell(phrase.Explain(err, t.Localizer))
	}
}

func understandRequest(ctx context.Context, j engine.Job, request ScheduleRequest) error {
	var today workday.Date
	var language work.Language
	if err := j.Read(ctx, func(v *engine.View) { today, language = v.Today(), v.Language }); err != nil {
		return err
	}
	understanding, refusal := phrase.Understand(ctx, j.Model, j.Prompts, request.Phrase, today, language)
	return j.Finish(ctx, func(t *engine.Tx) {
		understandings.Put(t.Step, store.Stamp(t.Now), understanding)
		if refusal == nil {
			t.Step.Trace(trace.Entry{Stage: trace.Verdict, Name: "schedule", Outcome: "matched", Text: request.Phrase})
			incident.Resolve(t.Step, "schedule")
			previewSchedule(t, request.Routine, request.Routine.Fit(understanding.Schedule))
			return
		}
		t.Step.Tell(phrase.Explain(refusal, t.Localizer))
		if len(understanding.Attempts) > 1 {
			t.Step.Trace(trace.Entry{Stage: trace.Verdict, Name: "schedule", Outcome: "mismatch", Text: request.Phrase})
			incident.Raise(t.Step, incident.Incident{ID: "schedule", Kind: incident.ScheduleMismatch})
		}
	})
}

// previewSchedule shows a schedule in words with its next three runs. Nothing is saved yet.
func previewSchedule(t *engine.Tx, routine work.Routine, schedule workday.Schedule) {
	section := chat.Section{Text: scheduleWords(t.View, schedule)}
	for _, at := range schedule.Upcoming(t.Now, t.Me.Settings.Zone, t.Me.Settings.Calendar, 3) {
		section.Items = append(section.Items, chat.Item{Text: t.Moment(at)})
	}
	if len(section.Items) == 0 && len(schedule.Rules) > 0 {
		t.Tell("schedule.never", words.Arg("Schedule", section.Text))
		return
	}
	last, _ := proposals.Get(t, t.Key, string(routine))
	next := proposal{schedule, last.Revision + 1}
	proposals.Put(t.Step, string(routine), next)
	action := chat.Action{Name: "schedule.confirm", Target: string(routine), Revision: next.Revision}
	t.Step.Repost(bot.Message{Name: "schedule/" + string(routine), Card: chat.Card{
		Title: t.T("routine." + string(routine) + "_name"), Subtitle: t.T("schedule.preview"), Tone: chat.Active,
		Sections: []chat.Section{section}, Notes: []string{t.Me.Settings.Zone.String()},
		Buttons: []chat.Button{t.Button("button.confirm", chat.Active, action), t.Button("button.cancel", "", chat.Action{Name: "schedule.cancel"})},
	}})
}

func confirmSchedule(t *engine.Tx, a chat.Action) {
	p, found := proposals.Get(t, t.Key, a.Target)
	if !found || p.Revision != a.Revision {
		t.Tell("access.old_button")
		return
	}
	t.ChangePerson(func(person *work.Person) {
		schedules := map[work.Routine]workday.Schedule{}
		maps.Copy(schedules, person.Own.Schedules)
		schedules[work.Routine(a.Target)] = p.Schedule
		person.Own.Schedules = schedules
	})
	t.ReplaceTapped(chat.Text(t.T("schedule.saved", words.Arg("Routine", t.T("routine."+a.Target+"_name")), words.Arg("Schedule", scheduleWords(t.View, p.Schedule)))))
}

func scheduleWords(v *engine.View, schedule workday.Schedule) string {
	if len(schedule.Rules) == 0 {
		return v.T("schedule.off")
	}
	return v.Schedule(schedule)
}

// ScheduleSection lists when each of the person's routines runs.
func ScheduleSection(v *engine.View) chat.Section {
	section := chat.Section{Heading: v.T("schedule.heading", words.Arg("Zone", v.Me.Settings.Zone.String()))}
	switch {
	case len(v.Org.Teams) == 0:
		section.Text = v.T("schedule.solo")
	case v.Me.Paused:
		section.Text = v.T("away.paused")
	case !v.Me.Prompted():
		section.Text = v.T("schedule.not_prompted")
	}
	for _, routine := range work.Routines() {
		item := chat.Item{Lead: v.T("routine." + string(routine) + "_name"), Text: scheduleWords(v, v.Me.Settings.Schedule(routine))}
		section.Items = append(section.Items, item)
	}
	return section
}
