package flows

import (
	"context"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/words"
	"daybook/store"
)

// forgetTask belongs to the admins' key, since it drops the person's own jobs.
var forgetTask = bot.NewTask[work.PersonID]("forget", bot.Silent)

// erasures is what stays of an erased person, so that their channel's roster does not bring them back.
var erasures = store.Declare[erasure]("erasures", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type erasure struct {
	Language work.Language `json:"language"`
	// Who is kept only until their traces under other keys are gone.
	Who *work.Identity `json:"who,omitempty"`
	By  string         `json:"by,omitempty"`
}

// forgetWithin is how long the question's button works.
const forgetWithin = 15 * time.Minute

func (f *Flows) registerForget() {
	f.onCommand(forgetNames, func(t *turn, _ string) { t.askToForget() })
	f.onAction("forget.keep", func(t *turn, _ chat.Action) { t.replaceTapped(chat.Text(t.T("forget.kept"))) })
	f.onAction("forget.erase", (*turn).forgetTapped)
	forgetTask.Work(f.bot, bot.Scheduled, func(ctx context.Context, _ *bot.Job, id work.PersonID) error {
		f.bot.AwaitOutbox(ctx, store.Key(id), 2*time.Second) // so that the question loses its buttons
		return f.erase(ctx, id)
	})
}

const forgetNames = "forget 清除数据 删除数据 清除數據"

func (t *turn) askToForget() {
	erase := chat.Action{Name: "forget.erase", Arg: t.now.UTC().Format(time.RFC3339)}
	card := chat.Text(t.T("forget.warning"), t.button("button.erase", chat.Warning, erase), t.button("button.keep", "", chat.Action{Name: "forget.keep"}))
	card.Title, card.Tone = t.T("forget.title"), chat.Warning
	t.step.Repost(bot.Message{Name: "forget", Card: card})
}

func (t *turn) forgetTapped(a chat.Action) {
	if asked, _ := time.Parse(time.RFC3339, a.Arg); t.now.Sub(asked) > forgetWithin || !t.step.Has(a.Card) {
		t.replaceTapped(chat.Text(t.T("forget.expired")))
		return
	}
	t.replaceTapped(chat.Text(t.T("forget.under_way")))
	t.beginErasure(string(t.me.ID))
	forgetTask.Now(t.step, adminsKey, string(t.me.ID), t.me.ID)
}

// Forget erases a person for an operator. If it is interrupted, the bot finishes it.
func (f *Flows) Forget(ctx context.Context, id work.PersonID, by string) error {
	err := f.bot.Update(ctx, store.Key(id), func(s *bot.Step) {
		f.turn(s).beginErasure(by)
		forgetTask.Now(s, adminsKey, string(id), id)
	})
	if err != nil {
		return err
	}
	return f.erase(ctx, id)
}

func (t *turn) beginErasure(by string) {
	if begun, _ := erasures.Get(t, t.key, ""); begun.Who == nil {
		erasures.Put(t.step, "", erasure{t.me.Settings.Language, &t.me.Identity, by})
	}
}

// erase is safe to repeat from any point. The person's own rows go first, so
// that nothing copies from them meanwhile, and again last, for what was under way.
func (f *Flows) erase(ctx context.Context, id work.PersonID) error {
	var begun erasure
	wipe := func(then func(*bot.Step)) error {
		return f.bot.Update(ctx, store.Key(id), func(s *bot.Step) {
			if begun, _ = erasures.Get(s, s.Key(), ""); begun.Who != nil {
				s.Erase(store.Marker)
				then(s)
			}
		})
	}
	if err := wipe(f.restartTeamLookups); err != nil || begun.Who == nil {
		return err
	}
	for _, eraser := range f.Erasers {
		if err := eraser(ctx, f.bot.Store, *begun.Who); err != nil {
			return err
		}
	}
	if err := f.eraseElsewhere(ctx, *begun.Who); err != nil {
		return err
	}
	return wipe(func(s *bot.Step) {
		done := "forget.done"
		erasures.Put(s, "", erasure{Language: begun.Language})
		if f.Org.Solo && !slices.Contains(s.Tables(), string(synced)) { // no roster would bring them back
			done = "forget.done_solo"
			s.Erase()
		}
		audit(s, AuditEntry{Who: begun.By, Action: "erased", Subject: string(id)})
		if begun.By == string(id) {
			s.Send(bot.Message{Card: chat.Text(words.In(begun.Language).T(done))})
		}
	})
}

// restartTeamLookups keeps a job that has already read the person's reports from showing them.
func (f *Flows) restartTeamLookups(s *bot.Step) {
	for job := range s.Jobs(store.Running) {
		if slices.Contains([]string{string(teamReportTask), string(historyTask), string(exportTask)}, job.Kind) {
			s.Cancel(job.ID)
			s.Enqueue(job.Job)
		}
	}
}

func forgotten(r store.Reader, id work.PersonID) bool { return erasures.Has(r, store.Key(id), "") }

// forgetEvent takes the events of an erased person, keeping nothing of them, and
// lets someone who has left every team still ask to be erased. It reports whether it took the event.
func (f *Flows) forgetEvent(s *bot.Step) bool {
	event := s.Event
	gone, erased := erasures.Get(s, s.Key(), "")
	if !erased || event.Kind == chat.MembersChanged || event.Kind == chat.PlatformError {
		return f.leaverEvent(s)
	}
	loc := words.In(gone.Language)
	switch {
	case event.Kind == chat.OpenedHome:
		s.Home(chat.Text(loc.T("forget.gone")))
	case event.Kind != chat.Message && event.Kind != chat.Click && event.Kind != chat.Submitted:
	case gone.Who != nil:
		s.Tell(loc.T("forget.under_way"))
	case event.Kind == chat.Message && isCommand(event.Text, "resume 恢复 恢復"):
		for _, table := range store.Declared() {
			if table.Erase == store.Marker {
				s.Delete(table.Name, "")
			}
		}
		for _, team := range f.Org.Teams {
			syncTask.Now(s, teamKey(team.Name), "", bot.None{})
		}
		s.Tell(loc.T("forget.resumed"))
	default:
		s.Tell(loc.T("forget.gone"))
	}
	return true
}

func (f *Flows) leaverEvent(s *bot.Step) bool {
	switch event := s.Event; {
	case event.Kind == chat.Message && isCommand(event.Text, forgetNames):
		f.turn(s).askToForget()
	case event.Kind == chat.Click && strings.HasPrefix(event.Action.Name, "forget.") && f.actions[event.Action.Name] != nil:
		f.actions[event.Action.Name](f.turn(s), event.Action)
	default:
		return false
	}
	return true
}

// isCommand reports whether text is `/report NAME` for one of the names, or the name alone.
func isCommand(text, names string) bool {
	text, _ = cutSlash(strings.TrimSpace(text))
	text, _ = cutName(text, strings.Fields(reportNames))
	return isOneOf(text, names)
}
