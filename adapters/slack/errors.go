package slack

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	sdk "github.com/slack-go/slack"

	"daybook/bot/chat"
	"daybook/store/retry"
)

// defaultRetryAfter is the pause after a rate limit that comes without Retry-After.
const defaultRetryAfter = 5 * time.Second

// classify adds retry advice to a failed call's error. Any other error, such as a
// timeout, a 5xx or fatal_error, is transient, and the call may have taken effect.
func classify(err error) error {
	if limited, ok := errors.AsType[*sdk.RateLimitedError](err); ok {
		return retry.Snooze(err, max(limited.RetryAfter, time.Second))
	}
	if status, ok := errors.AsType[sdk.StatusCodeError](err); ok && status.Code == http.StatusTooManyRequests {
		return retry.Snooze(err, defaultRetryAfter)
	}
	refusal, _ := errors.AsType[sdk.SlackErrorResponse](err)
	if strings.HasPrefix(refusal.Err, "restricted_action") {
		refusal.Err = "restricted_action"
	}
	switch refusal.Err {
	case "ratelimited", "rate_limited":
		return retry.Snooze(err, defaultRetryAfter)
	case "missing_scope":
		return retry.NeedsOperator(fmt.Errorf("%w: the app needs %s", err, refusal.Needed))
	case "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive",
		"not_allowed_token_type", "messages_tab_disabled", "message_limit_exceeded":
		return retry.NeedsOperator(err)
	case "channel_not_found", "not_in_channel", "is_archived", "is_inactive", "restricted_action", "posting_to_channel_denied",
		"user_not_found", "user_not_visible", "user_disabled", "cannot_dm_bot", "app_access_restricted":
		return retry.Permanent(fmt.Errorf("%w: %w", chat.ErrUnreachable, err))
	case "message_not_found", "cant_update_message", "cant_delete_message", "edit_window_closed":
		return retry.Permanent(fmt.Errorf("%w: %w", chat.ErrTooOld, err))
	case "invalid_blocks", "invalid_blocks_format", "invalid_arguments", "msg_blocks_too_long", "msg_too_long", "no_text",
		"view_too_large", "expired_trigger_id", "exchanged_trigger_id":
		return retry.Permanent(err)
	}
	return err
}

// codeOf is Slack's name for an error, if it gave one.
func codeOf(err error) string {
	refusal, _ := errors.AsType[sdk.SlackErrorResponse](err)
	return refusal.Err
}
