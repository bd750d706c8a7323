package flows

import (
	"strings"

	"daybook/bot/chat"
	"daybook/flows/engine"
)

func registerHelp(e *engine.Engine) {
	e.OnCommand("help ? 帮助 幫助", func(t *engine.Tx, _ string) { t.Send(helpCard(t.View)) })
}

// helpCard lists the commands that are of use to this person. Each help message is "command | effect".
func helpCard(v *engine.View) chat.Card {
	topics := []string{"report", "report_day", "note", "checkin", "checkout", "cancel", "history"}
	if len(v.Org.Teams) > 0 {
		topics = append(topics, "team", "schedule", "away", "pause")
	}
	topics = append(topics, "settings", "connect", "export", "forget")
	var items []chat.Item
	for _, topic := range topics {
		typed, effect, _ := strings.Cut(v.T("help."+topic), " | ")
		items = append(items, chat.Item{Lead: typed, Text: effect})
	}
	return chat.Card{Title: v.T("help.title"), Sections: []chat.Section{{Text: v.T("help.intro"), Items: items}}}
}
