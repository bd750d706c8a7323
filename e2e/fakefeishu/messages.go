package fakefeishu

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"time"

	"daybook/e2e/screen"
)

// The endpoints about messages. Each runs with the lock held.

const (
	uuidLife   = time.Hour
	recallLife = 24 * time.Hour
	cardLife   = 14 * 24 * time.Hour
	// ackTransit is how long an answer that left before an update may still take to be read.
	ackTransit = 150 * time.Millisecond
)

type message struct {
	id, sender, kind, content string
	chat                      *conversation
	root, thread              string
	mentions                  []Object
	created                   time.Time
	deleted                   bool

	version int
	view    view
	file    *screen.File
	// taps counts callbacks that await their answer; raced says that an update came meanwhile.
	taps  int
	raced bool
}

func (w *Workspace) add(m *message) *message {
	m.id, m.created, m.version = w.newID("om_"), w.options.Now(), 1
	w.messages[m.id], m.chat.messages = m, append(m.chat.messages, m)
	return m
}

// thread makes m a reply in root's thread.
func (w *Workspace) thread(m, root *message) {
	if root.thread == "" {
		root.thread = w.newID("omt_")
	}
	m.root, m.thread = cmp.Or(root.root, root.id), root.thread
}

func (w *Workspace) send(r Request) Answer {
	var body struct {
		To            string `json:"receive_id"`
		Type          string `json:"msg_type"`
		Content, UUID string
		InThread      bool `json:"reply_in_thread"`
	}
	if !r.decode(&body) || len(body.UUID) > 50 {
		return w.refuse(r, 99992402, "field validation failed")
	}
	m := &message{sender: BotID, kind: body.Type, content: body.Content}
	parent := w.messages[r.PathValue("id")]
	switch idType := r.URL.Query().Get("receive_id_type"); {
	case r.Pattern == ReplyRoute && (parent == nil || parent.deleted):
		return recalled()
	case r.Pattern == ReplyRoute && body.InThread && w.options.NoThreads:
		return Answer{Code: 230071, Message: "The group does not support reply in thread"}
	case r.Pattern == ReplyRoute:
		m.chat, m.root = parent.chat, cmp.Or(parent.root, parent.id)
	case idType == "chat_id":
		if m.chat = w.chats[body.To]; m.chat == nil {
			return Answer{Code: 230002, Message: "The bot can not be outside the group"}
		}
	case idType == "open_id":
		if w.users[body.To] == nil || w.users[body.To].Outsider {
			return Answer{Code: 230013, Message: "Bot has NO availability to this user"}
		}
		m.chat = w.chats[directID(body.To)]
	default:
		return w.refuse(r, 99992402, "unknown receive_id_type")
	}
	if m.chat.direct && w.users[m.chat.members[0]].blocked {
		return Answer{Code: 230029, Message: "User has resigned"}
	}
	if w.exceeds(m.chat.id, 5, time.Second) {
		return chatLimited()
	}
	if earlier := w.uuids[body.UUID]; body.UUID != "" && earlier != nil && w.age(earlier) < uuidLife {
		return Answer{Data: earlier.object(true)}
	}
	if refusal := w.fill(r, m); refusal.Code != 0 {
		return refusal
	}
	if parent != nil && body.InThread {
		w.thread(m, parent)
	}
	w.uuids[body.UUID] = w.add(m)
	return Answer{Data: m.object(true)}
}

// fill reads a message's content into what it shows.
func (w *Workspace) fill(r Request, m *message) Answer {
	switch m.kind {
	case "interactive":
		if len(r.Content) > maxCardBytes {
			return w.refuse(r, 230025, "the request is larger than 30 KB")
		}
		shown, err := w.show(m.content)
		if err != nil {
			return w.refuse(r, 230099, err.Error())
		}
		m.view = shown
	case "file":
		var content struct {
			Key string `json:"file_key"`
		}
		_ = json.Unmarshal([]byte(m.content), &content)
		file, found := w.files[content.Key]
		if !found {
			return w.refuse(r, 230001, "no such file_key")
		}
		m.file, m.content = &file, encode(Object{"file_key": content.Key, "file_name": file.Name})
	default:
		return w.refuse(r, 230001, "the fake shows only cards and files, not "+m.kind)
	}
	return Answer{}
}

// show reads a card and records its pings.
func (w *Workspace) show(content string) (view, error) {
	shown, err := readCard(content)
	for _, ping := range shown.pings {
		w.fault("ping: %s", ping)
	}
	return shown, err
}

func (w *Workspace) age(m *message) time.Duration { return w.options.Now().Sub(m.created) }

