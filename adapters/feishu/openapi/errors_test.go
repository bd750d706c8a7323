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
		verdict retry.Verdict
		outcome error
	}{
		{400, []int{99991400, 230020}, retry.Later, nil},
		{429, []int{99991400, 0}, retry.Later, nil},
		{429, []int{99991403}, retry.AskHelp, nil},
		{400, []int{230049}, retry.Again, nil},
		{500, []int{0, 1}, retry.Again, nil},
		{400, []int{230002, 230013, 230029, 230053, 232009}, retry.Stop, chat.ErrUnreachable},
		{400, []int{230011, 230031}, retry.Stop, chat.ErrTooOld},
		{400, []int{230001, 230025, 230028, 230099, 99992402}, retry.Stop, nil},
		{400, []int{230006}, retry.AskHelp, nil},
		{400, []int{230027, 99991672, 99991679}, retry.AskHelp, ErrScope},
		{401, []int{99991668, 99991677}, retry.AskHelp, ErrUserToken},
	} {
		for _, code := range want.codes {
			err := failure("GET x", &larkcore.ApiResp{
				StatusCode: want.status, Header: http.Header{"X-Ogw-Ratelimit-Reset": {"7"}}, RawBody: fmt.Appendf(nil, `{"code":%d}`, code),
			})
			advice := retry.AdviceOf(err)
			assert.Error(t, err, code)
			assert.Equal(t, want.verdict, advice.Verdict, code)
			assert.Equal(t, code, CodeOf(err))
			if want.outcome != nil {
				assert.ErrorIs(t, err, want.outcome, code)
			}
			if want.verdict == retry.Later {
				assert.Equal(t, 7*time.Second, advice.Wait)
			}
		}
	}
	assert.Error(t, failure("GET x", &larkcore.ApiResp{StatusCode: 200, RawBody: []byte("<html>Sign in</html>")}))
}

func TestARefusalDoesNotQuoteTheCard(t *testing.T) {
	err := failure("POST x", &larkcore.ApiResp{StatusCode: 400, RawBody: []byte(
		`{"code":230099,"msg":"Failed to create card content, ext=ErrCode: 11310; ErrMsg: too long; ErrorValue: the merger;"}`)})
	assert.ErrorContains(t, err, "too long")
	assert.NotContains(t, err.Error(), "merger")
}
