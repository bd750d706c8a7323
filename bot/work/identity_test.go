package work

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnIdentityFromFormat1KeepsItsAccounts(t *testing.T) {
	var who Identity
	require.NoError(t, json.Unmarshal([]byte(`{"id":"slack:U1","emails":["mei@example.com"],"github":"mei","gitlab":"lin","jira":"712020:a1"}`), &who))
	assert.Equal(t, Identity{ID: "slack:U1", Emails: []string{"mei@example.com"}, Accounts: map[string]string{"github": "mei", "gitlab": "lin", "jira": "712020:a1"}}, who)
}
