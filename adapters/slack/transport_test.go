package slack_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/e2e/fakeslack"
)

const commandBody = "team_id=T0000001&api_app_id=A0000001&channel_id=C0000001&user_id=U0000000&trigger_id=1.2&command=%2Fcheckin&text=a+note"

func signed(body string, at time.Time) *http.Request {
	request := httptest.NewRequest(http.MethodPost, "/slack/events", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	fakeslack.Sign(request.Header, []byte(body), at)
	return request
}

func status(handler http.Handler, request *http.Request) int {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, request)
	return recorder.Code
}

func TestHTTPRefusesWhatSlackDidNotJustSign(t *testing.T) {
	b, now := newBot(t, fakeslack.Options{HTTP: true}), time.Now()
	assert.Equal(t, 503, status(b, signed(commandBody, now)))
	stop := b.run()
	changed := func(body string, change func(*http.Request)) *http.Request {
		request := signed(body, now)
		change(request)
		return request
	}
	huge := commandBody + strings.Repeat("a", 1<<20)
	for name, c := range map[string]struct {
		request *http.Request
		status  int
	}{
		"unsigned":        {changed(commandBody, func(r *http.Request) { r.Header.Del("X-Slack-Signature") }), 401},
		"empty signature": {changed(commandBody, func(r *http.Request) { r.Header.Set("X-Slack-Signature", "v0=") }), 401},
		"other body":      {changed(commandBody, func(r *http.Request) { r.Body = io.NopCloser(strings.NewReader(commandBody + "!")) }), 401},
		"other time":      {changed(commandBody, func(r *http.Request) { r.Header.Set("X-Slack-Request-Timestamp", fmt.Sprint(now.Unix()+1)) }), 401},
		"stale":           {signed(commandBody, now.Add(-6*time.Minute)), 401},
		"future":          {signed(commandBody, now.Add(time.Hour)), 401},
		"oversized":       {signed(huge, now), 413},
		"chunked":         {changed(huge, func(r *http.Request) { r.ContentLength = -1 }), 413},
		"GET":             {changed(commandBody, func(r *http.Request) { r.Method = http.MethodGet }), 405},
		"ssl check":       {signed("ssl_check=1", now), 200},
		"unreadable":      {signed("payload=%7B", now), 200},
	} {
		assert.Equal(t, c.status, status(b, c.request), name)
	}
	assert.Empty(t, b.take())
	assert.Equal(t, 200, status(b, signed(commandBody, now)))
	assert.Equal(t, chat.Event{ID: "slack:1.2", Kind: chat.Message, From: "slack:U0000000", Channel: "slack:C0000001", Text: "/checkin a note", CanToast: true}, b.only())

	answer, err := b.slack.Send("events_api", []byte(`{"type":"url_verification","challenge":"abc"}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"challenge":"abc"}`, string(answer))
	stop()
	assert.Equal(t, 503, status(b, signed(commandBody, now)))
	assert.Equal(t, 404, status(newBot(t, fakeslack.Options{}), signed(commandBody, now)), "no signing secret, no endpoint")
}

func TestAFailedEventIsNotAcknowledged(t *testing.T) {
	overBothTransports(t, func(t *testing.T, b *bot) {
		failed := make(chan struct{})
		b.answers(func(chat.Event) (chat.Reply, error) {
			b.replies(chat.Reply{})
			close(failed)
			return chat.Reply{}, errors.New("the disk is full")
		})
		var dropper sync.WaitGroup
		dropper.Go(func() { <-failed; b.slack.DropSockets() }) // spares the wait for the deadline
		b.ok(b.slack.Say("mei", "a note"))
		dropper.Wait()
		events := b.take()
		require.Len(t, events, 2)
		assert.Equal(t, events[0], events[1])
	})
}

func TestAcksDoNotWaitForCalls(t *testing.T) {
	overBothTransports(t, func(t *testing.T, b *bot) {
		b.slack.SettleWith(func() {})
		b.slack.Chaos(func(method string) fakeslack.Fault { return fakeslack.Fault{Hang: method == "views.publish"} })
		b.replies(chat.Reply{Home: new(chat.Text("home"))})
		for i := range 40 {
			_, err := b.slack.OpenHome(fmt.Sprint("user", i%20))
			require.NoError(t, err)
		}
		b.replies(chat.Reply{Form: &chat.Form{Title: "Settings"}})
		b.ok(b.slack.Say("user0", "/report settings"))
		form, err := b.slack.AwaitForm("user0")
		require.NoError(t, err)
		assert.Equal(t, "Settings", form.Title)
	})
}

func TestSocketReconnects(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	b.slack.Fail("auth.test", fakeslack.Fault{Status: 503})
	stop := b.run()
	b.slack.Fail("apps.connections.open", fakeslack.Fault{Status: 404}, fakeslack.Fault{Cut: true})
	b.slack.DropSockets()
	b.ok(b.slack.Say("mei", "after a drop"))

	b.replies(chat.Reply{Toast: "kept"})
	b.slack.Fail("apps.connections.open", fakeslack.Fault{Status: 503})
	b.slack.WarnSockets()
	assert.Equal(t, "kept", b.ok(b.slack.Say("mei", "/checkin on the old socket")).Toast)
	eventually(t, func() bool { return b.slack.Sockets() == 2 })

	stop()
	eventually(t, func() bool { return b.slack.Sockets() == 0 })
	b.Platform = platform(t, b.slack.Config())
	b.run()
	b.ok(b.slack.Say("mei", "after a restart"))
	assert.Len(t, b.take(), 3)
}

func TestOneSlowPersonHoldsUpNoOther(t *testing.T) {
	b, release := newBot(t, fakeslack.Options{}), make(chan struct{})
	b.run()
	b.answers(func(event chat.Event) (chat.Reply, error) {
		if event.Text == "slow" {
			<-release
		}
		return chat.Reply{}, nil
	})
	var mei sync.WaitGroup
	mei.Go(func() { _, _ = b.slack.Say("mei", "slow") })
	eventually(t, func() bool { return len(b.take()) == 1 })
	mei.Go(func() { _, _ = b.slack.Say("mei", "next") })
	for range 5 {
		b.ok(b.slack.Say("li", "quick"))
		assert.Equal(t, "quick", b.only().Text)
	}
	close(release)
	mei.Wait()
	assert.Equal(t, "next", b.only().Text)
}

func TestRunEndsWhenTheAppTokenIsRevoked(t *testing.T) {
	b, ended := newBot(t, fakeslack.Options{}), make(chan error)
	go func() { ended <- b.Run(context.Background(), b.handle) }()
	eventually(t, func() bool { return b.slack.Sockets() == 1 })
	b.slack.Fail("apps.connections.open", fakeslack.Fault{Error: "token_revoked"})
	b.slack.WarnSockets()
	assert.ErrorContains(t, <-ended, "slack.app_token was refused")
}

// BenchmarkCommand sets a signed command beside the least that any handler does: read it and check its signature.
func BenchmarkCommand(b *testing.B) {
	app := newBot(b, fakeslack.Options{HTTP: true})
	go func() {
		_ = app.Run(b.Context(), func(context.Context, chat.Event) (chat.Reply, error) { return chat.Reply{Toast: "Noted."}, nil })
	}()
	for status(app, signed(commandBody, time.Now())) != 200 {
		time.Sleep(time.Millisecond)
	}
	request := signed(commandBody, time.Now())
	floor := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fakeslack.Sign(http.Header{}, body, time.Now())
	})
	for name, handler := range map[string]http.Handler{"adapter": app.Platform, "signature only": floor} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				request.Body = io.NopCloser(bytes.NewBufferString(commandBody))
				status(handler, request)
			}
		})
	}
}
