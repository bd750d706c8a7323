package team

import (
	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/settings"
	"daybook/flows/words"
)

var welcomeTask = bot.NewTask[bot.None]("welcome", bot.SendsMessage)

func sendWelcome(t *engine.Tx, _ bot.None) {
	switch {
	case t.Me.Welcomed || !t.Me.Prompted():
	case !t.AtWork(t.Now):
		welcomeTask.At(t.Step, t.Key, "", t.NextAtWork(t.Now), bot.None{})
	default:
		t.ChangePerson(func(p *work.Person) { p.Welcomed = true })
		t.Send(chat.Card{
			Title: t.T("welcome.title"),
			Sections: []chat.Section{
				{Text: t.T("welcome.intro", words.Arg("Teams", t.TeamNames(t.Me.Audience())))},
				settings.ScheduleSection(t.View),
				sourcesSection(t.View),
			},
			Notes: []string{t.T("welcome.change")},
			Buttons: []chat.Button{
				t.Button("button.draft_today", chat.Active, chat.Action{Name: "draft.today"}),
				t.Button("button.settings", "", chat.Action{Name: "settings.show"}),
				t.Button("button.pause", "", chat.Action{Name: "away.pause"}),
			},
		})
	}
}

func sourcesSection(v *engine.View) chat.Section {
	var names []string
	for _, listing := range v.Sources.For(v.Me) {
		names = append(names, listing.Source.Name())
	}
	text := v.T("welcome.reads_notes")
	if len(names) > 0 {
		text = v.T("welcome.reads", words.Arg("Sources", textutil.Clip(v.List(names), 600)))
	}
	return chat.Section{Heading: v.T("welcome.read_heading"), Text: text + "\n" + v.T("welcome.consent")}
}
