package feishu_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu"
	"daybook/bot/chat"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/screen"
)

func TestMessagesBecomePlainText(t *testing.T) {
	r := newRig(t, fakefeishu.Options{}).run()
	var mentions []fakefeishu.Object
	for i := 1; i <= 10; i++ {
		mentions = append(mentions, fakefeishu.Object{"key": fmt.Sprint("@_user_", i), "name": string(rune('A' + i - 1))})
	}
	for _, c := range []struct {
		kind, content, text string
		attached            bool
	}{
		{"text", `{"text":"one\n  two <b> \"3\""}`, "one\n  two <b> \"3\"", false},
		{"text", `{"text":"@_user_1 and @_user_10, @_all"}`, "@A and @J, @all", false},
		{"text", `{"text":"[spec](https://example.com/a_(b)) [a@example.com](mailto:a@example.com) m[i](x)"}`, "spec (https://example.com/a_(b)) a@example.com m[i](x)", false},
		{"post", `{"title":"Today","content":[[{"tag":"text","text":"read "},{"tag":"a","text":"spec","href":"https://example.com"}],[],[{"tag":"at","user_id":"@_user_2"},{"tag":"emotion","emoji_type":"OK"}]]}`, "Today\nread spec (https://example.com)\n\n@B[OK]", false},
		{"post", `{"zh_cn":{"title":"","content":[[{"tag":"text","text":"截图"},{"tag":"img","image_key":"k"}],[{"tag":"code_block","text":"go test"}]]}}`, "截图\ngo test", true},
		{"post", `{"content_v2":[[{"tag":"md","text":"- a"},{"tag":"at","user_id":"ou_li","user_name":"李雷"}]]}`, "- a@李雷", false},
		{"image", `{"image_key":"k"}`, "", true},
		{"file", `{"file_key":"k","file_name":"a.pdf"}`, "", true},
		{"audio", `{"file_key":"k","duration":2000}`, "", true},
	} {
		require.NoError(t, r.Emit("im.message.receive_v1", fakefeishu.Object{
			"sender": fakefeishu.Object{"sender_type": "user", "sender_id": fakefeishu.Object{"open_id": "ou_mei"}},
			"message": fakefeishu.Object{
				"message_id": "om_x", "chat_id": "oc_x", "chat_type": "p2p", "create_time": "1772442000000",
				"message_type": c.kind, "content": c.content, "mentions": mentions,
			},
		}))
		assert.Equal(t, chat.Event{ID: "feishu:om_x", Kind: chat.Message, From: mei, At: time.UnixMilli(1772442000000), Text: c.text, Attached: c.attached}, r.last())
	}
	require.NoError(t, r.SendRaw("mei", "sticker", fakefeishu.Object{"file_key": "k"}))
	assert.True(t, r.last().Attached)

	before := len(r.heard())
	require.NoError(t, r.Emit("im.message.receive_v1", fakefeishu.Object{"sender": fakefeishu.Object{"sender_type": "bot"}}))
	require.NoError(t, r.Emit("im.message.receive_v1", fakefeishu.Object{"sender": "unreadable"}))
	assert.Len(t, r.heard(), before)
}

func TestGroupsMenusAndProfiles(t *testing.T) {
	onBothTransports(t, fakefeishu.Options{}, func(t *testing.T, r *rig) {
		require.NoError(t, r.Mention("team", "mei", "/report yesterday"))
		assert.Equal(t, chat.Event{ID: r.last().ID, At: r.last().At, Kind: chat.Message, From: mei, Channel: team, Text: "/report yesterday"}, r.last())

		root, err := r.Post("team", "li", "", "who takes this?")
		require.NoError(t, err)
		id, err := r.Post("team", "mei", root, "I do")
		require.NoError(t, err)
		assert.Equal(t, chat.Posted, r.last().Kind)
		assert.Equal(t, chat.Post{ID: id, Thread: root, Text: "I do", Private: true, URL: "https://applink.feishu.cn/client/chat/open?openChatId=oc_team"}, r.last().Post)
		posted := r.last().ID
		require.NoError(t, r.Recall(id))
		assert.Equal(t, chat.Post{ID: id, Private: true, Deleted: true}, r.last().Post)
		assert.NotEqual(t, posted, r.last().ID)

		for _, change := range []func(channel, user string) error{r.Leave, r.Join} {
			require.NoError(t, change("team", "li"))
			assert.Equal(t, chat.Event{ID: r.last().ID, Kind: chat.MembersChanged, Channel: team}, r.last())
		}
		r.AddUser(screen.User{Handle: "mei", Name: "Mei Lin", Email: "lin@example.com"})
		assert.Equal(t, chat.Profile{ID: mei, Name: "Mei Lin", Email: "lin@example.com"}, r.last().Profile)
		r.AddUser(screen.User{Handle: "mei", Outsider: true})
		assert.Equal(t, chat.Event{ID: r.last().ID, Kind: chat.ProfileChanged, From: mei, Profile: chat.Profile{ID: mei, Outsider: true}}, r.last())
	})
}

