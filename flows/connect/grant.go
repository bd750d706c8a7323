package connect

import (
	"context"
	"errors"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/words"
)

// A device flow is a job that fetches the page, then a timer that asks whether the person has agreed.
var (
	startGrantTask = bot.NewTask[work.Consent]("connect.invite", bot.SendsMessage)
	pollGrantTask  = bot.NewTask[pendingGrant]("connect.redeem", bot.SendsMessage)
)

type pendingGrant struct {
	Consent  work.Consent  `json:"consent"`
	Until    time.Time     `json:"until"`
	Interval time.Duration `json:"interval"`
}

// slowDown is how much longer RFC 8628 has a client wait, each time that it is told to.
const slowDown = 5 * time.Second

func registerGrants(e *engine.Engine) {
	e.OnAction("connect.grant", func(t *engine.Tx, a chat.Action) {
		if deviceFlow(t.View) == nil {
			t.Tell("access.old_button")
			return
		}
		startGrantTask.Now(t.Step, t.Key, a.Target, work.Consent(a.Target))
	})
	engine.OnJob(e, startGrantTask, bot.Interactive, startGrant)
	engine.OnJob(e, pollGrantTask, bot.Interactive, pollGrant)
}

func deviceFlow(v *engine.View) vault.DeviceFlow {
	return v.Connections.DeviceFlows[v.Me.ID.Platform()]
}

func grantButton(v *engine.View, consent work.Consent) chat.Button {
	return v.Button("connect."+string(consent)+"_on", "", chat.Action{Name: "connect.grant", Target: string(consent)})
}

func invitationName(consent work.Consent) string { return "connect/" + string(consent) }

// credentialOf returns the device flow of the person's platform, and one of their secrets. Either may be missing.
func credentialOf(ctx context.Context, j engine.Job, name vault.Name) (vault.DeviceFlow, string, error) {
	who := work.PersonID(j.Key)
	if j.Connections.Vault == nil {
		return nil, "", nil
	}
	secret, err := j.Connections.Vault.Get(ctx, who, name)
	return j.Connections.DeviceFlows[who.Platform()], secret, err
}

// stillHolds reports whether a secret is the one that a job started with.
func stillHolds(t *engine.Tx, name vault.Name, secret string) bool {
	held, err := t.Connections.Vault.Read(t, t.Key, name)
	return err == nil && held == secret
}

func startGrant(ctx context.Context, j engine.Job, consent work.Consent) error {
	flow := j.Connections.DeviceFlows[work.PersonID(j.Key).Platform()]
	if flow == nil {
		return nil
	}
	invitation, err := flow.Start(ctx, consent)
	if errors.Is(err, vault.ErrNotOffered) {
		return j.Finish(ctx, func(t *engine.Tx) { t.Tell("connect.not_offered") })
	} else if err != nil {
		return err
	}
	return j.Finish(ctx, func(t *engine.Tx) {
		t.Connections.Vault.Put(t.Step, vault.DeviceCode(consent), invitation.Code)
		text := t.T("connect.invitation", words.Arg("Source", t.T("connect."+string(consent))), words.Arg("Duration", t.Minutes(int(invitation.Lasts.Minutes()))))
		card := chat.Text(text, chat.Button{Label: t.T("connect.open"), Tone: chat.Active, URL: invitation.URL})
		t.Step.Repost(bot.Message{Name: invitationName(consent), Card: card})
		awaitGrant(t, pendingGrant{consent, t.Now.Add(invitation.Lasts), invitation.Interval})
	})
}

func awaitGrant(t *engine.Tx, p pendingGrant) {
	pollGrantTask.At(t.Step, t.Key, string(p.Consent), t.Now.Add(p.Interval), p)
}

func pollGrant(ctx context.Context, j engine.Job, p pendingGrant) error {
	flow, code, err := credentialOf(ctx, j, vault.DeviceCode(p.Consent))
	if flow == nil || code == "" {
		return err
	}
	ctx = context.WithoutCancel(ctx) // a code works once, so its answer must be saved
	grant, err := flow.Poll(ctx, work.PersonID(j.Key), code)
	return j.Finish(ctx, func(t *engine.Tx) {
		switch next := p; {
		case !stillHolds(t, vault.DeviceCode(p.Consent), code):
		case err == nil:
			keepGrant(t, p.Consent, grant)
		case errors.Is(err, vault.ErrOtherAccount):
			endInvitation(t, p.Consent, "connect.other_account", grantButton(t.View, p.Consent))
		case errors.Is(err, vault.ErrDenied):
			endInvitation(t, p.Consent, "connect.denied")
		case errors.Is(err, vault.ErrExpired) || t.Now.After(p.Until):
			endInvitation(t, p.Consent, "connect.expired", grantButton(t.View, p.Consent))
		case errors.Is(err, vault.ErrSlowDown):
			next.Interval += slowDown
			fallthrough
		default:
			awaitGrant(t, next)
		}
	})
}

func keepGrant(t *engine.Tx, consent work.Consent, grant string) {
	t.Connections.Vault.Put(t.Step, vault.Grant(consent), grant)
	clearLapse(t, consent)
	consentTo(t, consent)
	endInvitation(t, consent, "connect.granted")
	t.Step.Refresh(connectMessage(t.View))
}

func endInvitation(t *engine.Tx, consent work.Consent, sentence string, buttons ...chat.Button) {
	vault.Delete(t.Step, vault.DeviceCode(consent))
	card := chat.Text(t.T(sentence, words.Arg("Source", t.T("connect."+string(consent)))), buttons...)
	t.Step.Send(bot.Message{Name: invitationName(consent), Card: card})
}

// markLapsed asks the person, once, to connect again.
func markLapsed(t *engine.Tx, consent work.Consent) {
	c := connectionOf(t.View)
	if slices.Contains(c.Lapsed, consent) {
		return
	}
	c.Lapsed = append(c.Lapsed, consent)
	connections.Put(t.Step, "", c)
	engine.Notify(t.Step, engine.Notice{Name: invitationName(consent), Sentence: "connect.again", Args: words.Args{words.Arg("Source", t.T("connect."+string(consent)))}}, t.Me.ID)
}

func clearLapse(t *engine.Tx, consent work.Consent) {
	if c := connectionOf(t.View); slices.Contains(c.Lapsed, consent) {
		c.Lapsed = slices.DeleteFunc(c.Lapsed, func(lapsed work.Consent) bool { return lapsed == consent })
		connections.Put(t.Step, "", c)
		t.CancelNotice(invitationName(consent))
	}
}
