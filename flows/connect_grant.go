package flows

import (
	"context"
	"errors"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/flows/words"
)

// A device flow is a job that fetches the page, then a timer that asks whether the person has agreed.
var (
	inviteTask = bot.NewTask[work.Consent]("connect.invite", bot.SendsMessage)
	redeemTask = bot.NewTask[invited]("connect.redeem", bot.SendsMessage)
)

type invited struct {
	Consent  work.Consent  `json:"consent"`
	Until    time.Time     `json:"until"`
	Interval time.Duration `json:"interval"`
}

// slowDown is how much longer RFC 8628 has a client wait, each time that it is told to.
const slowDown = 5 * time.Second

func (f *Flows) registerGrants() {
	f.onAction("connect.grant", func(t *turn, a chat.Action) {
		if t.deviceFlow() == nil {
			t.tell("access.old_button")
			return
		}
		inviteTask.Now(t.step, t.key, a.Target, work.Consent(a.Target))
	})
	onErrand(f, inviteTask, bot.Interactive, errand.invite)
	onErrand(f, redeemTask, bot.Interactive, errand.redeem)
}

func (r *reading) deviceFlow() vault.DeviceFlow { return r.Connections.DeviceFlows[r.me.ID.Platform()] }

func (r *reading) grantButton(consent work.Consent) chat.Button {
	return r.button("connect."+string(consent)+"_on", "", chat.Action{Name: "connect.grant", Target: string(consent)})
}

func invitationName(consent work.Consent) string { return "connect/" + string(consent) }

// credential finds the errand's issuer and one of the person's secrets. Either may be gone by now.
func (e errand) credential(ctx context.Context, name vault.Name) (vault.DeviceFlow, string, error) {
	who := work.PersonID(e.job.Key)
	if e.Connections.Vault == nil {
		return nil, "", nil
	}
	secret, err := e.Connections.Vault.Get(ctx, who, name)
	return e.Connections.DeviceFlows[who.Platform()], secret, err
}

// stillHolds reports whether a secret is the one that a job started with.
func (t *turn) stillHolds(name vault.Name, secret string) bool {
	held, err := t.Connections.Vault.Read(t, t.key, name)
	return err == nil && held == secret
}

func (e errand) invite(ctx context.Context, consent work.Consent) error {
	flow := e.Connections.DeviceFlows[work.PersonID(e.job.Key).Platform()]
	if flow == nil {
		return nil
	}
	invitation, err := flow.Start(ctx, consent)
	if errors.Is(err, vault.ErrNotOffered) {
		return e.finish(ctx, func(t *turn) { t.tell("connect.not_offered") })
	} else if err != nil {
		return err
	}
	return e.finish(ctx, func(t *turn) {
		t.Connections.Vault.Put(t.step, vault.DeviceCode(consent), invitation.Code)
		text := t.T("connect.invitation", words.Arg("Source", t.T("connect."+string(consent))), words.Arg("Duration", t.Minutes(int(invitation.Lasts.Minutes()))))
		card := chat.Text(text, chat.Button{Label: t.T("connect.open"), Tone: chat.Active, URL: invitation.URL})
		t.step.Repost(bot.Message{Name: invitationName(consent), Card: card})
		t.awaitGrant(invited{consent, t.now.Add(invitation.Lasts), invitation.Interval})
	})
}

func (t *turn) awaitGrant(i invited) {
	redeemTask.At(t.step, t.key, string(i.Consent), t.now.Add(i.Interval), i)
}

func (e errand) redeem(ctx context.Context, i invited) error {
	flow, code, err := e.credential(ctx, vault.DeviceCode(i.Consent))
	if flow == nil || code == "" {
		return err
	}
	ctx = context.WithoutCancel(ctx) // a code works once, so its answer must be saved
	grant, err := flow.Poll(ctx, work.PersonID(e.job.Key), code)
	return e.finish(ctx, func(t *turn) {
		switch next := i; {
		case !t.stillHolds(vault.DeviceCode(i.Consent), code):
		case err == nil:
			t.keepGrant(i.Consent, grant)
		case errors.Is(err, vault.ErrOtherAccount):
			t.endInvitation(i.Consent, "connect.other_account", t.grantButton(i.Consent))
		case errors.Is(err, vault.ErrDenied):
			t.endInvitation(i.Consent, "connect.denied")
		case errors.Is(err, vault.ErrExpired) || t.now.After(i.Until):
			t.endInvitation(i.Consent, "connect.expired", t.grantButton(i.Consent))
		case errors.Is(err, vault.ErrSlowDown):
			next.Interval += slowDown
			fallthrough
		default:
			t.awaitGrant(next)
		}
	})
}

func (t *turn) keepGrant(consent work.Consent, grant string) {
	t.Connections.Vault.Put(t.step, vault.Grant(consent), grant)
	t.clearLapse(consent)
	t.consentTo(consent)
	t.endInvitation(consent, "connect.granted")
	t.step.Refresh(t.connectMessage())
}

func (t *turn) endInvitation(consent work.Consent, sentence string, buttons ...chat.Button) {
	vault.Delete(t.step, vault.DeviceCode(consent))
	card := chat.Text(t.T(sentence, words.Arg("Source", t.T("connect."+string(consent)))), buttons...)
	t.step.Send(bot.Message{Name: invitationName(consent), Card: card})
}

// lapse asks the person, once, to connect again.
func (t *turn) lapse(consent work.Consent) {
	c := t.connection()
	if slices.Contains(c.Lapsed, consent) {
		return
	}
	c.Lapsed = append(c.Lapsed, consent)
	connections.Put(t.step, "", c)
	notify(t.step, notice{Name: invitationName(consent), Sentence: "connect.again", Args: words.Args{words.Arg("Source", t.T("connect."+string(consent)))}}, t.me.ID)
}

func (t *turn) clearLapse(consent work.Consent) {
	if c := t.connection(); slices.Contains(c.Lapsed, consent) {
		c.Lapsed = slices.DeleteFunc(c.Lapsed, func(lapsed work.Consent) bool { return lapsed == consent })
		connections.Put(t.step, "", c)
		noticeTask.Cancel(t.step, t.key, invitationName(consent))
	}
}
