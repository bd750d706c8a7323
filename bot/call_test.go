package bot

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
)

// The card changes and changes back between attempts, of which the middle one may be what arrived.
func TestASendOfUnknownContentIsDrawnAgain(t *testing.T) {
	var row messageState
	var c call
	for _, text := range []string{"draft", "busy", "draft"} {
		c, _ = row.nextCall([]chat.Card{chat.Text(text)})
		row.begin(c)
	}
	row.succeed(c, "id", time.Now())
	c, _ = row.nextCall([]chat.Card{chat.Text("draft")})
	require.Equal(t, update, c.verb)
}
