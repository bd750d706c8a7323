package terminal

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
)

func TestSendShowsAKeyOnce(t *testing.T) {
	p, message := New(), chat.Outgoing{Key: "k", Person: mei, Card: chat.Text("hello")}
	first, err := p.Send(t.Context(), message)
	require.NoError(t, err)
	again, err := p.Send(t.Context(), message)
	require.NoError(t, err)
	assert.Equal(t, first, again)
	assert.Len(t, p.Messages(Address{Person: mei}), 1)

	require.NoError(t, p.Delete(t.Context(), first))
	require.NoError(t, p.Delete(t.Context(), first))
	assert.Empty(t, p.Messages(Address{Person: mei}))
	assert.ErrorIs(t, p.Update(t.Context(), first, chat.Text("late")), chat.ErrTooOld)
}

func TestAnEarlierProcessesMessageIsTooOld(t *testing.T) {
	earlier, later, message := New(), New(), chat.Outgoing{Key: "k", Person: mei}
	id, err := earlier.Send(t.Context(), message)
	require.NoError(t, err)
	_, err = later.Send(t.Context(), message)
	require.NoError(t, err)
	assert.ErrorIs(t, later.Update(t.Context(), id, chat.Text("new")), chat.ErrTooOld)
}

func TestUnreachableRecipients(t *testing.T) {
	p := New()
	p.Block(mei)
	for _, message := range []chat.Outgoing{{Key: "a", Person: mei}, {Key: "b", Channel: ChannelID("gone")}} {
		_, err := p.Send(t.Context(), message)
		assert.ErrorIs(t, err, chat.ErrUnreachable)
	}
}
