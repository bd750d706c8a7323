package prompts

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRecordedRepliesRunOut(t *testing.T) {
	model := &Recorded{Replies: []Reply{{Text: "one"}}}
	reply, err := model.Complete(t.Context(), Request{})
	require.NoError(t, err)
	assert.Equal(t, "one", reply.Text)
	_, err = model.Complete(t.Context(), Request{})
	assert.ErrorIs(t, err, ErrOutage)
}
