package flows

import (
	"context"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/words"
	"daybook/store"
)

// A reading is the store as one person sees it, in their language.
type reading struct {
	*Flows
	store.Reader
	words.Localizer
	me  work.Member
	key store.Key
	now time.Time
}

// A turn is a reading within a step of that person's key, so it may also write.
type turn struct {
	reading
	step *bot.Step
}

func (f *Flows) read(r store.Reader, id work.PersonID, now time.Time) *reading {
	me := f.member(r, id)
	return &reading{f, r, words.In(me.Settings.Language), me, store.Key(id), now}
}

func (f *Flows) turn(s *bot.Step) *turn {
	return &turn{*f.read(s, work.PersonID(s.Key()), s.Now), s}
}

func (f *Flows) member(r store.Reader, id work.PersonID) work.Member {
	person, _ := work.People.Get(r, store.Key(id), "")
	person.ID = id
	return f.Org.Member(person)
}

// change edits the person's record, and lets their timers and language follow.
func (t *turn) change(edit func(*work.Person)) {
	person, known := work.People.Get(t, t.key, "")
	if known {
		t.fixSpan(t.today()) // a new zone or new hours apply from the next day
	}
	person.ID = t.me.ID
	edit(&person)
	work.People.Put(t.step, "", person)
	was := t.me
	t.me = t.Org.Member(person)
	if today := t.today(); known && (was.IsAway(today) != t.me.IsAway(today) || was.Paused != t.me.Paused) {
		for _, team := range t.me.Teams {
			digestTask.Now(t.step, teamKey(team.Name), string(today), today)
		}
	}
	t.Localizer = words.In(t.me.Settings.Language)
	t.rearm()
}

func (t *turn) tell(sentence string, args ...words.Argument) { t.step.Tell(t.T(sentence, args...)) }

func (t *turn) send(card chat.Card) { t.step.Send(bot.Message{Card: card}) }

func (r *reading) button(sentence string, tone chat.Tone, action chat.Action) chat.Button {
	return chat.Button{Label: r.T(sentence), Tone: tone, Action: action}
}

func (r *reading) form(title string, action chat.Action, fields ...chat.Field) chat.Form {
	return chat.Form{Title: r.T(title), Action: action, Fields: fields, Submit: r.T("form.save"), Back: r.T("form.back")}
}

// An errand is a job on one person's behalf.
type errand struct {
	*Flows
	job *bot.Job
}

func (e errand) look(ctx context.Context, fn func(*reading)) error {
	return e.bot.Store.View(ctx, func(r store.Reader) error {
		fn(e.read(r, work.PersonID(e.job.Key), e.bot.Now()))
		return nil
	})
}

func (e errand) finish(ctx context.Context, fn func(*turn)) error {
	return e.job.Finish(ctx, func(s *bot.Step) { fn(e.turn(s)) })
}

// answer sends the card that render makes, reading outside any transaction.
func (e errand) answer(ctx context.Context, render func(*reading) chat.Card) error {
	var card chat.Card
	if err := e.look(ctx, func(r *reading) { card = render(r) }); err != nil {
		return err
	}
	return e.finish(ctx, func(t *turn) { t.send(card) })
}

// onTurn registers a task that is one step of a person's key.
func onTurn[A any](f *Flows, task bot.Task[A], step func(*turn, A)) {
	task.Step(f.bot, func(s *bot.Step, args A) { step(f.turn(s), args) })
}

// onErrand registers slow work for a person. If they are waiting for it, they hear of its failure.
func onErrand[A any](f *Flows, task bot.Task[A], queue store.Queue, run func(errand, context.Context, A) error) {
	task.Work(f.bot, queue, func(ctx context.Context, job *bot.Job, args A) error { return run(errand{f, job}, ctx, args) })
	if queue == bot.Interactive {
		task.OnFailure(f.bot, func(s *bot.Step, _ A) { f.turn(s).tell("failure.job", words.Arg("Trace", s.TraceID)) })
	}
}

// replaceTapped changes the card that the person has just acted on.
func (t *turn) replaceTapped(card chat.Card) {
	t.step.Send(bot.Message{Name: t.step.Event.Action.Card, Card: card})
}
