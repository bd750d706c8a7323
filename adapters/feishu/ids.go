package feishu

import (
	"strings"

	"daybook/bot/chat"
	"daybook/bot/work"
)

// qualified prefixes one of Feishu's ids with the platform's name.
func qualified(id string) string {
	if id == "" {
		return ""
	}
	return Name + ":" + id
}

func personID(openID string) work.PersonID { return work.PersonID(qualified(openID)) }

func channelID(chatID string) work.ChannelID { return work.ChannelID(qualified(chatID)) }

// native takes the platform's name off an id.
func native[ID ~string](id ID) string { return strings.TrimPrefix(string(id), Name+":") }

// message is a sent message and, unless it is in a DM, its group.
type message struct{ group, id string }

func (m message) ID() chat.MessageID {
	if m.group == "" {
		return chat.MessageID(m.id)
	}
	return chat.MessageID(m.group + "/" + m.id)
}

func parseMessage(id chat.MessageID) message {
	if group, rest, ok := strings.Cut(string(id), "/"); ok {
		return message{group, rest}
	}
	return message{id: string(id)}
}
