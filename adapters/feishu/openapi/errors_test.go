package openapi

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	larkcore "github.com/larksuite/oapi-sdk-go/v3/core"
	"github.com/stretchr/testify/assert"

	"daybook/bot/chat"
	"daybook/store/retry"
)

func TestEachCodeCarriesItsAdvice(t *testing.T) {
	for _, want := range []struct {
		status  int
		codes   []int
		verdict retry.Kind
		outcome error
	}{
		{400, []int{99991400, 230020}, retry.KindSnooze, nil},
		{429, []int{99991400, 0}, retry.KindSnooze, nil},
		{429, []int{99991403}, retry.KindNeedsOperator, nil},
		{400, []int{230049}, retry.KindTransient, nil},
		{500, []int{0, 1}, retry.KindTransient, nil},
		{400, []int{230002, 230013, 230029, 230053, 232009}, retry.KindPermanent, chat.ErrUnreachable},
		{400, []int{230011, 230031}, retry.KindPermanent, chat.ErrTooOld},
		{400, []int{230001, 230025, 230028, 230099, 99992402}, retry.KindPermanent, nil},
		{400, []int{230006}, retry.KindNeedsOperator, nil},
		{400, []int{230027, 99991672, 99991679}, retry.KindNeedsOperator, ErrScope},
		{401, []int{99991668, 99991677}, retry.KindNeedsOperator, ErrUserToken},
	} {
		for _, code := range want.codes {
			err := errorOf("GET x", &larkcore.ApiResp{
				StatusCode: want.status, Header: http.Header{"X-Ogw-Ratelimit-Reset": {"7"}}, RawBody: fmt.Appendf(nil, `{"code":%d}`, code),
			})
			advice := retry.AdviceOf(err)
			assert.Error(t, err, code)
			assert.Equal(t, want.verdict, advice.Kind, code)
			assert.Equal(t, code, CodeOf(err))
			if want.outcome != nil {
				assert.ErrorIs(t, err, want.outcome, code)
			}
			if want.verdict == retry.KindSnooze {
				assert.Equal(t, 7*time.Second, advice.Wait)
			}
		}
	}
	assert.Error(t, errorOf("GET x", &larkcore.ApiResp{StatusCode: 200, RawBody: []byte("<html>Sign in</html>")}))
}

func TestARefusalDoesNotQuoteTheCard(t *testing.T) {
	err := errorOf("POST x", &larkcore.ApiResp{StatusCode: 400, RawBody: []byte(
		`{"code":230099,"msg":"Failed to create card content, ext=ErrCode: 11310; ErrMsg: too long; ErrorValue: the merger;"}`)})
	assert.ErrorContains(t, err, "too long")
	assert.NotContains(t, err.Error(), "merger")
}
