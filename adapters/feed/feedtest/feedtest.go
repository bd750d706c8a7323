// Package feedtest is what the tests of forges and trackers share: a clock and short queries.
package feedtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	"daybook/bot/work"
	"daybook/bot/workday"
)

// Day is 24 hours.
const Day = 24 * time.Hour

// Clock stands at 09:00 UTC on Monday 2 March 2026 until it is moved.
type Clock struct{ passed atomic.Int64 }

// Now is the present time.
func (c *Clock) Now() time.Time {
	return time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC).Add(time.Duration(c.passed.Load()))
}

// Pass moves the clock on.
func (c *Clock) Pass(d time.Duration) { c.passed.Add(int64(d)) }

// Query asks for a person's UTC day, some days ago.
func (c *Clock) Query(who work.Identity, daysAgo int) work.Query {
	from := c.Now().Truncate(Day).AddDate(0, 0, -daysAgo)
	return work.Query{Who: who, Span: workday.Span{From: from, To: from.Add(Day)}}
}

// Serve runs a fake on loopback until the test ends.
func (c *Clock) Serve(t testing.TB, fake http.Handler, token string) feed.Access {
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	return feed.Access{URL: server.URL, Token: token, Now: c.Now}
}

// Read returns the evidence of a query that must succeed.
func Read(t testing.TB, source work.Source, q work.Query) []work.Evidence {
	t.Helper()
	found, err := source.Evidence(t.Context(), q)
	require.NoError(t, err)
	return found
}

// Lines gives each piece's time, kind, ref and status.
func Lines(found []work.Evidence) (lines []string) {
	for _, e := range found {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", e.At.Format("15:04"), e.Kind, e.Ref, e.Status)))
	}
	return lines
}
