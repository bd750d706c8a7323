package feishu

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strings"

	"daybook/adapters/feishu/cards"
	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
)

// The events and the callback that the app subscribes to.
const (
	messageReceived = "im.message.receive_v1"
	messageRecalled = "im.message.recalled_v1"
	menuClicked     = "application.bot.menu_v6"
	userJoined      = "im.chat.member.user.added_v1"
	userLeft        = "im.chat.member.user.deleted_v1"
	inviteWithdrawn = "im.chat.member.user.withdrawn_v1"
	botJoined       = "im.chat.member.bot.added_v1"
	userUpdated     = "contact.user.updated_v3"
	userResigned    = "contact.user.deleted_v3"
	cardClicked     = "card.action.trigger"
)

// envelope is what arrives by either transport.
type envelope struct {
	Header struct {
		ID      string        `json:"event_id"`
		Type    string        `json:"event_type"`
		Created openapi.Stamp `json:"create_time"`
		Token   string
	}
	Event json.RawMessage

	Type, Token, Challenge string // of the webhook's address check
}

type user struct {
	OpenID string `json:"open_id"`
}

type eventMessage struct {
	ID       string        `json:"message_id"`
	Chat     string        `json:"chat_id"`
	ChatType string        `json:"chat_type"`
	Root     string        `json:"root_id"`
	Type     string        `json:"message_type"`
	Created  openapi.Stamp `json:"create_time"`
	Content  string
	Mentions []mention
}

// inbound is an event to answer. One without a Kind is only acknowledged.
type inbound struct {
	chat.Event
	clicked  string // the message's id, if this is a card callback
	formMark string
	place    cards.Place // passed on to a card that replaces the message, so that history still finds it
}

// decode never fails: a payload that cannot be read now could not be read when redelivered either.
func (p *Platform) decode(e envelope) inbound {
	var in inbound
	var err error
	switch e.Header.Type {
	case messageReceived:
		in.Event, err = parse(e, p.fromMessageEvent)
	case messageRecalled:
		in.Event, err = parse(e, fromRecall)
	case menuClicked:
		in.Event, err = parse(e, fromMenuClick)
	case userJoined, userLeft, inviteWithdrawn, botJoined:
		in.Event, err = parse(e, fromMembersChange)
	case userUpdated, userResigned:
		in.Event, err = parse(e, fromUserChange)
		in.Profile.Outsider = in.Profile.Outsider || e.Header.Type == userResigned
	case cardClicked:
		in, err = parse(e, fromCallback)
	}
	if err != nil {
		p.log.Warn("feishu: unreadable event", "type", e.Header.Type, "id", e.Header.ID, "error", err)
	}
	in.ID = cmp.Or(in.ID, qualified(e.Header.ID))
	return in
}

func parse[Body, Result any](e envelope, convert func(Body) Result) (result Result, err error) {
	var body Body
	if err := json.Unmarshal(e.Event, &body); err != nil {
		return result, err
	}
	return convert(body), nil
}

type messageEvent struct {
	Sender struct {
		ID   user   `json:"sender_id"`
		Type string `json:"sender_type"`
	}
	Message eventMessage
}

func (p *Platform) fromMessageEvent(body messageEvent) chat.Event {
	if body.Sender.Type != "user" {
		return chat.Event{}
	}
	return p.fromMessage(body.Message, body.Sender.ID.OpenID)
}

// fromMessage gives the event its message's id, since Feishu may repeat a message under a new event id.
func (p *Platform) fromMessage(m eventMessage, openID string) chat.Event {
	r := parseText(m, *p.botID.Load())
	event := chat.Event{ID: qualified(m.ID), From: personID(openID), At: m.Created.Time()}
	if m.ChatType != "p2p" {
		event.Channel = channelID(m.Chat)
	}
	switch {
	case event.Channel == "" || r.addressed:
		event.Kind, event.Text, event.Attached = chat.Message, r.text, r.attached
	case r.text != "":
		// A message does not say whether its group is public, so none is taken to be.
		event.Kind, event.Post = chat.Posted, chat.Post{ID: m.ID, Thread: m.Root, Text: r.text, URL: p.chatLink(m.Chat), Private: true}
	}
	return event
}

func (p *Platform) chatLink(chatID string) string {
	host := "applink.feishu.cn"
	if strings.HasSuffix(p.config.APIURL, "larksuite.com") {
		host = "applink.larksuite.com"
	}
	return "https://" + host + "/client/chat/open?openChatId=" + url.QueryEscape(chatID)
}

// fromRecall has no From: Feishu does not say whose message it was.
func fromRecall(m eventMessage) chat.Event {
	return chat.Event{Kind: chat.Posted, Channel: channelID(m.Chat), Post: chat.Post{ID: m.ID, Private: true, Deleted: true}}
}

func fromMembersChange(m eventMessage) chat.Event {
	return chat.Event{Kind: chat.MembersChanged, Channel: channelID(m.Chat)}
}

func fromUserChange(body struct{ Object contact }) chat.Event {
	profile := body.Object.profile()
	return chat.Event{Kind: chat.ProfileChanged, From: profile.ID, Profile: profile}
}

type menuClick struct {
	Operator struct {
		ID user `json:"operator_id"`
	}
	Key string `json:"event_key"`
}

// fromMenuClick reads a menu key as its command: "report_history" is "/report history".
func fromMenuClick(body menuClick) chat.Event {
	return chat.Event{Kind: chat.Message, From: personID(body.Operator.ID.OpenID), Text: "/" + strings.ReplaceAll(body.Key, "_", " ")}
}

type callback struct {
	Operator user
	Action   struct {
		Name   string
		Value  cards.Value
		Inputs map[string]string `json:"form_value"`
	}
	Context struct {
		Message string `json:"open_message_id"`
		Chat    string `json:"open_chat_id"`
	}
}

func fromCallback(body callback) inbound {
	m := message{id: body.Context.Message}
	if body.Action.Value.Shared {
		m.group = body.Context.Chat
	}
	in := inbound{clicked: m.id, Event: chat.Event{
		From: personID(body.Operator.OpenID), Channel: channelID(m.group), Message: m.ID(), Action: body.Action.Value.Action,
		// Everyone in a group sees the same card, so nothing personal may take its place.
		CanToast: true, CanReplace: m.group == "",
	}}
	if in.CanReplace {
		in.place = body.Action.Value.Place
	}
	in.Kind, in.formMark = cards.Pressed(body.Action.Name)
	if in.Kind == chat.Submitted {
		in.Values = cards.Answers(body.Action.Inputs)
	}
	return in
}
