package feishu_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"daybook/e2e/fakefeishu"
)

func hook(kind, token string, at time.Time) *http.Request {
	payload := fmt.Sprintf(`{"header":{"event_id":"e","event_type":%q,"token":%q,"create_time":"%d"},"event":{"event_key":"report"}}`, kind, token, at.UnixMilli())
	return fakefeishu.Signed("/feishu/events", []byte(payload), at)
}

func serve(bot http.Handler, r *http.Request) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	bot.ServeHTTP(recorder, r)
	return recorder
}

func TestTheWebhookTakesOnlyFeishusRequests(t *testing.T) {
	const menu, token = "application.bot.menu_v6", fakefeishu.VerificationToken
	r := newRig(t, fakefeishu.Options{Webhook: true})
	aged := func(age time.Duration) *http.Request { return hook(menu, token, time.Now().Add(-age)) }
	with := func(header, value string) *http.Request {
		request := aged(0)
		request.Header.Set(header, value)
		return request
	}
	dated := func(age time.Duration) *http.Request {
		request, timestamp := aged(age), time.Now().String()
		body, _ := request.GetBody()
		content, _ := io.ReadAll(body)
		signed := timestamp + request.Header.Get("X-Lark-Request-Nonce") + fakefeishu.EncryptKey + string(content)
		request.Header.Set("X-Lark-Request-Timestamp", timestamp)
		request.Header.Set("X-Lark-Signature", fmt.Sprintf("%x", sha256.Sum256([]byte(signed))))
		return request
	}
	raw := func(body string) *http.Request { return httptest.NewRequest("POST", "/", strings.NewReader(body)) }
	assert.Equal(t, 503, serve(r.bot, aged(0)).Code)
	assert.Equal(t, 404, serve(newRig(t, fakefeishu.Options{}).run().bot, aged(0)).Code)
	r.run()

	for name, request := range map[string]*http.Request{
		"unsigned":        with("X-Lark-Signature", ""),
		"wrongly signed":  with("X-Lark-Request-Nonce", "another"),
		"wrong token":     hook(menu, "another", time.Now()),
		"stale":           aged(9 * time.Hour),
		"stale body":      dated(9 * time.Hour),
		"from the future": aged(-9 * time.Hour),
		"stale tap":       hook("card.action.trigger", token, time.Now().Add(-10*time.Minute)),
		"plain":           raw(`{"header":{"event_type":"` + menu + `","token":"` + token + `"},"event":{}}`),
		"empty":           raw(""),
		"wrong challenge": fakefeishu.Signed("/", []byte(`{"type":"url_verification","token":"another","challenge":"c"}`), time.Now()),
	} {
		assert.Equal(t, 401, serve(r.bot, request).Code, name)
	}
	noise := rand.NewChaCha8([32]byte{})
	for range 200 {
		garbage := make([]byte, 256)
		_, _ = noise.Read(garbage)
		assert.Equal(t, 401, serve(r.bot, raw(`{"encrypt":"`+base64.StdEncoding.EncodeToString(garbage)+`"}`)).Code)
	}
	assert.Equal(t, 413, serve(r.bot, raw(strings.Repeat(" ", 1<<20+1))).Code)
	assert.Equal(t, 405, serve(r.bot, httptest.NewRequest("GET", "/", nil)).Code)
	assert.Empty(t, r.heard())

	assert.Equal(t, 200, serve(r.bot, aged(7*time.Hour+6*time.Minute)).Code, "the last retry")
	assert.Equal(t, 200, serve(r.bot, dated(0)).Code)
	assert.Len(t, r.heard(), 2)

	challenge := fakefeishu.Signed("/", []byte(`{"type":"url_verification","token":"`+token+`","challenge":"c"}`), time.Now())
	clear(challenge.Header)
	assert.JSONEq(t, `{"challenge":"c"}`, serve(r.bot, challenge).Body.String())
}