func TestEveryMenuItemIsACommand(t *testing.T) {
	r := newRig(t, fakefeishu.Options{}).run()
	var menu struct {
		Bot struct {
			Items []struct {
				Key string `json:"event_key"`
			} `json:"bot_menus"`
		}
	}
	require.NoError(t, json.Unmarshal(feishu.MenuFile.JSON(), &menu))
	var said []string
	for _, item := range menu.Bot.Items {
		if item.Key != "" {
			require.NoError(t, r.Menu("mei", item.Key))
			said = append(said, r.last().Text)
		}
	}
	assert.Equal(t, []string{"/checkin", "/report", "/checkin out", "/report history", "/report team", "/report settings", "/report help"}, said)
}

func TestSplitEventsAreNeverLost(t *testing.T) {
	r := newRig(t, fakefeishu.Options{SplitFrames: true}).run()
	var senders sync.WaitGroup
	for range 20 {
		senders.Go(func() {
			for range 25 {
				_, err := r.Say("mei", strings.Repeat("长", 100))
				assert.NoError(t, err)
			}
		})
	}
	senders.Wait()
	assert.Len(t, r.heard(), 500)
}

func TestASlowEventHoldsUpOnlyItsSender(t *testing.T) {
	r := newRig(t, fakefeishu.Options{}).run()
	started, release := make(chan struct{}), make(chan struct{})
	r.on(func(event chat.Event) (chat.Reply, error) {
		if event.Text == "first" {
			close(started)
			<-release
		}
		return chat.Reply{}, nil
	})
	var acts sync.WaitGroup
	say := func(user, text string) {
		_, err := r.Say(user, text)
		assert.NoError(t, err)
	}
	acts.Go(func() { say("mei", "first") })
	<-started
	acts.Go(func() { say("mei", "second") })
	say("li", "meanwhile")
	assert.Len(t, r.heard(), 2)
	close(release)
	acts.Wait()
	assert.Equal(t, "second", r.last().Text)
}

func TestOnePersonsFloodHoldsUpNobodyElse(t *testing.T) {
	r := newRig(t, fakefeishu.Options{}).run()
	release := make(chan struct{})
	r.on(func(event chat.Event) (chat.Reply, error) {
		if event.From == mei {
			<-release
		}
		return chat.Reply{}, nil
	})
	var started, flood sync.WaitGroup
	for range 700 {
		started.Add(1)
		flood.Go(func() {
			started.Done()
			_, err := r.Say("mei", "again")
			assert.NoError(t, err)
		})
	}
	started.Wait()
	for range 20 {
		if _, err := r.Say("li", "meanwhile"); !assert.NoError(t, err) {
			break
		}
	}
	close(release)
	flood.Wait()
	assert.Len(t, r.heard(), 720)
}

func TestTheConnectionComesBack(t *testing.T) {
	r := newRig(t, fakefeishu.Options{}).run()
	r.FailNext(fakefeishu.BootstrapRoute, fakefeishu.ServerError)
	for range 2 {
		r.DropSockets()
		_, err := r.Say("mei", "still there?")
		require.NoError(t, err)
	}
	require.NoError(t, r.Redeliver())
	events := r.heard()
	require.Len(t, events, 3)
	assert.Equal(t, events[1], events[2])
}

func TestPostsReadsAGroupsHistoryAndThreads(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	post := func(thread, text string) string {
		r.advance(time.Minute)
		id, err := r.Post("team", "mei", thread, text)
		require.NoError(t, err)
		return id
	}
	post("", "too early")
	since := r.now().Add(time.Second)
	post(post("", "question"), "answer")
	require.NoError(t, r.Recall(post("", "taken back")))
	r.send(chat.Outgoing{Channel: team, Card: draft()})
	want := []string{"question", "answer"}
	for i := range 60 {
		want = append(want, fmt.Sprint(i))
		post("", fmt.Sprint(i))
	}
	events, err := r.bot.Posts(t.Context(), team, since)
	require.NoError(t, err)
	var texts []string
	for _, event := range events {
		texts = append(texts, event.Post.Text)
		assert.Equal(t, mei, event.From)
	}
	assert.Equal(t, want, texts)
}
