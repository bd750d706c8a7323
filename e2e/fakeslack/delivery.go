package fakeslack

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"time"
)

const (
	ackDeadline = 3 * time.Second
	retries     = 3 // Slack spreads them over five minutes; here they follow at once
)

// link is the way to the bot.
type link struct {
	url     string
	tickets map[string]bool
	sockets []*socket
	used    bool // a bot has connected at some time
	settle  func()
	last    *delivery
	missed  []*delivery
}

func (l *link) up() bool { return l.url != "" || len(l.sockets) > 0 }

// A delivery is a payload and its Socket Mode type.
type delivery struct {
	kind    string
	payload object
	trigger *trigger // events have none
}

var (
	errNoBot = errors.New("no bot is connected")
	errLate  = errors.New("not acknowledged within three seconds")
)

// SetURL names the bot's POST /slack/events. Set it again if a restart moves it.
func (w *Workspace) SetURL(address string) {
	defer w.lock()()
	w.link.url = address
	w.connected()
}

// connected sends the events that found no bot, as Slack's later retries would.
func (w *Workspace) connected() {
	missed := w.link.missed
	w.link.used, w.link.missed = true, nil
	w.routines.Go(func() {
		for _, d := range missed {
			_, _ = w.attempts(d, 1)
		}
	})
}

// notify is emit for things that also happen before any bot has started.
func (w *Workspace) notify(subscription string, event any) error {
	w.mu.Lock()
	heard := w.link.used && !w.losing
	w.mu.Unlock()
	if !heard {
		return nil
	}
	return w.emit(subscription, event)
}

// LoseEvents plays acts in channels of which the bot is never told.
func (w *Workspace) LoseEvents(acts func()) {
	set := func(losing bool) {
		defer w.lock()()
		w.losing = losing
	}
	set(true)
	defer set(false)
	acts()
}

// emit sends an event if the manifest subscribes to it.
func (w *Workspace) emit(subscription string, event any) error {
	if !slices.Contains(w.app.Settings.Subscriptions.Events, subscription) {
		return nil
	}
	w.mu.Lock()
	id := w.newID("Ev")
	w.mu.Unlock()
	_, err := w.deliver(&delivery{kind: "events_api", payload: object{
		"type": "event_callback", "team_id": teamID, "event_id": id, "event_time": time.Now().Unix(), "event": event,
	}})
	return err
}

// Send delivers any payload by its Socket Mode type (events_api, slash_commands
// or interactive), and returns the payload of the acknowledgement.
func (w *Workspace) Send(kind string, payload []byte) ([]byte, error) {
	d := &delivery{kind: kind}
	if err := json.Unmarshal(payload, &d.payload); err != nil {
		return nil, err
	}
	return w.deliver(d)
}

// Redeliver implements screen.Workspace.
func (w *Workspace) Redeliver() error {
	w.mu.Lock()
	last := w.link.last
	w.mu.Unlock()
	if last == nil {
		return errors.New("nothing has been delivered")
	}
	_, err := w.attempts(last, 1)
	w.settle(func() bool { return true })
	return err
}

// Keep returns a way to deliver the latest payload again at any later time, out of order.
func (w *Workspace) Keep() (redeliver func()) {
	defer w.lock()()
	kept := w.link.last
	return func() {
		if kept != nil {
			_, _ = w.attempts(kept, 1)
		}
	}
}

func (w *Workspace) deliver(d *delivery) ([]byte, error) {
	w.mu.Lock()
	w.link.last = d
	w.mu.Unlock()
	return w.attempts(d, 0)
}

// attempts waits for a bot, and repeats an event that it fails to acknowledge.
// Commands and clicks are repeated only when the bot goes away under them.
func (w *Workspace) attempts(d *delivery, retry int) ([]byte, error) {
	event := d.kind == "events_api"
	for deadline := time.Now().Add(w.options.Timeout); ; {
		answer, err := w.attempt(d, retry)
		switch {
		case errors.Is(err, errNoBot) && time.Now().Before(deadline) && w.pause():
			continue
		case errors.Is(err, errNoBot) && event:
			w.mu.Lock()
			w.link.missed = append(w.link.missed, d)
			w.mu.Unlock()
			return nil, err
		case errors.Is(err, errLate):
			w.mu.Lock()
			w.fault("%s: %v", d.kind, err)
			w.mu.Unlock()
		}
		if retry++; err == nil || !event || retry > retries {
			return answer, err
		}
	}
}

func (w *Workspace) attempt(d *delivery, retry int) ([]byte, error) {
	w.mu.Lock()
	address, envelope := w.link.url, w.newID("E")
	var newest *socket
	if n := len(w.link.sockets); n > 0 {
		newest = w.link.sockets[n-1]
	}
	if d.trigger != nil {
		d.trigger.issued = time.Now()
	}
	w.mu.Unlock()
	switch {
	case address != "":
		return w.request(address, d, retry)
	case newest != nil:
		return newest.send(envelope, d, retry)
	}
	return nil, errNoBot
}

func (w *Workspace) request(address string, d *delivery, retry int) ([]byte, error) {
	body, contentType := d.body()
	request, err := http.NewRequest(http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	if Sign(request.Header, body, time.Now()); retry > 0 {
		request.Header.Set("X-Slack-Retry-Num", strconv.Itoa(retry))
	}
	response, err := w.client.Do(request)
	if os.IsTimeout(err) {
		return nil, errLate
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoBot, err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(response.Body)
	case http.StatusServiceUnavailable:
		return nil, errNoBot
	}
	return nil, fmt.Errorf("the bot answered %s", response.Status)
}

func (d *delivery) body() (body []byte, contentType string) {
	body, _ = json.Marshal(d.payload)
	form := url.Values{}
	switch d.kind {
	case "events_api":
		return body, "application/json"
	case "interactive":
		form.Set("payload", string(body))
	default:
		for key, value := range d.payload {
			form.Set(key, fmt.Sprint(value))
		}
	}
	return []byte(form.Encode()), "application/x-www-form-urlencoded"
}

// Sign adds the headers with which Slack vouches for a body at a time.
func Sign(header http.Header, body []byte, at time.Time) {
	stamp := strconv.FormatInt(at.Unix(), 10)
	mac := hmac.New(sha256.New, []byte(SigningSecret))
	fmt.Fprintf(mac, "v0:%s:%s", stamp, body)
	header.Set("X-Slack-Request-Timestamp", stamp)
	header.Set("X-Slack-Signature", fmt.Sprintf("v0=%x", mac.Sum(nil)))
}
