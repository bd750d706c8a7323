package slack

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/store/retry"
)

const (
	name   = "slack"
	prefix = name + ":"
)

func personID(user string) work.PersonID      { return work.PersonID(prefix + user) }
func channelID(channel string) work.ChannelID { return work.ChannelID(prefix + channel) }

// bare is Slack's own part of an id.
func bare[ID ~string](id ID) string { return strings.TrimPrefix(string(id), prefix) }

// messageID joins a conversation to a message's timestamp or a file's id.
func messageID(channel, item string) chat.MessageID {
	return chat.MessageID(prefix + channel + "/" + item)
}

func parseMessageID(id chat.MessageID) (channel, item string, err error) {
	channel, item, _ = strings.Cut(bare(id), "/")
	if channel == "" || item == "" {
		return "", "", retry.Permanent(fmt.Errorf("%q is not a Slack message", id))
	}
	return channel, item, nil
}

// timestamp writes a time as Slack does: 1700000000.000100.
func timestamp(t time.Time) string {
	micros := max(t.UnixMicro(), 0)
	return fmt.Sprintf("%d.%06d", micros/1e6, micros%1e6)
}

// timeOf reads a timestamp, or gives the zero time.
func timeOf(ts string) time.Time {
	micros, err := strconv.ParseInt(strings.Replace(ts, ".", "", 1), 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}
