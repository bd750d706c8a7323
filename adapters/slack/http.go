package slack

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	maxPayload = 1 << 20 // a view is at most 250 kB before it is form-encoded
	maxSkew    = 5 * time.Minute
)

// ServeHTTP takes Slack's signed commands, interactions and events.
func (p *Platform) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, status := p.verify(w, r)
	s := p.session.Load()
	if status == http.StatusOK && s == nil {
		status = http.StatusServiceUnavailable
	}
	if status != http.StatusOK {
		http.Error(w, http.StatusText(status), status)
		return
	}
	in := p.decodeBody(r.Header.Get("Content-Type"), body)
	handled := p.handleAndAck(r.Context(), s, in, func(payload []byte) error {
		if payload == nil {
			return nil
		}
		w.Header().Set("Content-Type", "application/json")
		_, err := w.Write(payload)
		return err
	})
	if !handled {
		w.WriteHeader(http.StatusInternalServerError)
	}
}

// verify returns the body of a request that Slack signed just now, or the status that refuses it.
func (p *Platform) verify(w http.ResponseWriter, r *http.Request) ([]byte, int) {
	stamp := r.Header.Get("X-Slack-Request-Timestamp")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	digest, versioned := strings.CutPrefix(r.Header.Get("X-Slack-Signature"), "v0=")
	signature, err := hex.DecodeString(digest)
	switch {
	case p.config.SigningSecret == "":
		return nil, http.StatusNotFound
	case r.Method != http.MethodPost:
		return nil, http.StatusMethodNotAllowed
	case r.ContentLength > maxPayload:
		return nil, http.StatusRequestEntityTooLarge
	case !versioned, err != nil, time.Since(time.Unix(seconds, 0)).Abs() > maxSkew:
		return nil, http.StatusUnauthorized
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPayload))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, http.StatusRequestEntityTooLarge
	} else if err != nil {
		return nil, http.StatusBadRequest
	}
	mac := hmac.New(sha256.New, []byte(p.config.SigningSecret))
	mac.Write([]byte("v0:" + stamp + ":"))
	mac.Write(body)
	if !hmac.Equal(mac.Sum(nil), signature) {
		return nil, http.StatusUnauthorized
	}
	return body, http.StatusOK
}

func (p *Platform) decodeBody(contentType string, body []byte) inbound {
	if strings.HasPrefix(contentType, "application/json") {
		return p.decode("events_api", body)
	}
	form, _ := url.ParseQuery(string(body)) // what it cannot read is left out
	if form.Has("payload") {
		return p.decode("interactive", json.RawMessage(form.Get("payload")))
	}
	return p.fromCommand(command{
		Command: form.Get("command"), Text: form.Get("text"), Trigger: form.Get("trigger_id"),
		User: form.Get("user_id"), Channel: form.Get("channel_id"), ChannelName: form.Get("channel_name"),
	})
}
