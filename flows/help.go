package flows

import (
	"strings"

	"daybook/bot/chat"
)

func (f *Flows) registerHelp() {
	f.onCommand("help ? 帮助 幫助", func(t *turn, _ string) { t.send(t.helpCard()) })
}

// helpCard lists the commands that are of use to this person. Each sentence is "command | effect".
func (r *reading) helpCard() chat.Card {
	topics := []string{"report", "report_day", "note", "checkin", "checkout", "cancel", "history"}
	if !r.Org.Solo {
		topics = append(topics, "team", "schedule", "away", "pause")
	}
	topics = append(topics, "settings", "connect", "export", "forget")
	var items []chat.Item
	for _, topic := range topics {
		typed, effect, _ := strings.Cut(r.T("help."+topic), " | ")
		items = append(items, chat.Item{Lead: typed, Text: effect})
	}
	return chat.Card{Title: r.T("help.title"), Sections: []chat.Section{{Text: r.T("help.intro"), Items: items}}}
}
