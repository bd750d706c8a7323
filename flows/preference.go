package flows

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/words"
)

// maxPreferences bounds what every draft's prompt must carry.
const maxPreferences = 20

func (f *Flows) registerPreferences() {
	f.onAction("preference.delete", func(t *turn, a chat.Action) {
		t.change(func(p *work.Person) {
			p.Preferences = slices.DeleteFunc(p.Preferences, func(text string) bool { return preferenceID(text) == a.Target })
		})
		settings := bot.Message{Name: "settings", Card: t.settingsCard()}
		if a.Card != settings.Name {
			t.replaceTapped(chat.Text(t.T("preference.deleted")))
		}
		t.step.Refresh(settings)
	})
}

// prefer keeps a lasting wish about drafts, and returns the card that says so.
func (t *turn) prefer(text string) chat.Card {
	known := slices.ContainsFunc(t.me.Preferences, func(old string) bool { return preferenceID(old) == preferenceID(text) })
	if !known && len(t.me.Preferences) >= maxPreferences {
		return chat.Text(t.T("preference.full", words.Arg("Limit", maxPreferences)))
	}
	if !known {
		t.change(func(p *work.Person) { p.Preferences = append(p.Preferences, text) })
	}
	return chat.Text(t.T("preference.saved", words.Arg("Preference", text)), t.deletePreferenceButton(text))
}

func (r *reading) preferenceSections() []chat.Section {
	if len(r.me.Preferences) == 0 {
		return nil
	}
	section := chat.Section{Heading: r.T("preference.heading")}
	for _, text := range r.me.Preferences {
		section.Items = append(section.Items, chat.Item{Text: text, Button: new(r.deletePreferenceButton(text))})
	}
	return []chat.Section{section}
}

func (r *reading) deletePreferenceButton(text string) chat.Button {
	return r.button("preference.delete", chat.Warning, chat.Action{Name: "preference.delete", Target: preferenceID(text)})
}

// preferenceID stays the same as others are deleted, so an old button never takes the wrong one.
func preferenceID(text string) string {
	sum := sha256.Sum256([]byte(textutil.Fold(text)))
	return hex.EncodeToString(sum[:6])
}
