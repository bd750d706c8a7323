package feed

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type silent struct{ calls int }

func (s *silent) RoundTrip(*http.Request) (*http.Response, error) {
	s.calls++
	return nil, os.ErrDeadlineExceeded
}

func TestOneTimeoutSparesTheOtherProjectsTheirWait(t *testing.T) {
	now, network := time.Unix(0, 0), &silent{}
	client := http.Client{Transport: &transport{origin: url.URL{Scheme: "https", Host: "example.com"}, next: network, now: func() time.Time { return now }, slots: make(chan struct{}, 1)}}
	for _, calls := range []int{1, 1, 2} {
		_, err := client.Get("https://example.com/") //nolint:bodyclose // there is none
		assert.EqualError(t, explain(err, now), "it did not answer in time")
		assert.Equal(t, calls, network.calls)
		now = now.Add(resultTTL / 2)
	}
}

func TestBadAccessNamesItsKey(t *testing.T) {
	notPEM := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(notPEM, []byte("hello"), 0o600))
	for want, access := range map[string]Access{
		"token: it is missing":     {},
		"token: ":                  {Token: "two words"},
		"holds no PEM certificate": {Token: "token", CAFile: notPEM},
		"ca_file: open ":           {Token: "token", CAFile: notPEM + ".absent"},
	} {
		_, err := access.Client(&url.URL{})
		assert.ErrorContains(t, err, want)
	}
}
