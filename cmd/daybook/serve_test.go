package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/e2e/screen"
)

// sees waits for a message whose text or buttons hold want.
func sees(t *testing.T, p *process, w screen.Workspace, where, want string) (found screen.Message) {
	t.Helper()
	eventually(t, func() bool {
		return slices.ContainsFunc(w.Messages(where), func(m screen.Message) bool {
			found = m
			return strings.Contains(m.Text, want) || slices.ContainsFunc(m.Buttons, func(b screen.Button) bool { return b.Label == want })
		})
	}, want, &p.errs)
	return found
}

// asks has mei ask for a draft, once the bot knows her team.
func asks(t *testing.T, p *process, w screen.Workspace) screen.Message {
	t.Helper()
	eventually(t, func() bool { return len(w.Messages("mei")) > 0 }, "a welcome", &p.errs)
	_, err := w.Say("mei", "/report 2 days ago")
	require.NoError(t, err)
	return sees(t, p, w, "mei", "Confirm")
}

func TestServeRunsBothPlatformsAndDrains(t *testing.T) {
	o := newOffice(t, fakeslack.Options{HTTP: true})
	writeFile(t, "daybook.yaml", "listen: 127.0.0.1:0\n"+strings.Replace(o.config, "app_token: "+fakeslack.AppToken, "signing_secret: "+fakeslack.SigningSecret, 1))
	p := daybook(t, "serve")
	site := "http://" + p.prints(`listen=(\S+)\n`)
	o.slack.SetURL(site + "/slack/events")

	for channel, w := range map[string]screen.Workspace{"web": o.slack, "api": o.feishu} {
		_, err := w.Tap("mei", asks(t, p, w), "Confirm")
		require.NoError(t, err)
		sees(t, p, w, channel, "the invoice")
		assert.Empty(t, w.Faults())
	}
	for path, status := range map[string]int{"/healthz": http.StatusOK, "/slack/events": http.StatusMethodNotAllowed, "/": http.StatusNotFound} {
		response, err := http.Get(site + path)
		require.NoError(t, err)
		response.Body.Close()
		assert.Equal(t, status, response.StatusCode, path)
	}
	p.terminate()
	assert.Empty(t, p.exits(statusDone))
}

func TestServeStopsForBadCredentialsByName(t *testing.T) {
	o := newOffice(t, fakeslack.Options{})
	for secret, key := range map[string]string{fakeslack.BotToken: "bot_token", fakeslack.AppToken: "app_token", fakefeishu.AppSecret: "app_secret"} {
		writeFile(t, "daybook.yaml", strings.Replace(o.config, secret, secret+"-hunter2", 1))
		p := daybook(t, "serve")
		p.exits(statusFailed)
		assert.Contains(t, p.errs.String(), key)
		assert.NotContains(t, p.errs.String(), "hunter2")
	}
}

func TestServeOutlastsAnOutageAndTellsAdminsOfTheModel(t *testing.T) {
	o := newOffice(t, fakeslack.Options{})
	o.slack.Fail("auth.test", fakeslack.Fault{Status: http.StatusServiceUnavailable})
	writeFile(t, "daybook.yaml", o.config+fmt.Sprintf("model: {url: %q, name: %s, key: wrong}", fakemodel.New(t).URL, fakemodel.Name))
	p := daybook(t, "serve")
	p.prints("still trying")

	assert.Contains(t, asks(t, p, o.slack).Text, "the invoice")
	sees(t, p, o.slack, "mei", "drafts are plain for now")
}

func TestAdminsHearOfTheModelWithATraceAndNoOnesWork(t *testing.T) {
	for want, budget := range map[string]string{"isn't answering (setup)": "", "budget of 10 model tokens": "daily_tokens: 10\n"} {
		t.Run(want, func(t *testing.T) {
			o, model := newOffice(t, fakeslack.Options{}), fakemodel.New(t)
			model.AnswerWith(fakemodel.Always(fakemodel.Fail(http.StatusForbidden, "policy", "Not allowed: [e1] the secret merger")))
			writeFile(t, "daybook.yaml", o.config+budget+fmt.Sprintf("model: {url: %q, name: fake}\n", model.URL))
			p := daybook(t, "serve")
			asks(t, p, o.slack)
			news := sees(t, p, o.slack, "mei", want).Text
			_, id, _ := strings.Cut(news, "Trace id: ")
			timeline := daybook(t, "trace", strings.TrimSpace(id)).exits(statusDone)
			assert.Contains(t, timeline, "ERROR")
			p.terminate()
			p.exits(statusDone)
			assert.NotContains(t, news+timeline+p.errs.String(), "merger")
		})
	}
}
