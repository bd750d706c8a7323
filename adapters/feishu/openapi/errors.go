package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	larkcore "github.com/larksuite/oapi-sdk-go/v3/core"

	"daybook/bot/chat"
	"daybook/store/retry"
)

// Codes that callers act on.
const (
	CodeRecallExpired = 230009
	CodeRecalled      = 230011
	CodeNoThreads     = 230071
	CodeDeleted       = 230110
	CodeDuplicate     = 40000000
	codeTenantToken   = 99991663
)

// Outcomes that callers act on, besides those of package chat.
var (
	ErrScope     = errors.New("a scope is missing; `daybook doctor` names it")
	ErrUserToken = errors.New("the user's token has expired")
)

// Error is Feishu's refusal of a call.
type Error struct {
	Call    string
	Status  int
	Code    int
	Message string
}

func (e Error) Error() string {
	return fmt.Sprintf("feishu: %s: %s (code %d, HTTP %d)", e.Call, e.Message, e.Code, e.Status)
}

// CodeOf is Feishu's code in err, or zero.
func CodeOf(err error) int {
	refusal, _ := errors.AsType[Error](err)
	return refusal.Code
}

// errorOf reads the code before the status: a rate limit may come as 400, and a spent quota as 429.
func errorOf(call string, resp *larkcore.ApiResp) error {
	var body struct {
		Code int
		Msg  string
	}
	if json.Unmarshal(resp.RawBody, &body) != nil {
		body.Msg = "the answer is not from Feishu's API"
	} else if body.Code == 0 && resp.StatusCode == http.StatusOK {
		return nil
	}
	// A refused card's value may be someone's draft, and errors reach logs and admins.
	body.Msg, _, _ = strings.Cut(body.Msg, "ErrorValue:")
	err := Error{call, resp.StatusCode, body.Code, body.Msg}
	wrap := func(outcome error) error { return fmt.Errorf("%w: %w", outcome, err) }
	switch err.Code {
	case 99991403:
		return retry.NeedsOperator(wrap(errors.New("the tenant has used all of this month's API calls")))
	case 230006:
		return retry.NeedsOperator(wrap(errors.New("the app's bot is not enabled")))
	case 230027, 99991672, 99991679:
		return retry.NeedsOperator(wrap(ErrScope))
	case 99991668, 99991677:
		return retry.NeedsOperator(wrap(ErrUserToken))
	case 230002, 230013, 230029, 230053, 232009, 232011:
		return retry.Permanent(wrap(chat.ErrUnreachable))
	case 230031, CodeRecallExpired, CodeRecalled, CodeDeleted:
		return retry.Permanent(wrap(chat.ErrTooOld))
	case 230001, 230025, 230028, 230099, 99992402, CodeNoThreads, CodeDuplicate:
		return retry.Permanent(err)
	}
	if err.Code == 99991400 || err.Code == 230020 || err.Status == http.StatusTooManyRequests {
		seconds, _ := strconv.Atoi(resp.Header.Get("x-ogw-ratelimit-reset"))
		return retry.Snooze(err, time.Duration(max(seconds, 1))*time.Second)
	}
	return err
}
