package flows

import (
	"slices"
	"strings"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
	"daybook/flows/words"
)

const awayNames = "away leave 请假 請假 休假"

func (f *Flows) registerAway() {
	f.onCommand(awayNames, (*turn).awayCommand)
	f.onCommand("pause 暂停 暫停", func(t *turn, _ string) { t.pause() })
	f.onCommand("resume 恢复 恢復 销假", func(t *turn, _ string) { t.resume() })
	f.onAction("away.pause", func(t *turn, _ chat.Action) { t.pause() })
	f.onAction("away.resume", func(t *turn, _ chat.Action) { t.resume() })
	f.onAction("away.undo", func(t *turn, a chat.Action) {
		days := workday.ParseDays(a.Target)
		t.change(func(p *work.Person) {
			p.Away = slices.DeleteFunc(p.Away, func(d workday.Days) bool { return d == days })
		})
		t.replaceTapped(chat.Text(t.T("away.undone", words.Arg("Days", t.Days(days)))))
	})
}

// asksForLeave reports whether a message with no slash is "请假" and some days.
func (r *reading) asksForLeave(text string) bool {
	rest, found := cutName(text, strings.Fields(awayNames))
	if !found {
		return false
	}
	_, err := phrase.Days(rest, r.today(), phrase.Future)
	return err == nil
}

func (t *turn) awayCommand(text string) {
	if text == "" {
		t.tell("away.usage")
		return
	}
	days, ok := t.readDays(text, phrase.Future)
	if ok {
		t.takeLeave(days)
	}
}

func (t *turn) takeLeave(days workday.Days) {
	if days.Last < t.today() {
		t.tell("away.past", words.Arg("Days", t.Days(days)))
		return
	}
	t.goAway(days)
	back := t.me.NextWorkday(days.Last.Add(1), 1)
	undo := t.button("button.undo", "", chat.Action{Name: "away.undo", Target: days.String()})
	t.send(chat.Text(t.T("away.saved", words.Arg("Days", t.Days(days)), words.Arg("Back", t.Date(back))), undo))
}

func (t *turn) goAway(days workday.Days) {
	forgotten := t.today().Add(-maxDays)
	t.change(func(p *work.Person) {
		p.Away = append(slices.DeleteFunc(p.Away, func(d workday.Days) bool { return d.Last < forgotten || d == days }), days)
	})
}

// onLeave reports whether a calendar or an approval has the person out for the whole of a day's hours.
func (r *reading) onLeave(day workday.Date, evidence []work.Evidence) bool {
	shift := r.me.Settings.Hours.Shift(day, r.me.Settings.Zone)
	return slices.ContainsFunc(evidence, func(e work.Evidence) bool {
		if e.AllDay {
			return e.Kind == work.Leave && workday.DateOf(e.At) <= day && day < workday.DateOf(e.End.In(e.At.Location()))
		}
		return e.Kind == work.Leave && !e.At.After(shift.From) && !e.End.Before(shift.To)
	})
}

func (t *turn) pause() {
	t.change(func(p *work.Person) { p.Paused = true })
	t.tell("away.paused")
}

// resume ends a pause, and any leave that includes today.
func (t *turn) resume() {
	today := t.today()
	t.change(func(p *work.Person) {
		p.Paused = false
		for i, days := range p.Away {
			if days.Contains(today) {
				p.Away[i].Last = today.Add(-1)
			}
		}
		p.Away = slices.DeleteFunc(p.Away, func(d workday.Days) bool { return d.Last < d.First })
	})
	t.tell("away.resumed")
}
