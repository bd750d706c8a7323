// Package settings lets a person set their language, hours, schedules and preferences.
package settings

import (
	"cmp"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/words"
)

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	registerSchedule(e)
	registerPreferences(e)
	e.OnCommand("settings 设置 設置 設定", func(t *engine.Tx, _ string) { showSettings(t) })
	e.OnAction("settings.show", func(t *engine.Tx, _ chat.Action) { showSettings(t) })
	e.OnAction("settings.edit", func(t *engine.Tx, _ chat.Action) {
		form := t.Form("settings.title", chat.Action{Name: "settings.save"})
		for _, s := range settingFields(t.View) {
			form.Fields = append(form.Fields, s.Field)
		}
		form.Intro = t.T("settings.intro")
		t.Step.Open(form)
	})
	e.OnAction("settings.save", saveSettings)
}

// A setting is a form field, and how to read its answer. An empty answer returns to the default.
type setting struct {
	chat.Field
	read func(text string, own *work.Settings) error
}

func settingFields(v *engine.View) []setting {
	settings := v.Me.Settings
	field := func(name, value string, options ...chat.Option) chat.Field {
		f := chat.Field{Name: name, Label: v.T("settings." + name), Value: value, Options: options}
		if options == nil {
			f.Hint = v.T("settings." + name + "_hint")
		}
		return f
	}
	explained := func(err error) error { return refusal(phrase.Explain(err, v.Localizer)) }
	reminder := "off"
	if settings.Reminder {
		reminder = "on"
	}
	return []setting{
		{field("language", string(settings.Language), chat.Option{Value: "en", Label: "English"}, chat.Option{Value: "zh", Label: "中文"}),
			func(text string, own *work.Settings) error {
				if text == string(work.English) || text == string(work.Chinese) {
					own.Language = work.Language(text)
				}
				return nil
			}},
		{field("zone", settings.Zone.String()), func(text string, own *work.Settings) error {
			own.Zone = ""
			if text == "" {
				return nil
			}
			zone, err := workday.LoadZone(strings.ReplaceAll(textutil.Fold(text), " ", "_"))
			if err != nil {
				return refusal(v.T("settings.bad_zone", words.Arg("Typed", textutil.Clip(text, 60))))
			}
			own.Zone = zone.String()
			return nil
		}},
		{field("hours", settings.Hours.String()), func(text string, own *work.Settings) error {
			own.Hours = nil
			if text == "" {
				return nil
			}
			hours, err := phrase.Hours(text)
			own.Hours = &hours
			if err != nil {
				return explained(err)
			}
			return nil
		}},
		{field("week", v.Week(settings.Calendar.Week)), func(text string, own *work.Settings) error {
			own.Week = nil
			if text == "" {
				return nil
			}
			week, err := phrase.Week(text, v.Today())
			own.Week = &week
			if err != nil {
				return explained(err)
			}
			return nil
		}},
		{field("holidays", cmp.Or(settings.Calendar.Country, v.T("settings.none"))), func(text string, own *work.Settings) error {
			own.Holidays = strings.ToUpper(textutil.Fold(text))
			if command.IsOneOf(text, "none 无 無") {
				own.Holidays = work.NoHolidays
			} else if workday.CheckCountry(own.Holidays) != nil {
				return refusal(v.T("settings.bad_country", words.Arg("Typed", textutil.Clip(text, 60))))
			}
			return nil
		}},
		{field("reminder", reminder, chat.Option{Value: "on", Label: v.T("settings.on")}, chat.Option{Value: "off", Label: v.T("schedule.off")}),
			func(text string, own *work.Settings) error {
				own.Reminder = new(text != "off")
				return nil
			}},
	}
}

// A refusal is an error already worded for the person.
type refusal string

// Error implements error.
func (r refusal) Error() string { return string(r) }

// saveSettings keeps only what was changed, so that the rest goes on following the team.
func saveSettings(t *engine.Tx, _ chat.Action) {
	own := t.Me.Own
	for _, s := range settingFields(t.View) {
		if text := strings.TrimSpace(t.Step.Event.Values[s.Name]); text != s.Value {
			if err := s.read(text, &own); err != nil {
				t.Step.Refuse(s.Name, err.Error())
				return
			}
		}
	}
	t.ChangePerson(func(p *work.Person) { p.Own = own })
	t.Step.Toast(t.T("form.saved"))
	showSettings(t)
}

func showSettings(t *engine.Tx) {
	t.Step.Repost(bot.Message{Name: "settings", Card: settingsCard(t.View)})
}

func settingsCard(v *engine.View) chat.Card {
	var items []chat.Item
	for _, s := range settingFields(v) {
		item := chat.Item{Lead: s.Label, Text: s.Value}
		for _, option := range s.Options {
			if option.Value == s.Value {
				item.Text = option.Label
			}
		}
		items = append(items, item)
	}
	items = append(items, chat.Item{Lead: v.T("settings.addresses"), Text: cmp.Or(v.List(v.Me.Identity.Emails), v.T("settings.none"))})
	for _, days := range v.Me.Away {
		if days.Last >= v.Today() {
			items = append(items, chat.Item{Lead: v.T("settings.away"), Text: v.Days(days)})
		}
	}
	card := chat.Card{Title: v.T("settings.title"), Sections: append([]chat.Section{{Items: items}}, preferenceSections(v)...)}
	card.Buttons = []chat.Button{v.Button("button.edit", chat.Active, chat.Action{Name: "settings.edit"})}
	if len(v.Org.Teams) > 0 {
		card.Sections, card.Notes = append(card.Sections, ScheduleSection(v)), []string{v.T("schedule.usage")}
		card.Buttons = append(card.Buttons, v.Button("button.add_address", "", chat.Action{Name: "identity.add"}))
	}
	return card
}