func recalled() Answer { return Answer{Code: 230011, Message: "The message was withdrawn"} }

func (w *Workspace) update(r Request) Answer {
	var body struct{ Content string }
	m := w.messages[r.PathValue("id")]
	if m == nil || m.sender != BotID || m.kind != "interactive" || !r.decode(&body) {
		return w.refuse(r, 230001, "not one of the bot's cards, or not a card")
	}
	for began := time.Now(); m.taps > 0 && time.Since(began) < ackTransit; {
		w.mu.Unlock()
		time.Sleep(time.Millisecond)
		w.mu.Lock()
	}
	switch {
	case m.deleted:
		return recalled()
	case w.age(m) > cardLife:
		return Answer{Code: 230031, Message: "Message can only be modified within 14 days after sending"}
	case w.exceeds(m.id, 5, time.Second):
		return chatLimited()
	}
	next := &message{kind: m.kind, content: body.Content}
	if refusal := w.fill(r, next); refusal.Code != 0 {
		return refusal
	}
	m.content, m.view, m.version, m.raced = next.content, next.view, m.version+1, m.taps > 0
	return Answer{}
}

func (w *Workspace) recall(r Request) Answer {
	switch m := w.messages[r.PathValue("id")]; {
	case m == nil || m.sender != BotID:
		return w.refuse(r, 230001, "not one of the bot's messages")
	case m.deleted:
		return recalled()
	case w.age(m) > recallLife:
		return Answer{Code: 230009, Message: "Message has expired when recall message"}
	default:
		m.deleted = true
		return Answer{}
	}
}

func (w *Workspace) upload(r Request) Answer {
	file, header, err := r.FormFile("file")
	if err != nil || header.Size == 0 || header.Size > 30<<20 || r.FormValue("file_type") != "stream" || r.FormValue("file_name") == "" {
		return w.refuse(r, 234001, "a file needs a type, a name and 1 byte to 30 MB of content")
	}
	defer file.Close()
	content, _ := io.ReadAll(file)
	key := w.newID("file_v3_")
	w.files[key] = screen.File{Name: r.FormValue("file_name"), Content: content}
	return Answer{Data: Object{"file_key": key}}
}

func (w *Workspace) getMessage(r Request) Answer {
	m := w.messages[r.PathValue("id")]
	if m == nil || m.deleted {
		return Answer{Code: 230110, Message: "Action unavailable as the message has been deleted"}
	}
	return Answer{Data: Object{"items": []Object{m.object(false)}}}
}

func (w *Workspace) history(r Request) Answer {
	id, ofThread := r.FormValue("container_id"), r.FormValue("container_id_type") == "thread"
	chat := w.chats[id]
	if ofThread {
		for _, m := range w.messages {
			if m.thread == id {
				chat = m.chat
				break
			}
		}
	}
	if chat == nil {
		return Answer{Code: 230002, Message: "The bot can not be outside the group"}
	}
	if !chat.direct && !w.granted("im:message.group_msg") {
		return Answer{Code: 230027, Message: "Lack of necessary permissions: im:message.group_msg"}
	}
	start, _ := strconv.ParseInt(r.FormValue("start_time"), 10, 64)
	found := slices.DeleteFunc(slices.Clone(chat.messages), func(m *message) bool {
		if ofThread {
			return m.thread != id
		}
		return m.root != "" && m.thread != "" || m.created.Unix() < start
	})
	if r.FormValue("sort_type") == "ByCreateTimeDesc" {
		slices.Reverse(found)
	}
	return Page(r, found, 50, func(m *message) Object { return m.object(r.FormValue("card_msg_content_type") == "user_card_content") })
}

// object is a message as the API returns it. A card's own JSON comes only on request.
func (m *message) object(original bool) Object {
	content, sender := m.content, Object{"id": m.sender, "id_type": "open_id", "sender_type": "user"}
	if m.sender == BotID {
		sender = Object{"id": AppID, "id_type": "app_id", "sender_type": "app"}
	}
	if m.deleted {
		content = "This message was recalled"
	} else if m.kind == "interactive" && !original {
		content = `{"title":null,"elements":[[{"tag":"text","text":"请升级至最新版本客户端，以查看内容"}]]}`
	}
	var mentions []Object
	for _, each := range m.mentions {
		mentions = append(mentions, Object{"key": each["key"], "name": each["name"], "id": BotID, "id_type": "open_id"})
	}
	return Object{
		"message_id": m.id, "chat_id": m.chat.id, "root_id": m.root, "thread_id": m.thread, "msg_type": m.kind, "mentions": mentions,
		"create_time": millis(m.created), "deleted": m.deleted, "sender": sender, "body": Object{"content": content},
	}
}
