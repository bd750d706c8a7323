package flows

import (
	"context"
	"maps"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

// understandTask has the model read a phrase that the grammar could not.
var understandTask = bot.NewTask[scheduleWish]("schedule.understand", bot.SendsMessage)

// proposals holds the schedule last previewed for each routine, until it is confirmed.
var proposals = store.Declare[proposal]("proposals", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// understandings records what the model made of each phrase, and whether code agreed.
var understandings = store.Declare[phrase.Understanding]("understandings", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type scheduleWish struct {
	Routine work.Routine `json:"routine"`
	Phrase  string       `json:"phrase"`
}

type proposal struct {
	Schedule workday.Schedule `json:"schedule"`
	Revision int              `json:"revision"`
}

func (f *Flows) registerSchedule() {
	f.onCommand("schedule 时间 時間 定时 日程", (*turn).scheduleCommand)
	f.onAction("schedule.confirm", (*turn).confirmSchedule)
	f.onAction("schedule.cancel", func(t *turn, _ chat.Action) { t.replaceTapped(chat.Text(t.T("schedule.unchanged"))) })
	onErrand(f, understandTask, bot.Interactive, errand.understand)
}

func routineNames(routine work.Routine) []string {
	aliases := map[work.Routine]string{
		work.Morning: "早报 晨报 早上好", work.Evening: "daily 日报 晚报", work.Weekly: "周报", work.Monthly: "月报", work.Nudge: "nudges 提醒",
	}
	return append(strings.Fields(aliases[routine]), string(routine))
}

func (t *turn) scheduleCommand(text string) {
	for _, routine := range work.Routines() {
		if rest, found := cutName(text, routineNames(routine)); found && rest != "" {
			t.wishSchedule(scheduleWish{routine, rest})
			return
		}
	}
	t.send(chat.Card{Sections: []chat.Section{t.scheduleSection()}, Notes: []string{t.T("schedule.usage")}})
}

func (t *turn) wishSchedule(wish scheduleWish) {
	if isOneOf(wish.Phrase, "off never 关闭 关 關閉 不要") {
		t.preview(wish.Routine, workday.Schedule{})
		return
	}
	schedule, err := phrase.Schedule(wish.Phrase, t.today())
	switch {
	case err == nil:
		t.preview(wish.Routine, wish.Routine.Fit(schedule))
	case t.Model != nil:
		understandTask.Now(t.step, t.key, string(wish.Routine), wish)
	default:
		t.step.Tell(phrase.Explain(err, t.Localizer))
	}
}

func (e errand) understand(ctx context.Context, wish scheduleWish) error {
	var today workday.Date
	var language work.Language
	if err := e.look(ctx, func(r *reading) { today, language = r.today(), r.Language }); err != nil {
		return err
	}
	understanding, refusal := phrase.Understand(ctx, e.Model, e.Prompts, wish.Phrase, today, language)
	return e.finish(ctx, func(t *turn) {
		understandings.Clear(t.step, store.Range{To: store.Stamp(t.now.Add(-t.bot.KeepTraces))})
		understandings.Put(t.step, store.Stamp(t.now), understanding)
		if refusal == nil {
			t.step.Trace(trace.Entry{Stage: trace.Verdict, Name: "schedule", Outcome: "matched", Text: wish.Phrase})
			resolve(t.step, "schedule")
			t.preview(wish.Routine, wish.Routine.Fit(understanding.Schedule))
			return
		}
		t.step.Tell(phrase.Explain(refusal, t.Localizer))
		if len(understanding.Attempts) > 1 {
			t.step.Trace(trace.Entry{Stage: trace.Verdict, Name: "schedule", Outcome: "mismatch", Text: wish.Phrase})
			raise(t.step, Incident{ID: "schedule", Kind: ScheduleMismatch})
		}
	})
}

// preview shows a schedule in words with its next three runs. Nothing is saved yet.
func (t *turn) preview(routine work.Routine, schedule workday.Schedule) {
	section := chat.Section{Text: t.scheduleWords(schedule)}
	for _, at := range schedule.Upcoming(t.now, t.me.Settings.Zone, t.me.Settings.Calendar, 3) {
		section.Items = append(section.Items, chat.Item{Text: t.Moment(at)})
	}
	if len(section.Items) == 0 && len(schedule.Rules) > 0 {
		t.tell("schedule.never", words.Arg("Schedule", section.Text))
		return
	}
	last, _ := proposals.Get(t, t.key, string(routine))
	next := proposal{schedule, last.Revision + 1}
	proposals.Put(t.step, string(routine), next)
	action := chat.Action{Name: "schedule.confirm", Target: string(routine), Revision: next.Revision}
	t.step.Repost(bot.Message{Name: "schedule/" + string(routine), Card: chat.Card{
		Title: t.T("routine." + string(routine) + "_name"), Subtitle: t.T("schedule.preview"), Tone: chat.Active,
		Sections: []chat.Section{section}, Notes: []string{t.me.Settings.Zone.String()},
		Buttons: []chat.Button{t.button("button.confirm", chat.Active, action), t.button("button.cancel", "", chat.Action{Name: "schedule.cancel"})},
	}})
}

func (t *turn) confirmSchedule(a chat.Action) {
	p, found := proposals.Get(t, t.key, a.Target)
	if !found || p.Revision != a.Revision {
		t.tell("access.old_button")
		return
	}
	t.change(func(person *work.Person) {
		schedules := map[work.Routine]workday.Schedule{}
		maps.Copy(schedules, person.Own.Schedules)
		schedules[work.Routine(a.Target)] = p.Schedule
		person.Own.Schedules = schedules
	})
	t.replaceTapped(chat.Text(t.T("schedule.saved", words.Arg("Routine", t.T("routine."+a.Target+"_name")), words.Arg("Schedule", t.scheduleWords(p.Schedule)))))
}

func (r *reading) scheduleWords(schedule workday.Schedule) string {
	if len(schedule.Rules) == 0 {
		return r.T("schedule.off")
	}
	return r.Schedule(schedule)
}

func (r *reading) scheduleSection() chat.Section {
	section := chat.Section{Heading: r.T("schedule.heading", words.Arg("Zone", r.me.Settings.Zone.String()))}
	switch {
	case r.Org.Solo:
		section.Text = r.T("schedule.solo")
	case r.me.Paused:
		section.Text = r.T("away.paused")
	case !r.me.Prompted():
		section.Text = r.T("schedule.not_prompted")
	}
	for _, routine := range work.Routines() {
		item := chat.Item{Lead: r.T("routine." + string(routine) + "_name"), Text: r.scheduleWords(r.me.Settings.Schedule(routine))}
		section.Items = append(section.Items, item)
	}
	return section
}
