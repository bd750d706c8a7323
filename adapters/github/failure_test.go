package github_test

import (
	"bytes"
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "daybook/adapters/feed/feedtest"
	"daybook/store/retry"
)

func TestAFailureIsShortAndKeepsWhatIsStored(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the token left its host") }))
	defer elsewhere.Close()
	answer := func(status int, body string, header ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			for i := 0; i < len(header); i += 2 {
				w.Header().Set(header[i], header[i+1])
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	for want, front := range map[string]http.HandlerFunc{
		"the token has expired or was revoked":          answer(401, `{"message":"Bad credentials"}`),
		"the token may not read it":                     answer(403, `{"message":"Resource protected by organization SAML enforcement"}`),
		"its rate limit is used up for 1 min":           answer(403, `{"message":"You have exceeded a secondary rate limit"}`),
		"its rate limit is used up for 5 min":           answer(429, ``, "Retry-After", "300"),
		"the service answered 502 Bad Gateway":          answer(502, `<html>`),
		"a web page answered in place of the API":       answer(200, `<html>`, "Content-Type", "text/html"),
		"it redirects to another address":               answer(302, ``, "Location", elsewhere.URL),
		"a list repeats itself or runs past 1000 pages": answer(200, `[]`, "Link", `<https://example.com/?page=2>; rel="next"`),
		"it could not be reached":                       func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"an answer is larger than 32 MiB":               func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(bytes.Repeat([]byte(" "), 33<<20)) },
	} {
		r := newRig(t)
		r.fake.Repo("acme/api").Issue("mei", "Kept", "")
		before := Read(t, r.start("acme"), r.Query(mei, 0))
		r.front = front
		r.Pass(time.Hour)
		after, err := r.start("acme").Evidence(t.Context(), r.Query(mei, 0))
		assert.EqualError(t, err, want)
		assert.Equal(t, before, after, want)
	}
}

func TestCheckNamesCauseAndMend(t *testing.T) {
	r := newRig(t)
	r.fake.Repo("acme/api")
	assert.Empty(t, r.start(r.access.URL + "/Acme/API.git/").Check(t.Context())[0].Problem)
	assert.Equal(t, "it was not found", r.start("acme/typo").Check(t.Context())[0].Problem)
	r.front = func(w http.ResponseWriter, req *http.Request) {
		if strings.HasSuffix(req.URL.Path, "/pulls") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		r.fake.ServeHTTP(w, req)
	}
	assert.Equal(t, "the token may not read pull requests", r.start("acme/api").Check(t.Context())[0].Problem)
	assert.Equal(t, "it was not found", r.start("acme/api/pulls?x").Check(t.Context())[0].Problem)
	r.fake.Revoke()
	assert.Contains(t, r.start("acme").Check(t.Context())[0].Fix, "new token")
}

func TestARateLimitIsWaitedOutAndTheSyncResumes(t *testing.T) {
	r := newRig(t)
	repo, source := r.fake.Repo("acme/api"), r.start("acme")
	for i := range 40 {
		repo.Issue("li", fmt.Sprint("Issue ", i), "").Comment("mei", "Seen")
	}
	r.Pass(time.Minute)
	r.fake.Leave(32)
	part, err := source.Evidence(t.Context(), r.Query(mei, 0))
	assert.EqualError(t, err, "its rate limit is used up for 60 min")
	assert.Equal(t, time.Hour, retry.AdviceOf(err).Wait)
	assert.NotEmpty(t, part)

	r.Pass(30 * time.Minute)
	_, err = source.Evidence(t.Context(), r.Query(mei, 0))
	assert.EqualError(t, err, "its rate limit is used up for 30 min")
	all, billed := r.fake.Calls()
	assert.LessOrEqual(t, all-billed, 8, "only calls already under way meet the limit")

	r.Pass(30 * time.Minute)
	assert.Len(t, Read(t, source, r.Query(mei, 0)), 40)
	_, after := r.fake.Calls()
	assert.Equal(t, 1+40-len(part)+3, after-billed, "the list, the unread timelines, and two accounts")
}

func TestQueriesShareASyncThatOutlivesTheFirst(t *testing.T) {
	r := newRig(t)
	r.fake.Repo("acme/api").Issue("mei", "One", "")
	entered, release := make(chan struct{}, 100), make(chan struct{})
	r.front = func(w http.ResponseWriter, req *http.Request) {
		if strings.HasSuffix(req.URL.Path, "/issues") {
			entered <- struct{}{}
			<-release
		}
		r.fake.ServeHTTP(w, req)
	}
	source := r.start("acme")
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-entered; cancel() }()
	_, err := source.Evidence(ctx, r.Query(mei, 0))
	assert.ErrorIs(t, err, context.Canceled)
	var others sync.WaitGroup
	for range 20 {
		others.Go(func() {
			found, err := source.Evidence(t.Context(), r.Query(mei, 0))
			assert.NoError(t, err)
			assert.Len(t, found, 1)
		})
	}
	close(release)
	others.Wait()
	assert.Empty(t, entered, "nobody listed again")
}

func TestAPrivateAuthority(t *testing.T) {
	r := newRig(t)
	r.fake.Repo("acme/api")
	server := httptest.NewUnstartedServer(r.fake)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	r.access.URL = server.URL
	assert.Equal(t, "its certificate is not trusted", r.start("acme").Check(t.Context())[0].Problem)
	r.access.CAFile = filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(r.access.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	assert.Empty(t, r.start("acme").Check(t.Context())[0].Problem)
}
