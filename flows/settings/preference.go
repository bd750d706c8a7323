package settings

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/words"
)

// maxPreferences bounds what every draft's prompt must carry.
const maxPreferences = 20

func registerPreferences(e *engine.Engine) {
	e.OnAction("preference.delete", func(t *engine.Tx, a chat.Action) {
		t.ChangePerson(func(p *work.Person) {
			p.Preferences = slices.DeleteFunc(p.Preferences, func(text string) bool { return preferenceID(text) == a.Target })
		})
		settings := bot.Message{Name: "settings", Card: settingsCard(t.View)}
		if a.Card != settings.Name {
			t.ReplaceTapped(chat.Text(t.T("preference.deleted")))
		}
		t.Step.Refresh(settings)
	})
}

// SavePreference stores a standing preference about drafts, and returns a card that confirms it or says that the list is full.
func SavePreference(t *engine.Tx, text string) chat.Card {
	known := slices.ContainsFunc(t.Me.Preferences, func(old string) bool { return preferenceID(old) == preferenceID(text) })
	if !known && len(t.Me.Preferences) >= maxPreferences {
		return chat.Text(t.T("preference.full", words.Arg("Limit", maxPreferences)))
	}
	if !known {
		t.ChangePerson(func(p *work.Person) { p.Preferences = append(p.Preferences, text) })
	}
	return chat.Text(t.T("preference.saved", words.Arg("Preference", text)), deletePreferenceButton(t.View, text))
}

func preferenceSections(v *engine.View) []chat.Section {
	if len(v.Me.Preferences) == 0 {
		return nil
	}
	section := chat.Section{Heading: v.T("preference.heading")}
	for _, text := range v.Me.Preferences {
		section.Items = append(section.Items, chat.Item{Text: text, Button: new(deletePreferenceButton(v, text))})
	}
	return []chat.Section{section}
}

func deletePreferenceButton(v *engine.View, text string) chat.Button {
	return v.Button("preference.delete", chat.Warning, chat.Action{Name: "preference.delete", Target: preferenceID(text)})
}

// preferenceID stays the same as others are deleted, so an old button never takes the wrong one.
func preferenceID(text string) string {
	sum := sha256.Sum256([]byte(textutil.Fold(text)))
	return hex.EncodeToString(sum[:6])
}
