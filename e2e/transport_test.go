package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/e2e/binary"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/e2e/gitrepo"
	"daybook/e2e/screen"
)

// A transport is one way for a platform's events to reach the built binary.
type transport struct {
	screen.Workspace
	point func(*binary.Process) // tells the platform where a new process listens
	form  func(screen.Ack) (*screen.Form, error)
}

func slackTransport(t *testing.T, config *binary.Config, byHTTP bool) transport {
	fake := fakeslack.New(t, fakeslack.Options{HTTP: byHTTP, FormWait: -1, Timeout: binary.Timeout})
	config.Slack = new(fake.Config())
	return transport{fake, func(p *binary.Process) {
		if byHTTP {
			fake.SetURL(p.URL("/slack/events"))
		}
	}, func(screen.Ack) (*screen.Form, error) { return fake.AwaitForm("mei") }}
}

func feishuTransport(t *testing.T, config *binary.Config, byHTTP bool) transport {
	fake := fakefeishu.New(t, fakefeishu.Options{Webhook: byHTTP})
	config.Feishu = new(fake.Config())
	return transport{fake, func(p *binary.Process) {
		if byHTTP {
			fake.SetWebhook(p.URL("/feishu/events"))
		}
	}, func(ack screen.Ack) (*screen.Form, error) { return ack.Form, nil }}
}

func TestTheBinaryReportsOverEveryTransportAndDrains(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		open   func(*testing.T, *binary.Config, bool) transport
		byHTTP bool
	}{
		"slack socket mode": {slackTransport, false}, "slack signed http": {slackTransport, true},
		"feishu long connection": {feishuTransport, false}, "feishu encrypted webhook": {feishuTransport, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := binary.Config{Model: fakemodel.New(t)}
			reportAndDrain(t, c.open(t, &config, c.byHTTP), &config)
		})
	}
}

func reportAndDrain(t *testing.T, w transport, config *binary.Config) {
	repo := gitrepo.New(t)
	repo.Commit(gitrepo.Commit{Email: "mei@example.com", At: time.Now().Add(-time.Minute), Message: "Fix the redirect loop"})
	w.AddUser(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"})
	config.Teams = []binary.Team{{Name: "platform", Channel: w.AddChannel("platform", "mei"), Git: []string{repo.Dir}}}
	installation := binary.Install(t, *config)
	p := installation.Serve()
	w.point(p)
	sees := func(where, text string) (found screen.Message) {
		t.Helper()
		holds := func(m screen.Message) bool { found = m; return strings.Contains(m.Text, text) }
		for deadline := time.Now().Add(binary.Timeout); !slices.ContainsFunc(w.Messages(where), holds); time.Sleep(2 * time.Millisecond) {
			require.True(t, time.Now().Before(deadline), "%s never saw %q in %v\n%s", where, text, w.Messages(where), p.Log())
		}
		return found
	}
	must := func(ack screen.Ack, err error) screen.Ack {
		t.Helper()
		require.NoError(t, err, p.Log())
		return ack
	}
	sees("mei", "Welcome")

	// The signal comes while the model is writing. The draft must still be finished, and by this process.
	writing, signalled := make(chan struct{}, 1), make(chan struct{})
	config.Model.AnswerWith(func(request fakemodel.Request) fakemodel.Answer {
		select {
		case writing <- struct{}{}:
			<-signalled
		default:
		}
		return fakemodel.Faithful(request)
	})
	must(w.Say("mei", "/report"))
	select {
	case <-writing:
	case <-time.After(binary.Timeout):
		t.Fatal("the model was never asked\n", p.Log())
	}
	p.Signal(syscall.SIGTERM)
	close(signalled)
	require.NoError(t, p.Wait(), p.Log())
	config.Model.AnswerWith(fakemodel.Always(fakemodel.Hang()))
	p = installation.Serve()
	w.point(p)

	form, err := w.form(must(w.Tap("mei", sees("mei", "redirect loop"), "Edit")))
	require.NoError(t, err)
	for i := range form.Fields {
		form.Fields[i].Value = strings.Replace(form.Fields[i].Value, "redirect loop", "endless redirect", 1)
	}
	must(w.Submit("mei", *form))
	must(w.Tap("mei", sees("mei", "endless redirect"), "Confirm"))
	sees("mei", "Confirmed and shared")
	require.NotEmpty(t, sees("platform", "Daily report").Thread)
	require.NoError(t, p.Stop(), p.Log())
	require.Len(t, w.Messages("platform"), 2, "a digest and a post")
	require.Contains(t, w.Messages("platform")[1].Text, "endless redirect")
	require.Len(t, config.Model.Requests(), 2, "one to write and one to verify")
	require.Empty(t, w.Faults())
}
