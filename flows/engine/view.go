package engine

import (
	"time"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/words"
	"daybook/store"
)

// View is the store as one person sees it, in their language.
type View struct {
	*Engine
	store.Reader
	words.Localizer
	Me  work.Member
	Key store.Key
	Now time.Time

	fixed daySpan // the last stored span that was read
}

// ViewOf returns a person's view of the store at a time.
func (e *Engine) ViewOf(r store.Reader, id work.PersonID, now time.Time) *View {
	me := e.Member(r, id)
	return &View{Engine: e, Reader: r, Localizer: words.In(me.Settings.Language), Me: me, Key: store.Key(id), Now: now}
}

// Button makes a button whose label is the message with that id.
func (v *View) Button(id string, tone chat.Tone, action chat.Action) chat.Button {
	return chat.Button{Label: v.T(id), Tone: tone, Action: action}
}

// Form makes a form with the usual buttons. title is a message id.
func (v *View) Form(title string, action chat.Action, fields ...chat.Field) chat.Form {
	return chat.Form{Title: v.T(title), Action: action, Fields: fields, Submit: v.T("form.save"), Back: v.T("form.back")}
}
