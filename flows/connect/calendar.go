package connect

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/mask"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
)

// tryAddressTask reads a calendar before its address replaces the one that works.
var tryAddressTask = bot.NewTask[bot.None]("connect.address", bot.SendsMessage)

const untriedAddress = vault.CalendarURL + ".untried"

func registerCalendarAddress(e *engine.Engine) {
	e.OnAction("connect.address", func(t *engine.Tx, _ chat.Action) {
		form := t.Form("connect.address_title", chat.Action{Name: "connect.address_save"},
			chat.Field{Name: chat.SecretField, Label: t.T("connect.address_label"), Hint: "https://…/basic.ics"})
		form.Intro = t.T("connect.address_intro")
		t.Step.Open(form)
	})
	e.OnAction("connect.address_save", saveAddress)
	engine.OnJob(e, tryAddressTask, bot.Interactive, tryAddress)
}

func addressButton(v *engine.View) chat.Button {
	label := "connect.address_add"
	if vault.Has(v, v.Key, vault.CalendarURL) {
		label = "connect.address_change"
	}
	return v.Button(label, "", chat.Action{Name: "connect.address"})
}

func saveAddress(t *engine.Tx, _ chat.Action) {
	address := strings.TrimFunc(width.Fold.String(t.Step.Event.Values[chat.SecretField]), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\uFEFF\u200B<>\"“”", r)
	})
	switch link, err := url.Parse(address); {
	case t.Connections.Calendars == nil:
		t.Tell("access.old_button")
	case err != nil || link.Host == "" || !slices.Contains([]string{"https", "http", "webcal", "webcals"}, link.Scheme):
		t.Step.Refuse(chat.SecretField, t.T("connect.address_invalid"))
	default:
		t.Connections.Vault.Put(t.Step, untriedAddress, address)
		tryAddressTask.Now(t.Step, t.Key, "", bot.None{})
		t.Step.Toast(t.T("connect.address_trying"))
	}
}

func tryAddress(ctx context.Context, j engine.Job, _ bot.None) error {
	_, address, err := credentialOf(ctx, j, untriedAddress)
	if address == "" {
		return err
	}
	hours, err := statedHours(ctx, j, address)
	return j.Finish(ctx, func(t *engine.Tx) {
		if !stillHolds(t, untriedAddress, address) {
			return
		}
		vault.Delete(t.Step, untriedAddress)
		if err != nil {
			t.Send(chat.Text(t.T("connect.address_failed", words.Arg("Reason", err.Error())), addressButton(t.View)))
			return
		}
		t.Connections.Vault.Put(t.Step, vault.CalendarURL, address)
		consentTo(t, work.CalendarConsent)
		t.Tell("connect.address_saved")
		adoptHours(t, hours)
		t.Step.Refresh(connectMessage(t.View))
	})
}

func statedHours(ctx context.Context, j engine.Job, address string) (*workday.Hours, error) {
	var me work.Member
	if err := j.Read(ctx, func(v *engine.View) { me = v.Me }); err != nil {
		return nil, err
	}
	return j.Connections.Calendars.Hours(ctx, address, j.Bot.Now().In(me.Settings.Zone))
}

// adoptHours sets the person's hours to their calendar's, or clears them if stated is nil. Hours that they set themselves stay.
func adoptHours(t *engine.Tx, stated *workday.Hours) {
	same := func(a, b *workday.Hours) bool { return a == b || a != nil && b != nil && *a == *b }
	c, own := connectionOf(t.View), t.Me.Own.Hours
	if same(own, stated) || own != nil && !same(own, c.Hours) {
		return
	}
	c.Hours = stated
	connections.Put(t.Step, "", c)
	t.ChangePerson(func(p *work.Person) { p.Own.Hours = stated })
	if stated != nil {
		engine.Notify(t.Step, engine.Notice{Name: "connect/hours", Sentence: "connect.hours", Args: words.Args{words.Arg("Hours", stated.String())}}, t.Me.ID)
	}
}

// RefuseAddress tells the person that a calendar address they pasted was dropped, and where to enter it.
func RefuseAddress(t *engine.Tx) {
	t.Send(chat.Text(t.T("connect.address_pasted"), t.Button("connect.show", "", chat.Action{Name: "connect.show"})))
}

// RefuseAddressesInForm takes calendars' addresses out of every field but the one made for them.
func RefuseAddressesInForm(t *engine.Tx) {
	values := maps.Clone(t.Step.Event.Values)
	for name, value := range values {
		if name != chat.SecretField {
			values[name] = mask.CalendarAddresses(value)
		}
	}
	if !maps.Equal(values, t.Step.Event.Values) {
		t.Step.Event.Values = values
		RefuseAddress(t)
	}
}
