package fakeslack

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/slack-go/slack/slackutilsx"

	"daybook/e2e/screen"
)

const homeID = "home"

// SettleWith gives the workspace an in-process adapter's Settle, which acts then
// call instead of waiting for Options.FormWait. Give it again after a restart.
func (w *Workspace) SettleWith(settle func()) {
	defer w.lock()()
	w.link.settle = settle
}

// Say implements screen.Workspace. Text that starts with one of the manifest's
// commands is that command; anything else is a direct message.
func (w *Workspace) Say(handle, text string) (screen.Ack, error) {
	name, rest := text, ""
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		name, rest = text[:i], strings.TrimSpace(text[i:])
	}
	for _, c := range w.app.Features.Commands {
		if strings.EqualFold(name, c.Command) {
			return w.act(handle, "slash_commands", nil, func(u *user) object {
				return object{
					"command": c.Command, "text": slackutilsx.EscapeMessage(rest), "user_id": u.id, "team_id": teamID,
					"channel_id": u.dm.id, "channel_name": "directmessage", "is_enterprise_install": "false",
				}
			})
		}
	}
	return screen.Ack{}, w.direct(handle, written(text))
}

// Attach sends the bot a file, with text or without.
func (w *Workspace) Attach(handle, text string) error {
	m := written(text)
	m.Subtype, m.Files = "file_share", []file{{ID: "F0PHOTO", Name: "photo.png"}}
	return w.direct(handle, m)
}

func (w *Workspace) direct(handle string, m *message) error {
	now := w.options.Now()
	w.mu.Lock()
	u := w.user(handle)
	m.User = u.id
	w.add(u.dm, m, now, "")
	event := u.dm.event(m)
	w.mu.Unlock()
	return w.emit("message.im", event)
}

// Tap implements screen.Workspace. The message may be a Home.
func (w *Workspace) Tap(handle string, message screen.Message, label string) (screen.Ack, error) {
	i := slices.IndexFunc(message.Buttons, func(b screen.Button) bool { return b.Label == label })
	if i < 0 {
		return screen.Ack{}, fmt.Errorf("no button %q on %q", label, message.Text)
	}
	return w.act(handle, "interactive", nil, func(u *user) object {
		action := object{"type": "button", "action_id": "b", "block_id": "a", "value": message.Buttons[i].Payload}
		payload := object{"type": "block_actions", "user": object{"id": u.id}, "actions": []object{action}}
		if channel, ts := splitID(message.ID); message.ID == homeID {
			payload["container"], payload["view"] = object{"type": "view"}, object{"type": "home"}
		} else {
			payload["container"], payload["channel"] = object{"type": "message", "channel_id": channel, "message_ts": ts}, object{"id": channel}
		}
		return payload
	})
}

// Submit implements screen.Workspace.
func (w *Workspace) Submit(handle string, form screen.Form) (screen.Ack, error) {
	w.mu.Lock()
	v := w.modals[form.State]
	w.mu.Unlock()
	if v == nil {
		return screen.Ack{}, fmt.Errorf("form %q was never opened", form.Title)
	}
	sent, typed, err := v.filled(form)
	if err != nil {
		return screen.Ack{}, err
	}
	return w.act(handle, "interactive", typed, func(u *user) object {
		return object{"type": "view_submission", "user": object{"id": u.id}, "view": sent}
	})
}

// act sends something that has a trigger, and reads what the bot shows for it.
func (w *Workspace) act(handle, kind string, typed map[[2]string]string, build func(*user) object) (screen.Ack, error) {
	w.mu.Lock()
	u := w.user(handle)
	payload, t := build(u), w.newTrigger(u)
	payload["trigger_id"] = t.id
	w.mu.Unlock()
	answer, err := w.deliver(&delivery{kind: kind, payload: payload, trigger: t})
	if err != nil {
		return screen.Ack{}, err
	}
	if len(answer) > 0 {
		defer w.settle(func() bool { return true })
		return w.readAck(answer, typed)
	}
	w.settle(func() bool { return t.form != nil })
	defer w.lock()()
	return screen.Ack{Form: t.form}, nil
}

func (w *Workspace) readAck(answer []byte, typed map[[2]string]string) (ack screen.Ack, err error) {
	var body struct {
		ResponseType   string `json:"response_type"`
		ResponseAction string `json:"response_action"`
		Text           string
		Blocks, View   json.RawMessage
		Errors         map[string]string
	}
	defer w.lock()()
	switch err = json.Unmarshal(answer, &body); {
	case err != nil:
	case body.ResponseAction == "update":
		ack.Form, err = w.showModal(body.View, typed)
	case body.ResponseAction == "errors":
		for input := range typed {
			ack.Invalid += body.Errors[input[0]]
		}
		if ack.Invalid == "" {
			err = errors.New("its errors name no input")
		}
	case body.ResponseType == "in_channel":
		err = errors.New("the whole channel would see it")
	default:
		var toast screen.Message
		toast, err = w.readMessage(body.Text, body.Blocks, false)
		ack.Toast = toast.Text
	}
	if err != nil {
		w.fault("acknowledgement: %v", err)
	}
	return ack, err
}

// settle waits for what the bot does after an ack. done runs under the lock.
func (w *Workspace) settle(done func() bool) {
	w.mu.Lock()
	settle := w.link.settle
	w.mu.Unlock()
	if settle != nil {
		settle()
	} else {
		w.await(w.options.FormWait, done)
	}
}

// await polls done, under the lock, until it holds or time is up.
func (w *Workspace) await(timeout time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(timeout); ; {
		w.mu.Lock()
		ok := done()
		w.mu.Unlock()
		if ok || time.Now().After(deadline) || !w.pause() {
			return ok
		}
	}
}

// pause lets a moment pass, and reports whether the workspace is still open.
func (w *Workspace) pause() bool {
	select {
	case <-w.closed:
		return false
	case <-time.After(time.Millisecond):
		return true
	}
}

// AwaitForm waits for the form of a user's latest act, as long as its trigger lives.
func (w *Workspace) AwaitForm(handle string) (form *screen.Form, err error) {
	opened := w.await(ackDeadline, func() bool {
		if t := w.user(handle).lastAct; t != nil {
			form = t.form
		}
		return form != nil
	})
	if !opened {
		err = fmt.Errorf("no form opened for %s", handle)
	}
	return form, err
}

// OpenHome opens the app's Home tab and returns what it then shows.
func (w *Workspace) OpenHome(handle string) (screen.Message, error) {
	w.mu.Lock()
	u := w.user(handle)
	before := u.homeVersion
	w.mu.Unlock()
	err := w.emit("app_home_opened", object{"type": "app_home_opened", "user": u.id, "channel": u.dm.id, "tab": "home"})
	w.settle(func() bool { return u.homeVersion > before })
	return w.Home(handle), err
}

// Home is what a user's Home tab shows now.
func (w *Workspace) Home(handle string) screen.Message {
	defer w.lock()()
	if home := w.user(handle).home; home != nil {
		return home.shown
	}
	return screen.Message{}
}
