package routine

import (
	"slices"
	"strings"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/words"
)

const awayNames = "away leave 请假 請假 休假"

func registerAway(e *engine.Engine) {
	e.OnCommand(awayNames, awayCommand)
	e.OnCommand("pause 暂停 暫停", func(t *engine.Tx, _ string) { pause(t) })
	e.OnCommand("resume 恢复 恢復 销假", func(t *engine.Tx, _ string) { resume(t) })
	e.OnAction("away.pause", func(t *engine.Tx, _ chat.Action) { pause(t) })
	e.OnAction("away.resume", func(t *engine.Tx, _ chat.Action) { resume(t) })
	e.OnAction("away.undo", func(t *engine.Tx, a chat.Action) {
		days := workday.ParseDays(a.Target)
		t.ChangePerson(func(p *work.Person) {
			p.Away = slices.DeleteFunc(p.Away, func(d workday.Days) bool { return d == days })
		})
		t.ReplaceTapped(chat.Text(t.T("away.undone", words.Arg("Days", t.Days(days)))))
	})
}

// AsksForLeave reports whether text is a leave command followed by days, such as "请假 明天". Such text needs no slash.
func AsksForLeave(v *engine.View, text string) bool {
	rest, found := command.CutName(text, strings.Fields(awayNames))
	if !found {
		return false
	}
	_, err := phrase.Days(rest, v.Today(), phrase.Future)
	return err == nil
}

func awayCommand(t *engine.Tx, text string) {
	if text == "" {
		t.Tell("away.usage")
		return
	}
	days, ok := t.ReadDays(text, phrase.Future)
	if ok {
		TakeLeave(t, days)
	}
}

// TakeLeave records the person's leave, and confirms it with an Undo button.
func TakeLeave(t *engine.Tx, days workday.Days) {
	if days.Last < t.Today() {
		t.Tell("away.past", words.Arg("Days", t.Days(days)))
		return
	}
	t.GoAway(days)
	back := t.Me.NextWorkday(days.Last.Add(1), 1)
	undo := t.Button("button.undo", "", chat.Action{Name: "away.undo", Target: days.String()})
	t.Send(chat.Text(t.T("away.saved", words.Arg("Days", t.Days(days)), words.Arg("Back", t.Date(back))), undo))
}

func pause(t *engine.Tx) {
	t.ChangePerson(func(p *work.Person) { p.Paused = true })
	t.Tell("away.paused")
}

// resume ends a pause, and any leave that includes today.
func resume(t *engine.Tx) {
	today := t.Today()
	t.ChangePerson(func(p *work.Person) {
		p.Paused = false
		for i, days := range p.Away {
			if days.Contains(today) {
				p.Away[i].Last = today.Add(-1)
			}
		}
		p.Away = slices.DeleteFunc(p.Away, func(d workday.Days) bool { return d.Last < d.First })
	})
	t.Tell("away.resumed")
}
