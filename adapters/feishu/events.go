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
	cardTapped      = "card.action.trigger"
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

type incoming struct {
	ID       string        `json:"message_id"`
	Chat     string        `json:"chat_id"`
	ChatType string        `json:"chat_type"`
	Root     string        `json:"root_id"`
	Type     string        `json:"message_type"`
	Created  openapi.Stamp `json:"create_time"`
	Content  string
	Mentions []mention
}

// arrival is an event to answer. One without a Kind is only acknowledged.
type arrival struct {
	chat.Event
	tapped   string // the message, if this is a card callback
	formMark string
	place    cards.Place // of a card that replaces it, which history must still find
}

// decode never fails: a payload that cannot be read now could not be read when redelivered either.
func (p *Platform) decode(e envelope) arrival {
	var a arrival
	var err error
	switch e.Header.Type {
	case messageReceived:
		a.Event, err = parse(e, p.received)
	case messageRecalled:
		a.Event, err = parse(e, recalled)
	case menuClicked:
		a.Event, err = parse(e, chosen)
	case userJoined, userLeft, inviteWithdrawn, botJoined:
		a.Event, err = parse(e, regrouped)
	case userUpdated, userResigned:
		a.Event, err = parse(e, reprofiled)
		a.Profile.Outsider = a.Profile.Outsider || e.Header.Type == userResigned
	case cardTapped:
		a, err = parse(e, tapped)
	}
	if err != nil {
		p.log.Warn("feishu: unreadable event", "type", e.Header.Type, "id", e.Header.ID, "error", err)
	}
	a.ID = cmp.Or(a.ID, qualified(e.Header.ID))
	return a
}

func parse[Body, Result any](e envelope, convert func(Body) Result) (result Result, err error) {
	var body Body
	if err := json.Unmarshal(e.Event, &body); err != nil {
		return result, err
	}
	return convert(body), nil
}

type receipt struct {
	Sender struct {
		ID   user   `json:"sender_id"`
		Type string `json:"sender_type"`
	}
	Message incoming
}

func (p *Platform) received(body receipt) chat.Event {
	if body.Sender.Type != "user" {
		return chat.Event{}
	}
	return p.written(body.Message, body.Sender.ID.OpenID)
}

// written is known by its message's id, since Feishu may repeat a message under a new event id.
func (p *Platform) written(m incoming, openID string) chat.Event {
	r := read(m, *p.botID.Load())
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

// recalled has no From: Feishu does not say whose message it was.
func recalled(m incoming) chat.Event {
	return chat.Event{Kind: chat.Posted, Channel: channelID(m.Chat), Post: chat.Post{ID: m.ID, Private: true, Deleted: true}}
}

func regrouped(m incoming) chat.Event {
	return chat.Event{Kind: chat.MembersChanged, Channel: channelID(m.Chat)}
}

func reprofiled(body struct{ Object contact }) chat.Event {
	profile := body.Object.profile()
	return chat.Event{Kind: chat.ProfileChanged, From: profile.ID, Profile: profile}
}

type menuClick struct {
	Operator struct {
		ID user `json:"operator_id"`
	}
	Key string `json:"event_key"`
}

// chosen reads a menu key as its command: "report_history" is "/report history".
func chosen(body menuClick) chat.Event {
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

func tapped(body callback) arrival {
	m := message{id: body.Context.Message}
	if body.Action.Value.Shared {
		m.group = body.Context.Chat
	}
	a := arrival{tapped: m.id, Event: chat.Event{
		From: personID(body.Operator.OpenID), Channel: channelID(m.group), Message: m.ID(), Action: body.Action.Value.Action,
		// Everyone in a group sees the same card, so nothing personal may take its place.
		CanToast: true, CanReplace: m.group == "",
	}}
	if a.CanReplace {
		a.place = body.Action.Value.Place
	}
	if a.Kind, a.formMark = cards.Pressed(body.Action.Name); a.Kind == chat.Submitted {
		a.Values = cards.Answers(body.Action.Inputs)
	}
	return a
}
