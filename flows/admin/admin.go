// Package admin is what admins and operators do: see what needs attention, retry or cancel jobs, back up and restore.
package admin

import (
	"context"
	"errors"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/inspect"
	"daybook/flows/report"
	"daybook/flows/words"
	"daybook/store"
)

// adminTask does what an admin asked, since that reads and changes other keys' rows.
var adminTask = bot.NewTask[request]("admin", bot.SendsMessage)

type request struct {
	Verb   string `json:"verb"` // status, retry, cancel or reset
	Target string `json:"target,omitempty"`
}

// adminListed is how many jobs, drafts or incidents the card lists.
const adminListed = 10

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	registerBackups(e)
	e.OnCommand("admin 管理", adminCommand)
	e.OnAction("admin", func(t *engine.Tx, a chat.Action) {
		if t.IsAdmin() {
			submitRequest(t, request{a.Arg, a.Target})
		}
	})
	engine.OnJob(e, adminTask, bot.Interactive, administer)
	e.Bot.BeforePrune = func(ctx context.Context) error { return inspect.Tally(ctx, e.Bot, e.Org.Defaults.Effective().Zone) }
}

func adminCommand(t *engine.Tx, text string) {
	if !t.IsAdmin() {
		return
	}
	if text == "" || command.IsOneOf(text, "status jobs 状态 任务") {
		submitRequest(t, request{Verb: "status"})
		return
	}
	for _, names := range [][]string{{"retry", "重试"}, {"cancel", "取消"}, {"reset", "重置"}} {
		if target, found := command.CutName(text, names); found && target != "" {
			submitRequest(t, request{names[0], target})
			return
		}
	}
	t.Tell("admin.usage")
}

func submitRequest(t *engine.Tx, o request) { adminTask.Now(t.Step, t.Key, engine.Fingerprint(o), o) }

func administer(ctx context.Context, j engine.Job, o request) error {
	sentence, with, err := execute(ctx, j, o)
	for refusal, why := range map[error]string{ErrNoJob: "admin.no_job", ErrTimer: "admin.timer", engine.ErrNobody: "admin.nobody", engine.ErrSeveral: "admin.several"} {
		if errors.Is(err, refusal) {
			sentence, err = why, nil
		}
	}
	if err != nil {
		return err
	}
	return j.Answer(ctx, func(r *engine.View) chat.Card {
		if sentence == "" {
			return adminCard(r)
		}
		return chat.Text(r.T(sentence, with...), adminButton(r, "status", ""))
	})
}

// execute returns the sentence that says what was done, if anything was.
func execute(ctx context.Context, j engine.Job, o request) (sentence string, with words.Args, err error) {
	who, with := string(j.Key), words.Args{words.Arg("Target", textutil.Clip(o.Target, 200))}
	switch o.Verb {
	case string(RetryJob), string(CancelJob):
		return "admin.done_" + o.Verb, with, ActOnJob(ctx, j.Engine, JobAction(o.Verb), o.Target, who)
	case "reset":
		var person work.Member
		if err := j.Bot.Store.View(ctx, func(r store.Reader) (err error) {
			person, err = j.Lookup(r, o.Target)
			return err
		}); err != nil {
			return "", with, err
		}
		freed, err := report.Reset(ctx, j.Engine, person.ID, workday.Days{}, who)
		if len(freed) == 0 {
			return "admin.no_draft", words.Args{words.Arg("Person", person.Name)}, err
		}
		return "admin.done_reset", words.Args{words.Arg("Person", person.Name)}, err
	}
	return "", with, nil
}

// adminCard shows what needs an admin. It is made from inspect.Status, which holds nobody's text.
func adminCard(r *engine.View) chat.Card {
	status := StatusOf(r.Engine, r.Reader, r.Localizer)
	card := chat.Card{
		Title: r.T("admin.title"), Subtitle: r.T("admin.well"), Tone: chat.Good,
		Notes: []string{r.T("admin.usage")}, Buttons: []chat.Button{adminButton(r, "status", "")},
	}
	if !status.Well() {
		card.Subtitle, card.Tone = r.T("admin.unwell"), chat.Warning
	}
	var incidents, drafts, jobs []chat.Item
	for _, i := range status.Incidents {
		incidents = append(incidents, chat.Item{Text: strings.ReplaceAll(i.Text, "\n", " "), Aside: r.Moment(i.Since.In(r.Me.Settings.Zone))})
	}
	for _, d := range status.Stuck {
		drafts = append(drafts, chat.Item{
			Lead: r.Member(r, d.Person).Name, Text: r.Days(d.Days), Aside: d.Trace, Button: new(adminButton(r, "reset", string(d.Person))),
		})
	}
	for _, job := range status.Troubled {
		jobs = append(jobs, chat.Item{
			Lead: job.ID, Text: strings.TrimSpace(r.T("admin.job_"+string(job.State)) + " " + textutil.Clip(job.Error, 200)), Aside: job.Trace,
			Button: new(adminButton(r, "retry", job.ID)),
		})
	}
	list := func(heading string, items []chat.Item) {
		if more := len(items) - adminListed; more > 0 {
			items = append(items[:adminListed], chat.Item{Text: r.T("admin.more", words.Count(more))})
		}
		if len(items) > 0 {
			card.Sections = append(card.Sections, chat.Section{Heading: r.T(heading), Items: items})
		}
	}
	list("admin.incidents", incidents)
	list("admin.drafts", drafts)
	list("admin.jobs", jobs)
	waiting := status.Jobs[inspect.Due] + status.Jobs[inspect.Running] + status.Jobs[inspect.Retrying]
	card.Sections = append(card.Sections, chat.Section{Text: r.T("admin.counts", words.Arg("People", status.People), words.Arg("Jobs", max(waiting-1, 0)))}) // less this job
	return card
}

func adminButton(r *engine.View, verb, target string) chat.Button {
	return r.Button("admin.button_"+verb, "", chat.Action{Name: "admin", Arg: verb, Target: target})
}
