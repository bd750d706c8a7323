package flows

import (
	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/words"
)

var welcomeTask = bot.NewTask[bot.None]("welcome", bot.SendsMessage)

func (t *turn) welcome(bot.None) {
	switch {
	case t.me.Welcomed || !t.me.Prompted():
	case !t.atWork(t.now):
		welcomeTask.At(t.step, t.key, "", t.nextAtWork(t.now), bot.None{})
	default:
		t.change(func(p *work.Person) { p.Welcomed = true })
		t.send(chat.Card{
			Title: t.T("welcome.title"),
			Sections: []chat.Section{
				{Text: t.T("welcome.intro", words.Arg("Teams", t.teamNames(t.me.Audience())))},
				t.scheduleSection(),
				t.sourcesSection(),
			},
			Notes: []string{t.T("welcome.change")},
			Buttons: []chat.Button{
				t.button("button.draft_today", chat.Active, chat.Action{Name: "draft.today"}),
				t.button("button.settings", "", chat.Action{Name: "settings.show"}),
				t.button("button.pause", "", chat.Action{Name: "away.pause"}),
			},
		})
	}
}

func (r *reading) sourcesSection() chat.Section {
	var names []string
	for _, listing := range r.Sources.For(r.me) {
		names = append(names, listing.Source.Name())
	}
	text := r.T("welcome.reads_notes")
	if len(names) > 0 {
		text = r.T("welcome.reads", words.Arg("Sources", textutil.Clip(r.List(names), 600)))
	}
	return chat.Section{Heading: r.T("welcome.read_heading"), Text: text + "\n" + r.T("welcome.consent")}
}
