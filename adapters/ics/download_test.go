package ics

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store/retry"
)

func serve(t *testing.T, handle http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server
}

func TestAnUnchangedURLIsNotDownloadedAgain(t *testing.T) {
	var downloads atomic.Int32
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Referer())
		switch {
		case r.URL.Path == "/secret.ics":
			http.Redirect(w, r, "/moved", http.StatusFound)
		case r.Header.Get("If-None-Match") == `"1"`:
			w.WriteHeader(http.StatusNotModified)
		default:
			downloads.Add(1)
			w.Header().Set("ETag", `"1"`)
			_, _ = io.WriteString(w, vcalendar(vevent(nine)))
		}
	}))
	defer server.Close()
	c := New(strings.Replace(server.URL, "https", "WEBCAL", 1)+"/secret.ics", Options{})
	c.client.Transport = server.Client().Transport
	for range 2 {
		got, err := agenda(t, c)
		require.NoError(t, err)
		assert.Len(t, got, 1)
	}
	assert.EqualValues(t, 1, downloads.Load())
}

func TestFailuresNameTheCauseAndNeverTheURL(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.RawQuery {
		case "gone":
			http.Error(w, r.URL.Path, http.StatusNotFound)
		case "busy":
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(http.StatusTooManyRequests)
		case "loop":
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		case "huge":
			_, _ = w.Write(make([]byte, maxBytes+1))
		case "drop":
			panic(http.ErrAbortHandler)
		default:
			_, _ = io.WriteString(w, "<p>Sign in to see "+r.URL.Path)
		}
	})
	secret := server.URL + "/secret?"
	for location, why := range map[string]string{
		secret + "gone": "404", secret + "busy": "429", secret + "loop": "redirects", secret + "huge": "32 MiB",
		secret + "drop": "no complete answer", secret: "not an ICS calendar", server.URL + "/secret%": "must be a URL",
		strings.TrimPrefix(secret, "http://"): "must start with https://",
	} {
		c := New(location, Options{})
		_, err := agenda(t, c)
		require.ErrorContains(t, err, why)
		assert.NotRegexp(t, `secret|127\.0`, err.Error()+c.Name())
		if why == "429" {
			assert.Equal(t, 7*time.Second, retry.AdviceOf(err).Wait)
		}
	}
}

func TestAMembersURLReachesOnlyAllowedHosts(t *testing.T) {
	var reached atomic.Int32
	inner := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		reached.Add(1)
		_, _ = io.WriteString(w, vcalendar(vevent(nine)))
	})
	outer := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, inner.URL, http.StatusFound) })
	read := func(location string, allowed ...string) error {
		_, err := agenda(t, New(location, Options{Untrusted: true, AllowHosts: allowed}))
		return err
	}
	file := saved(t, vcalendar(vevent(nine))).location
	assert.ErrorIs(t, read(file), errNotURL)
	assert.ErrorIs(t, read("file://localhost"+file), errNotURL)
	assert.ErrorIs(t, read(inner.URL), ErrNotPublic)
	assert.ErrorIs(t, read(strings.Replace(inner.URL, "127.0.0.1", "localhost", 1)), ErrNotPublic)
	assert.ErrorIs(t, read(outer.URL, outer.Listener.Addr().String()), ErrNotPublic)
	assert.Zero(t, reached.Load())
	assert.NoError(t, read(outer.URL, "127.0.0.1"))
	assert.Nil(t, newClient(Options{Untrusted: true}).Transport.(*http.Transport).Proxy)
}

func TestWhichAddressesArePublic(t *testing.T) {
	for text := range strings.FieldsSeq(`127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1
		169.254.169.254 100.64.0.1 100.127.255.255 168.63.129.16 192.0.0.192 198.19.0.1 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1`) {
		assert.False(t, public(netip.MustParseAddr(text)), text)
	}
	for text := range strings.FieldsSeq("8.8.8.8 172.32.0.1 100.128.0.1 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2001:4860::1 2607:f8b0::1") {
		assert.True(t, public(netip.MustParseAddr(text)), text)
	}
}
