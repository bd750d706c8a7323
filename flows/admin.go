package flows

import (
	"context"
	"errors"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/inspect"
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

func (f *Flows) registerAdmin() {
	f.onCommand("admin 管理", (*turn).adminCommand)
	f.onAction("admin", func(t *turn, a chat.Action) {
		if t.Org.Solo || t.isAdmin() {
			t.submit(request{a.Arg, a.Target})
		}
	})
	onErrand(f, adminTask, bot.Interactive, errand.administer)
	f.bot.BeforePrune = func(ctx context.Context) error { return inspect.Tally(ctx, f.bot, f.Org.Defaults.Effective().Zone) }
}

func (t *turn) adminCommand(text string) {
	if !t.Org.Solo && !t.isAdmin() {
		return
	}
	if text == "" || isOneOf(text, "status jobs 状态 任务") {
		t.submit(request{Verb: "status"})
		return
	}
	for _, names := range [][]string{{"retry", "重试"}, {"cancel", "取消"}, {"reset", "重置"}} {
		if target, found := cutName(text, names); found && target != "" {
			t.submit(request{names[0], target})
			return
		}
	}
	t.tell("admin.usage")
}

func (t *turn) submit(o request) { adminTask.Now(t.step, t.key, fingerprint(o), o) }

func (e errand) administer(ctx context.Context, o request) error {
	sentence, with, err := e.execute(ctx, o)
	for refusal, why := range map[error]string{ErrNoJob: "admin.no_job", ErrTimer: "admin.timer", ErrNobody: "admin.nobody", ErrSeveral: "admin.several"} {
		if errors.Is(err, refusal) {
			sentence, err = why, nil
		}
	}
	if err != nil {
		return err
	}
	return e.answer(ctx, func(r *reading) chat.Card {
		if sentence == "" {
			return r.adminCard()
		}
		return chat.Text(r.T(sentence, with...), r.adminButton("status", ""))
	})
}

// execute returns the sentence that says what was done, if anything was.
func (e errand) execute(ctx context.Context, o request) (sentence string, with words.Args, err error) {
	who, with := string(e.job.Key), words.Args{words.Arg("Target", textutil.Clip(o.Target, 200))}
	switch o.Verb {
	case string(RetryJob), string(CancelJob):
		return "admin.done_" + o.Verb, with, e.ActOnJob(ctx, JobAction(o.Verb), o.Target, who)
	case "reset":
		var person work.Member
		if err := e.bot.Store.View(ctx, func(r store.Reader) (err error) {
			person, err = e.Lookup(r, o.Target)
			return err
		}); err != nil {
			return "", with, err
		}
		freed, err := e.Reset(ctx, person.ID, workday.Days{}, who)
		if len(freed) == 0 {
			return "admin.no_draft", words.Args{words.Arg("Person", person.Name)}, err
		}
		return "admin.done_reset", words.Args{words.Arg("Person", person.Name)}, err
	}
	return "", with, nil
}

// adminCard shows what needs an admin. It is made from inspect.Status, which holds nobody's text.
func (r *reading) adminCard() chat.Card {
	status := r.Status(r.Reader, r.Localizer)
	card := chat.Card{
		Title: r.T("admin.title"), Subtitle: r.T("admin.well"), Tone: chat.Good,
		Notes: []string{r.T("admin.usage")}, Buttons: []chat.Button{r.adminButton("status", "")},
	}
	if !status.Well() {
		card.Subtitle, card.Tone = r.T("admin.unwell"), chat.Warning
	}
	var incidents, drafts, jobs []chat.Item
	for _, i := range status.Incidents {
		incidents = append(incidents, chat.Item{Text: strings.ReplaceAll(i.Text, "\n", " "), Aside: r.Moment(i.Since.In(r.me.Settings.Zone))})
	}
	for _, d := range status.Stuck {
		drafts = append(drafts, chat.Item{
			Lead: r.member(r, d.Person).Name, Text: r.Days(d.Days), Aside: d.Trace, Button: new(r.adminButton("reset", string(d.Person))),
		})
	}
	for _, job := range status.Troubled {
		jobs = append(jobs, chat.Item{
			Lead: job.ID, Text: strings.TrimSpace(r.T("admin.job_"+string(job.State)) + " " + textutil.Clip(job.Error, 200)), Aside: job.Trace,
			Button: new(r.adminButton("retry", job.ID)),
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

func (r *reading) adminButton(verb, target string) chat.Button {
	return r.button("admin.button_"+verb, "", chat.Action{Name: "admin", Arg: verb, Target: target})
}
