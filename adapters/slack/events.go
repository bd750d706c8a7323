package slack

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	sdk "github.com/slack-go/slack"

	"daybook/bot/chat"
)

// callback is the envelope of the Events API.
type callback struct {
	Type      string
	ID        string `json:"event_id"`
	Challenge string
	Event     json.RawMessage
}

// eventBody has the fields of every event but a message.
type eventBody struct {
	Type       string
	User       json.RawMessage // an id, or in user_change the whole user
	Channel    json.RawMessage
	Tab        string
	Tokens     struct{ Bot []string }
	OldChannel string `json:"old_channel_id"`
	NewChannel string `json:"new_channel_id"`
}

func (p *Platform) fromCallback(c callback) (inbound, error) {
	switch c.Type {
	case "url_verification":
		return inbound{challenge: c.Challenge}, nil
	case "app_rate_limited":
		p.log.Warn("Slack is dropping events: the app is over 30,000 an hour")
	case "event_callback":
		event, err := decodeAs(c.Event, func(body eventBody) (chat.Event, error) { return p.fromEvent(body, c.Event) })
		// Opening the Home changes nothing, and a repeat should show it too.
		if c.ID != "" && event.Kind != chat.OpenedHome {
			event.ID = prefix + c.ID
		}
		return inbound{Event: event}, err
	}
	return inbound{}, nil
}

func (p *Platform) fromEvent(body eventBody, raw json.RawMessage) (chat.Event, error) {
	id := func(field json.RawMessage) string { return strings.Trim(string(field), `"`) }
	switch body.Type {
	case "message":
		return decodeAs(raw, func(m messageEvent) (chat.Event, error) { return p.fromMessage(m), nil })
	case "app_home_opened":
		if body.Tab != "messages" {
			return chat.Event{Kind: chat.OpenedHome, From: personID(id(body.User))}, nil
		}
	case "member_joined_channel", "member_left_channel":
		event := chat.Event{Kind: chat.MembersChanged, Channel: channelID(id(body.Channel))}
		if user := id(body.User); user != p.self.Load().UserID {
			event.From = personID(user)
		}
		return event, nil
	case "user_change":
		return decodeAs(body.User, func(user sdk.User) (chat.Event, error) {
			profile := profileOf(user, p.self.Load())
			p.people.put(profile, time.Now())
			return chat.Event{Kind: chat.ProfileChanged, From: profile.ID, Profile: profile}, nil
		})
	case "tokens_revoked":
		if len(body.Tokens.Bot) > 0 {
			return platformError("slack.bot_token was revoked"), nil
		}
	case "app_uninstalled":
		return platformError("the Slack app was uninstalled"), nil
	case "channel_id_changed":
		return platformError(fmt.Sprintf("channel %s is now %s", channelID(body.OldChannel), channelID(body.NewChannel))), nil
	}
	return chat.Event{}, nil
}

func platformError(reason string) chat.Event {
	return chat.Event{Kind: chat.PlatformError, Problem: chat.Problem{Platform: name, Reason: reason}}
}
