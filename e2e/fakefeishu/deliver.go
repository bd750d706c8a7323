package fakefeishu

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"daybook/e2e/screen"
)

const (
	ackDeadline = 3 * time.Second
	// timeout is how long an act waits for a bot that is starting.
	timeout = 10 * time.Second
	retries = 4
)

var (
	errAway    = errors.New("no bot is listening")
	errLate    = errors.New("no acknowledgement within 3 seconds")
	errRefused = errors.New("the bot refused the event")
)

type event struct {
	kind    string
	payload []byte
	tapped  *message // of a card callback
}

func (w *Workspace) newEvent(kind string, tapped *message, body Object) *event {
	header := Object{"event_type": kind, "create_time": millis(w.options.Now()), "token": VerificationToken, "app_id": AppID, "tenant_key": tenantKey}
	if tapped != nil {
		header["create_time"] = strconv.FormatInt(w.options.Now().UnixMicro(), 10)
	}
	w.locked(func() { header["event_id"] = w.newID("ev_") })
	return &event{kind, []byte(encode(Object{"schema": "2.0", "header": header, "event": body})), tapped}
}

// Emit sends an event, if the import file subscribes to its kind, and waits for the acknowledgement.
func (w *Workspace) Emit(kind string, body Object) error {
	if !slices.Contains(w.subscribed, kind) {
		return fmt.Errorf("the app does not subscribe to %s", kind)
	}
	_, err := w.deliver(w.newEvent(kind, nil, body))
	return err
}

// Replay sends any payload as it stands, and waits for the acknowledgement.
func (w *Workspace) Replay(payload []byte) error {
	_, err := w.deliver(&event{kind: "a replayed event", payload: payload})
	return err
}

// Redeliver implements screen.Workspace.
func (w *Workspace) Redeliver() error {
	var last *event
	if w.locked(func() { last = w.last }); last == nil {
		return errors.New("there has been no event")
	}
	_, err := w.deliver(last)
	return err
}

// SetWebhook says where events go, such as http://127.0.0.1:8080/feishu/events.
func (w *Workspace) SetWebhook(url string) { w.locked(func() { w.webhook, w.met = url, true }) }

func (w *Workspace) listening() bool { return len(w.sockets) > 0 || w.webhook != "" }

// deliver makes Feishu's four retries at once, though never for a callback. Anything
// that meets a bot which is stopping or starting is sent again until patience ends.
func (w *Workspace) deliver(e *event) (screen.Ack, error) {
	w.locked(func() { w.last = e })
	for failures, began := 0, time.Now(); ; time.Sleep(2 * time.Millisecond) {
		ack, err := w.attempt(e)
		if errors.Is(err, errAway) && time.Since(began) < timeout {
			continue
		}
		if failures++; err == nil || e.tapped != nil || failures > retries || errors.Is(err, errAway) {
			return ack, err
		}
	}
}

func (w *Workspace) attempt(e *event) (ack screen.Ack, err error) {
	m, transport := e.tapped, w.push
	if w.options.Webhook {
		transport = w.call
	}
	if m != nil {
		w.locked(func() { m.taps++ })
	}
	body, err := transport(e.payload)
	w.mu.Lock()
	defer w.mu.Unlock()
	if errors.Is(err, errLate) {
		w.fault("%s: %v", e.kind, err)
	}
	if m == nil {
		return ack, err
	}
	raced := m.raced
	if m.taps, m.raced = m.taps-1, false; err != nil {
		return ack, err
	}
	if raced {
		w.fault("%s was updated before a tap on it was answered", m.id)
	}
	if ack, err = w.apply(m, body); err != nil {
		w.fault("%v", err)
	}
	return ack, err
}

// call delivers by webhook.
func (w *Workspace) call(payload []byte) ([]byte, error) {
	var url string
	if w.locked(func() { url = w.webhook }); url == "" {
		return nil, errAway
	}
	resp, err := w.client.Do(Signed(url, payload, time.Now()))
	if os.IsTimeout(err) {
		return nil, errLate
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errAway, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	switch {
	case err != nil || resp.StatusCode == http.StatusServiceUnavailable:
		return nil, errAway
	case resp.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%w: HTTP %d", errRefused, resp.StatusCode)
	}
	return body, nil
}

// Signed is the webhook's request for a payload: encrypted, and signed as of a time.
func Signed(url string, payload []byte, at time.Time) *http.Request {
	key := sha256.Sum256([]byte(EncryptKey))
	block, _ := aes.NewCipher(key[:])
	padding := aes.BlockSize - len(payload)%aes.BlockSize
	sealed := slices.Concat([]byte(rand.Text()[:aes.BlockSize]), payload, bytes.Repeat([]byte{byte(padding)}, padding))
	cipher.NewCBCEncrypter(block, sealed[:aes.BlockSize]).CryptBlocks(sealed[aes.BlockSize:], sealed[aes.BlockSize:])
	body := encode(Object{"encrypt": base64.StdEncoding.EncodeToString(sealed)})

	r, err := http.NewRequest(http.MethodPost, url, bytes.NewReader([]byte(body)))
	if err != nil {
		panic(err)
	}
	timestamp, nonce := strconv.FormatInt(at.Unix(), 10), rand.Text()
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("X-Lark-Request-Timestamp", timestamp)
	r.Header.Set("X-Lark-Request-Nonce", nonce)
	r.Header.Set("X-Lark-Signature", fmt.Sprintf("%x", sha256.Sum256([]byte(timestamp+nonce+EncryptKey+body))))
	return r
}
