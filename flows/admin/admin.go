// Package admin is what admins and operators do: see what needs attention, retry or cancel jobs, and back up.
package admin

import (
	"context"
	"errors"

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

func submitRequest(t *engine.Tx, req request) {
	adminTask.Now(t.Step, t.Key, engine.Fingerprint(req), req)
}

func administer(ctx context.Context, j engine.Job, req request) error {
	message, args, err := execute(ctx, j, req)
	for refusal, why := range map[error]string{ErrNoJob: "admin.no_job", ErrTimer: "admin.timer", engine.ErrNobody: "admin.nobody", engine.ErrSeveral: "admin.several"} {
		if errors.Is(err, refusal) {
			message, err = why, nil
		}
	}
	if err != nil {
		return err
	}
	return j.Answer(ctx, func(v *engine.View) chat.Card {
		if message == "" {
			return adminCard(v)
		}
		return chat.Text(v.T(message, args...), adminButton(v, "status", ""))
	})
}

// execute carries out a request, and returns the id of the message that reports it. That is empty for a status request.
func execute(ctx context.Context, j engine.Job, req request) (message string, args words.Args, err error) {
	who, args := string(j.Key), words.Args{words.Arg("Target", textutil.Clip(req.Target, 200))}
	switch req.Verb {
	case string(RetryJob), string(CancelJob):
		return "admin.done_" + req.Verb, args, ActOnJob(ctx, j.Engine, JobAction(req.Verb), req.Target, who)
	case "reset":
		var person work.Member
		if err := j.Bot.Store.View(ctx, func(r store.Reader) (err error) {
			person, err = j.Lookup(r, req.Target)
			return err
		}); err != nil {
			return "", args, err
		}
		freed, err := report.Reset(ctx, j.Engine, person.ID, workday.Days{}, who)
		if len(freed) == 0 {
			return "admin.no_draft", words.Args{words.Arg("Person", person.Name)}, err
		}
		return "admin.done_reset", words.Args{words.Arg("Person", person.Name)}, err
	}
	return "", args, nil
}
