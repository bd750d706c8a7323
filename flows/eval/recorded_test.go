package eval

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"daybook/flows/drafting"
)

func TestRecordedRepliesGiveTheSameCards(t *testing.T) {
	text, err := os.ReadFile("testdata/recorded.yaml")
	require.NoError(t, err)
	var recordings map[string]struct{ Replies, Card []string }
	require.NoError(t, yaml.Unmarshal(text, &recordings))
	days := load[[]day]("days")
	for name, recorded := range recordings {
		at := slices.IndexFunc(days, func(d day) bool { return d.Name == name })
		require.GreaterOrEqual(t, at, 0, name)
		result := drafting.Drafter{Model: replying(recorded.Replies...).Model}.Draft(t.Context(), days[at].input())
		var card []string
		for _, line := range result.Lines {
			card = append(card, line.Text)
		}
		assert.Equal(t, recorded.Card, card, name)
		assert.Equal(t, len(recorded.Replies), result.Trace.Calls, name)
		assert.False(t, result.Unchecked, name)
	}
}
