package slack

import (
	"context"
	"strings"
	"time"

	"daybook/adapters/internal/ratelimit"
)

// Windows are 3% longer than Slack's, for calls that overtake each other on the way.
const (
	second = 1030 * time.Millisecond
	minute = 60 * second
)

// perMinute is a method's documented rate.
func perMinute(method string) int {
	switch method {
	case "users.list", "conversations.list":
		return 20
	case "users.info", "conversations.members", "views.publish", "files.getUploadURLExternal", "files.completeUploadExternal":
		return 100
	case "chat.postMessage", "auth.test":
		return 300 // "several hundred"
	}
	return 50
}

// pace waits until Slack's rates allow a call, or advises a snooze if that is further off than timeout.
func (p *Platform) pace(ctx context.Context, timeout time.Duration, method, conversation string) error {
	if p.config.Unpaced {
		return nil
	}
	share := ratelimit.Share(perMinute(method), p.config.Replicas)
	var perConversation ratelimit.Limit
	switch {
	case method == "chat.postMessage" && conversation != "":
		perConversation = ratelimit.Limit{Subject: method + " " + conversation, Calls: 1, Per: second}
	case strings.HasPrefix(conversation, "D"): // one person's DM leaves half for everyone else
		perConversation = ratelimit.Limit{Subject: method + " " + conversation, Calls: max(share/2, 1), Per: minute}
	}
	done, err := p.limiter.Wait(ctx, timeout, ratelimit.Limit{Subject: method, Calls: share, Per: minute}, perConversation)
	if err == nil {
		done() // a call counts from its start, which the longer windows allow for
	}
	return err
}
