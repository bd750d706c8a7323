// Package erase removes a person from the store, and keeps them out until they ask to come back.
package erase

import (
	"context"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// forgetTask belongs to the admins' key, since it drops the person's own jobs.
var forgetTask = bot.NewTask[work.PersonID]("forget", bot.Silent)

// confirmWithin is how long the question's button works.
const confirmWithin = 15 * time.Minute

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	e.OnOpenCommand("forget 清除数据 删除数据 清除數據", func(t *engine.Tx, _ string) { askToForget(t) })
	e.OnOpenAction("forget.keep", func(t *engine.Tx, _ chat.Action) { t.ReplaceTapped(chat.Text(t.T("forget.kept"))) })
	e.OnOpenAction("forget.erase", forgetTapped)
	for _, eraser := range e.Erasers {
		e.Hooks.Erasing = append(e.Hooks.Erasing, func(ctx context.Context, who work.Identity) error { return eraser(ctx, e.Bot.Store, who) })
	}
	forgetTask.Work(e.Bot, bot.Scheduled, func(ctx context.Context, _ *bot.Job, id work.PersonID) error {
		e.Bot.AwaitOutbox(ctx, store.Key(id), 2*time.Second) // so that the question loses its buttons
		return erasePerson(ctx, e, id)
	})
}

func askToForget(t *engine.Tx) {
	erase := chat.Action{Name: "forget.erase", Arg: t.Now.UTC().Format(time.RFC3339)}
	card := chat.Text(t.T("forget.warning"), t.Button("button.erase", chat.Warning, erase), t.Button("button.keep", "", chat.Action{Name: "forget.keep"}))
	card.Title, card.Tone = t.T("forget.title"), chat.Warning
	t.Step.Repost(bot.Message{Name: "forget", Card: card})
}

func forgetTapped(t *engine.Tx, a chat.Action) {
	if asked, _ := time.Parse(time.RFC3339, a.Arg); t.Now.Sub(asked) > confirmWithin || !t.Step.Has(a.Card) {
		t.ReplaceTapped(chat.Text(t.T("forget.expired")))
		return
	}
	t.ReplaceTapped(chat.Text(t.T("forget.under_way")))
	beginErasure(t, string(t.Me.ID))
	forgetTask.Now(t.Step, engine.AdminsKey, string(t.Me.ID), t.Me.ID)
}

// Person erases a person for an operator. If it is interrupted, the bot finishes it.
func Person(ctx context.Context, e *engine.Engine, id work.PersonID, by string) error {
	err := e.Bot.Update(ctx, store.Key(id), func(s *bot.Step) {
		beginErasure(e.Tx(s), by)
		forgetTask.Now(s, engine.AdminsKey, string(id), id)
	})
	if err != nil {
		return err
	}
	return erasePerson(ctx, e, id)
}

func beginErasure(t *engine.Tx, by string) {
	if begun, _ := engine.Erasures.Get(t, t.Key, ""); begun.Who == nil {
		engine.Erasures.Put(t.Step, "", engine.Erasure{Language: t.Me.Settings.Language, Who: &t.Me.Identity, By: by})
	}
}

// erasePerson is safe to repeat from any point. It sweeps the tables before the hooks, so that nothing
// copies from them meanwhile, and again after, to catch work that was under way.
func erasePerson(ctx context.Context, e *engine.Engine, id work.PersonID) error {
	var begun engine.Erasure
	err := e.Bot.Store.View(ctx, func(r store.Reader) error {
		begun, _ = engine.Erasures.Get(r, store.Key(id), "")
		return nil
	})
	if err != nil || begun.Who == nil {
		return err
	}
	sweep := func(ctx context.Context, _ work.Identity) error { return e.Bot.Erase(ctx, id) }
	steps := append([]func(context.Context, work.Identity) error{sweep}, e.Hooks.Erasing...)
	for _, step := range append(steps, sweep) {
		if err := step(ctx, *begun.Who); err != nil {
			return err
		}
	}
	return e.Bot.Update(ctx, store.Key(id), func(s *bot.Step) {
		if still, _ := engine.Erasures.Get(s, s.Key(), ""); still.Who == nil {
			return // the job and an operator's command both got here
		}
		done := "forget.done"
		engine.Erasures.Put(s, "", engine.Erasure{Language: begun.Language})
		if e.NoRoster {
			done = "forget.done_solo"
			Readmit(e, s)
		}
		s.Scrub()
		engine.AddAudit(s, engine.AuditEntry{Who: begun.By, Action: "erased", Subject: string(id)})
		if begun.By == string(id) {
			s.Send(bot.Message{Card: chat.Text(words.In(begun.Language).T(done))})
		}
	})
}

// Readmit drops the marks that keep an erased person out.
func Readmit(e *engine.Engine, s *bot.Step) {
	for _, table := range store.Declared() {
		if table.Erase == store.Marker {
			s.Delete(table.Name, "")
		}
	}
	for _, hook := range e.Hooks.Resumed {
		hook(s)
	}
}

// Intercept answers an erased person's event without storing anything of it. It returns false for any other event.
func Intercept(e *engine.Engine, s *bot.Step) bool {
	event := s.Event
	erasure, erased := engine.Erasures.Get(s, s.Key(), "")
	if !erased || event.Kind == chat.MembersChanged || event.Kind == chat.PlatformError {
		return false
	}
	loc := words.In(erasure.Language)
	switch {
	case event.Kind == chat.OpenedHome:
		s.Home(chat.Text(loc.T("forget.gone")))
	case event.Kind != chat.Message && event.Kind != chat.Click && event.Kind != chat.Submitted:
	case erasure.Who != nil:
		s.Tell(loc.T("forget.under_way"))
	case event.Kind == chat.Message && command.IsCommand(event.Text, "resume 恢复 恢復"):
		Readmit(e, s)
		s.Tell(loc.T("forget.resumed"))
	default:
		s.Tell(loc.T("forget.gone"))
	}
	return true
}
