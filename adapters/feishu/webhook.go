package feishu

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	larkevent "github.com/larksuite/oapi-sdk-go/v3/event"

	"daybook/adapters/feishu/openapi"
)

const (
	// maxEventAge covers Feishu's retries, the last of which comes a little over seven hours late.
	maxEventAge = 8 * time.Hour
	// maxCallbackAge is short, because a click is never retried.
	maxCallbackAge = 5 * time.Minute
)

// ServeHTTP receives POST /feishu/events.
func (p *Platform) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handle := p.handler.Load()
	switch {
	case !p.config.Webhook():
		http.NotFound(w, r)
		return
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "only POST is accepted", http.StatusMethodNotAllowed)
		return
	case handle == nil:
		http.Error(w, "not ready", http.StatusServiceUnavailable)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPayload))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, "the request is larger than 1 MB", http.StatusRequestEntityTooLarge)
		return
	}
	e, authentic := p.verify(r.Header, body)
	switch {
	case err != nil || !authentic:
		// Every cause gets the same answer, so that it reveals nothing about the plain text.
		http.Error(w, "unsigned, wrongly signed or stale", http.StatusUnauthorized)
	case e.Challenge != "":
		echo, _ := json.Marshal(map[string]string{"challenge": e.Challenge})
		writeJSON(w, echo)
	default:
		p.handleAndAck(r.Context(), *handle, p.decode(e), func(body []byte, ok bool) {
			if ok {
				writeJSON(w, body)
			} else {
				http.Error(w, "not stored", http.StatusInternalServerError)
			}
		})
	}
}

// verify decrypts a request and reports whether it is Feishu's. Only the address check comes unsigned.
func (p *Platform) verify(header http.Header, body []byte) (e envelope, authentic bool) {
	var sealed struct{ Encrypt string }
	if json.Unmarshal(body, &sealed) != nil || json.Unmarshal(decrypt(sealed.Encrypt, p.config.EncryptKey), &e) != nil {
		return e, false
	}
	if e.Challenge != "" {
		return e, e.Type == "url_verification" && equal(e.Token, p.config.VerificationToken)
	}
	timestamp := header.Get(larkevent.EventRequestTimestamp)
	signature := larkevent.Signature(timestamp, header.Get(larkevent.EventRequestNonce), p.config.EncryptKey, string(body))
	sent, life := openapi.Stamp(timestamp).Time(), maxEventAge
	if sent.IsZero() { // the header's format is not documented, and the body is signed too
		sent = e.Header.Created.Time()
	}
	if e.Header.Type == cardClicked {
		life = maxCallbackAge
	}
	return e, equal(header.Get(larkevent.EventSignature), signature) &&
		equal(e.Header.Token, p.config.VerificationToken) && time.Since(sent).Abs() <= life
}

// decrypt returns nil for what the key did not encrypt. The SDK panics on some such input.
func decrypt(sealed, key string) (plain []byte) {
	defer func() { _ = recover() }()
	plain, _ = larkevent.EventDecrypt(sealed, key)
	return plain
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// writeJSON sends the whole answer before it returns, so that no update can overtake it.
func writeJSON(w http.ResponseWriter, body []byte) {
	if body == nil {
		body = []byte("{}")
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body)
	_ = http.NewResponseController(w).Flush()
}
