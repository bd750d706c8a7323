package feishu_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/e2e/fakefeishu"
	"daybook/store/retry"
)

func editor() *chat.Form {
	return &chat.Form{Title: "Edit", Submit: "Save", Back: "Back", Action: chat.Action{Name: "save", Revision: 3, Owner: mei}, Fields: []chat.Field{
		{Name: "done", Label: "Done", Multiline: true, Value: strings.Repeat("长", 5000)},
		{Name: "team", Label: "Team", Value: "web", Options: []chat.Option{{Value: "", Label: "Everyone"}, {Value: "web", Label: "Web"}}},
	}}
}

func TestATapIsAnsweredWithoutACall(t *testing.T) {
	onBothTransports(t, fakefeishu.Options{}, func(t *testing.T, r *rig) {
		id := r.send(chat.Outgoing{Person: mei, Card: draft()})
		billed := r.Billed()
		r.reply(chat.Reply{Toast: "Saved", Card: new(chat.Text("Confirmed"))})

		assert.Equal(t, "Saved", r.tap("mei", "Edit").Toast)
		assert.Equal(t, chat.Event{ID: r.last().ID, Kind: chat.Click, From: mei, Action: edit(), Message: id, CanToast: true, CanReplace: true}, r.last())
		assert.Equal(t, "Confirmed", r.newest("mei").Text)
		assert.Equal(t, billed, r.Billed())
	})
}

func TestAFormOpensInPlaceAndComesBackWhole(t *testing.T) {
	for _, bare := range []bool{false, true} {
		onBothTransports(t, fakefeishu.Options{BareSubmits: bare}, func(t *testing.T, r *rig) {
			id := r.send(chat.Outgoing{Person: mei, Card: draft()})
			r.reply(chat.Reply{Form: editor()})
			form := r.tap("mei", "Edit").Form
			require.NotNil(t, form)
			r.run()

			r.reply(chat.Reply{Invalid: &chat.FieldError{Field: "done", Text: "Too long"}})
			form.Fields[len(form.Fields)-1].Value = "Everyone"
			ack, err := r.Submit("mei", *form)
			require.NoError(t, err)
			assert.Equal(t, "Too long", ack.Invalid)
			assert.Equal(t, 2, r.newest("mei").Version, "the form stays as typed")
			submitted := r.last()
			assert.Equal(t, chat.Submitted, submitted.Kind)
			assert.Equal(t, editor().Action, submitted.Action)
			assert.Equal(t, id, submitted.Message)
			assert.Equal(t, chat.Values{"done": editor().Fields[0].Value, "team": ""}, submitted.Values)

			r.reply(chat.Reply{Card: new(draft())})
			r.tap("mei", "Back")
			assert.Equal(t, chat.Dismissed, r.last().Kind)
			assert.Equal(t, editor().Action, r.last().Action)
			assert.Equal(t, "Draft", r.newest("mei").Text)
		})
	}
}

func TestNothingPersonalReplacesAGroupsCard(t *testing.T) {
	r := newRig(t, fakefeishu.Options{}).run()
	id := r.send(chat.Outgoing{Channel: team, Card: draft()})
	require.NoError(t, r.bot.Update(t.Context(), id, draft()))
	r.reply(chat.Reply{Card: new(chat.Text("Private"))})
	r.tap("team", "Edit")
	assert.Equal(t, chat.Event{ID: r.last().ID, Kind: chat.Click, From: mei, Channel: team, Action: edit(), Message: id, CanToast: true}, r.last())

	r.reply(chat.Reply{Form: editor()})
	r.tap("team", "Edit")
	r.stop()
	assert.Equal(t, "Draft", r.newest("team").Text)
	assert.NotNil(t, r.Form(r.newest("mei")), "the form goes by DM")
}

func TestAnUpdateWaitsForTheAnswerToATap(t *testing.T) {
	onBothTransports(t, fakefeishu.Options{}, func(t *testing.T, r *rig) {
		id := r.send(chat.Outgoing{Person: mei, Card: draft()})
		updated := make(chan error)
		r.on(func(chat.Event) (chat.Reply, error) {
			go func() { updated <- r.bot.Update(t.Context(), id, chat.Text("Redrafted")) }()
			time.Sleep(50 * time.Millisecond)
			assert.Zero(t, r.Calls(fakefeishu.UpdateRoute))
			return chat.Reply{Toast: "On it"}, nil
		})
		r.tap("mei", "Edit")
		require.NoError(t, <-updated)
		assert.Equal(t, "Redrafted", r.newest("mei").Text)
	})
}

func TestAnUpdateInFlightDoesNotUndoTheAnswerToATap(t *testing.T) {
	r := newRig(t, fakefeishu.Options{}).run()
	id := r.send(chat.Outgoing{Person: mei, Card: draft()})
	r.reply(chat.Reply{Card: new(chat.Text("Confirmed"))})
	r.Disrupt(func(string) fakefeishu.Mishap {
		r.Disrupt(nil)
		r.tap("mei", "Edit")
		return fakefeishu.None
	})
	err := r.bot.Update(t.Context(), id, chat.Text("Stale"))
	assert.Equal(t, retry.KindSnooze, retry.AdviceOf(err).Kind)
	assert.Equal(t, "Confirmed", r.newest("mei").Text)
}

func TestOnlyAHandledEventIsAcknowledged(t *testing.T) {
	onBothTransports(t, fakefeishu.Options{}, func(t *testing.T, r *rig) {
		r.on(func(chat.Event) (chat.Reply, error) {
			switch len(r.heard()) {
			case 1:
				return chat.Reply{}, errors.New("the disk is full")
			case 2:
				panic("a bug")
			}
			return chat.Reply{}, nil
		})
		_, err := r.Say("mei", "a note")
		require.NoError(t, err)
		events := r.heard()
		require.Len(t, events, 3)
		assert.Equal(t, events[0], events[2])
	})
}
