package flows

import (
	"context"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
)

// tryAddressTask reads a calendar before its address replaces the one that works.
var tryAddressTask = bot.NewTask[bot.None]("connect.address", bot.SendsMessage)

const untriedAddress = vault.CalendarURL + ".untried"

func (f *Flows) registerCalendarAddress() {
	f.onAction("connect.address", func(t *turn, _ chat.Action) {
		form := t.form("connect.address_title", chat.Action{Name: "connect.address_save"},
			chat.Field{Name: chat.SecretField, Label: t.T("connect.address_label"), Hint: "https://…/basic.ics"})
		form.Intro = t.T("connect.address_intro")
		t.step.Open(form)
	})
	f.onAction("connect.address_save", (*turn).takeAddress)
	onErrand(f, tryAddressTask, bot.Interactive, errand.tryAddress)
}

func (r *reading) addressButton() chat.Button {
	label := "connect.address_add"
	if vault.Has(r, r.key, vault.CalendarURL) {
		label = "connect.address_change"
	}
	return r.button(label, "", chat.Action{Name: "connect.address"})
}

func (t *turn) takeAddress(chat.Action) {
	address := strings.TrimFunc(width.Fold.String(t.step.Event.Values[chat.SecretField]), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\uFEFF\u200B<>\"“”", r)
	})
	switch link, err := url.Parse(address); {
	case t.Connections.Calendars == nil:
		t.tell("access.old_button")
	case err != nil || link.Host == "" || !slices.Contains([]string{"https", "http", "webcal", "webcals"}, link.Scheme):
		t.step.Refuse(chat.SecretField, t.T("connect.address_invalid"))
	default:
		t.Connections.Vault.Put(t.step, untriedAddress, address)
		tryAddressTask.Now(t.step, t.key, "", bot.None{})
		t.step.Toast(t.T("connect.address_trying"))
	}
}

func (e errand) tryAddress(ctx context.Context, _ bot.None) error {
	_, address, err := e.credential(ctx, untriedAddress)
	if address == "" {
		return err
	}
	hours, err := e.statedHours(ctx, address)
	return e.finish(ctx, func(t *turn) {
		if !t.stillHolds(untriedAddress, address) {
			return
		}
		vault.Delete(t.step, untriedAddress)
		if err != nil {
			t.send(chat.Text(t.T("connect.address_failed", words.Arg("Reason", err.Error())), t.addressButton()))
			return
		}
		t.Connections.Vault.Put(t.step, vault.CalendarURL, address)
		t.consentTo(work.CalendarConsent)
		t.tell("connect.address_saved")
		t.adoptHours(hours)
		t.step.Refresh(t.connectMessage())
	})
}

func (e errand) statedHours(ctx context.Context, address string) (*workday.Hours, error) {
	var me work.Member
	if err := e.look(ctx, func(r *reading) { me = r.me }); err != nil {
		return nil, err
	}
	return e.Connections.Calendars.Hours(ctx, address, e.bot.Now().In(me.Settings.Zone))
}

// adoptHours follows the calendar's hours, or with nil gives them up, unless the person has set others.
func (t *turn) adoptHours(stated *workday.Hours) {
	same := func(a, b *workday.Hours) bool { return a == b || a != nil && b != nil && *a == *b }
	c, own := t.connection(), t.me.Own.Hours
	if same(own, stated) || own != nil && !same(own, c.Hours) {
		return
	}
	c.Hours = stated
	connections.Put(t.step, "", c)
	t.change(func(p *work.Person) { p.Own.Hours = stated })
	if stated != nil {
		notify(t.step, notice{Name: "connect/hours", Sentence: "connect.hours", Args: words.Args{words.Arg("Hours", stated.String())}}, t.me.ID)
	}
}

// calendarAddress matches what Google, Outlook, Apple and most others publish a calendar at.
var calendarAddress = regexp.MustCompile(`(?i)webcals?://[!-~]+|https?://[!-~]*(?:\.ics\b|/ical/|/owa/calendar/|icloud\.com(?:\.cn)?/published/)[!-~]*`)

func withoutCalendarAddresses(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return calendarAddress.ReplaceAllStringFunc(text, func(address string) string {
		if strings.Contains(address, "/blob/") { // a file in a repository
			return address
		}
		return "…"
	})
}

func (t *turn) refuseAddress() {
	t.send(chat.Text(t.T("connect.address_pasted"), t.button("connect.show", "", chat.Action{Name: "connect.show"})))
}

// refuseAddressesInForm takes calendars' addresses out of every field but the one made for them.
func (t *turn) refuseAddressesInForm() {
	values := maps.Clone(t.step.Event.Values)
	for name, value := range values {
		if name != chat.SecretField {
			values[name] = withoutCalendarAddresses(value)
		}
	}
	if !maps.Equal(values, t.step.Event.Values) {
		t.step.Event.Values = values
		t.refuseAddress()
	}
}
