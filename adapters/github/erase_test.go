package github_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	. "daybook/adapters/feed/feedtest"
	"daybook/bot/work"
)

func TestAnErasedPersonStaysOutOfTheStore(t *testing.T) {
	r := newRig(t)
	repo, source := r.fake.Repo("acme/api"), r.start("acme/api")
	repo.Issue("mei", "Her marmalade plan", "mei")
	shared := repo.Pull("li", "Retry refunds", "", "li/retry", "3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d")
	shared.Comment("mei", "More marmalade")
	Read(t, source, r.Query(mei, 0))
	require.Contains(t, r.stored(), "marmalade")

	require.NoError(t, feed.Erase(t.Context(), r.opts.Store, work.Identity{ID: "slack:U1", Emails: mei.Emails, Accounts: mei.Accounts}))
	for _, source := range []*feed.Source{source, r.start("acme/api")} {
		r.Pass(Day + time.Hour)
		shared.Comment("li", "Done")
		Read(t, source, r.Query(li, 0))
		assert.NotRegexp(t, "marmalade|mei", r.stored())
		assert.Contains(t, r.stored(), "Retry refunds")
	}
}
