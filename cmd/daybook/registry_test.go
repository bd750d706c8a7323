package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/driver"
	"daybook/adapters/feed"
	"daybook/adapters/terminal"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/cmd/daybook/registry"
	"daybook/store"
	"daybook/store/bolt"
	"daybook/store/retry"
)

// pigeon is a made-up chat platform with one channel, whose one member is mei. It is its own configuration.
type pigeon struct {
	Loft  string `yaml:"loft"`
	Token string `yaml:"token"`
	*pigeonPost
}

// pigeonPost is the platform's side.
type pigeonPost struct {
	opened atomic.Int32
	events chan chat.Event
	sent   sync.Map // by key
}

func (p *pigeon) Open(driver.Env) (driver.Client, error) { p.opened.Add(1); return p, nil }
func (*pigeon) Name() string                             { return "pigeon" }
func (*pigeon) Fits(chat.Card) bool                      { return true }

func (p *pigeon) Connect(context.Context) error {
	if p.Token != "seed" {
		return retry.NeedsOperator(errors.New("pigeon.token was refused"))
	}
	return nil
}

func (p *pigeon) Check(context.Context) []work.Check {
	return []work.Check{{Subject: "pigeon loft " + p.Loft}}
}

func (*pigeon) CheckChannel(_ context.Context, id work.ChannelID) work.Check {
	return work.Check{Subject: "channel " + string(id)}
}

func (*pigeon) Channels(context.Context) ([]chat.Channel, error) {
	return []chat.Channel{{ID: "pigeon:roof", Name: "roof"}}, nil
}

func (*pigeon) Members(context.Context, work.ChannelID) ([]chat.Profile, error) {
	return []chat.Profile{{ID: "pigeon:mei", Name: "Mei", Email: "mei@example.com"}}, nil
}

func (p *pigeon) Run(ctx context.Context, handle chat.Handler) error {
	for {
		select {
		case event := <-p.events:
			_, _ = handle(ctx, event)
		case <-ctx.Done():
			return nil
		}
	}
}

func (p *pigeon) Send(ctx context.Context, m chat.Outgoing) (chat.MessageID, error) {
	return chat.MessageID(m.Key), p.Update(ctx, chat.MessageID(m.Key), m.Card)
}

func (p *pigeon) Update(_ context.Context, id chat.MessageID, card chat.Card) error {
	p.sent.Store(id, card)
	return nil
}

func (*pigeon) Delete(context.Context, chat.MessageID) error { return nil }

func (p *pigeonPost) shows(text string) bool {
	for _, card := range p.sent.Range {
		if strings.Contains(terminal.Text(card.(chat.Card)), text) {
			return true
		}
	}
	return false
}

// anvil is a made-up forge, in which two accounts each opened a request just now.
type anvil struct {
	driver.Endpoint `yaml:",inline"`
}

func (a *anvil) Open(feed.Access) (feed.Service, error)     { return a, nil }
func (*anvil) Name() string                                 { return "Anvil" }
func (*anvil) Host() string                                 { return "anvil.example.com" }
func (*anvil) Find(context.Context, string) (string, error) { return "", nil }

func (*anvil) Projects(_ context.Context, name string) ([]feed.Project, error) {
	return []feed.Project{{Path: name}}, nil
}

func (*anvil) Changes(_ context.Context, _ feed.Project, opts feed.ListOptions) (changes feed.Changes, _ error) {
	at := opts.Now.Add(-time.Minute)
	for handle, title := range map[string]string{"smith7": "Temper the blade", "striker": "Oil the bellows"} {
		changes.Items = append(changes.Items, feed.Item{
			ID: title, Request: true, Title: title, Updated: at,
			Acts:    []feed.Act{{ID: feed.Opening, Kind: work.RequestOpened, By: feed.Account{Handle: handle}, At: at}},
			History: func(context.Context, *feed.Item) error { return nil },
		})
	}
	return changes, nil
}

func registerPigeonAndAnvil(t *testing.T) *pigeonPost {
	post := &pigeonPost{events: make(chan chat.Event)}
	platforms, forges := registry.Platforms, registry.Forges
	t.Cleanup(func() { registry.Platforms, registry.Forges = platforms, forges })
	registry.Platforms = append(slices.Clip(platforms), driver.Platform{
		Name:      "pigeon",
		NewConfig: func() driver.PlatformConfig { return &pigeon{pigeonPost: post} },
		Setup: driver.Setup{
			Choices:     []driver.Choice{{Name: "Pigeon"}},
			Credentials: []driver.Credential{{Key: "loft"}, {Key: "token", Variable: "PIGEON_TOKEN"}},
		},
	})
	registry.Forges = append(slices.Clip(forges), driver.Forge{
		Name: "anvil", DefaultURL: "https://anvil.example.com", NewConfig: func() driver.ForgeConfig { return new(anvil) },
	})
	return post
}

// everyRow is all that the stopped bot's store holds, as text.
func everyRow(t *testing.T) string {
	db, err := bolt.Open("data", time.Now)
	require.NoError(t, err)
	defer db.Close()
	var rows strings.Builder
	require.NoError(t, db.View(t.Context(), func(r store.Reader) error {
		for _, table := range r.Tables() {
			for row := range r.Scan(table, "", store.Range{}) {
				rows.WriteString(table + " " + row.ID + " " + string(row.Value) + "\n")
			}
		}
		return nil
	}))
	return rows.String()
}

func TestAPlatformAndAForgeNeedOnlyTheirRegistryEntries(t *testing.T) {
	newUser(t)
	post := registerPigeonAndAnvil(t)

	dialog := start(t, "4\nwrong\n\nseed\n", "init", "--loft", "north", "--admin", "pigeon:mei").exits(statusDone)
	for _, said := range []string{"1 Slack, 2 Feishu, 3 Lark, 4 Pigeon:", "token (not shown as you type):", "pigeon.token was refused", "loft: [north]"} {
		assert.Contains(t, dialog, said)
	}
	written := readFile(t, "daybook.yaml")
	assert.Contains(t, written, "pigeon:\n  loft: \"north\"\n  token: ${PIGEON_TOKEN}\n")

	writeFile(t, "daybook.yaml", "pigeon:\n  lfot: x\nanvil: {token: [t]}")
	refusal := daybook(t, "serve")
	refusal.exits(statusRefused)
	assert.Contains(t, refusal.errs.String(), "line 2: pigeon.lfot: unknown key; the keys here are loft, token")
	assert.Contains(t, refusal.errs.String(), "line 3: anvil.token: must be one value")

	now := time.Now().In(time.FixedZone("", 8*3600)) // the hours keep the day from turning during the test
	writeFile(t, "daybook.yaml", written+"    anvil: [swords]\nanvil: {token: t}\nbackup: {folder: backups}\n"+
		"people: {'pigeon:mei': {emails: mei@example.com, anvil: smith7}}\n"+
		"hours: "+now.Add(-2*time.Hour).Format("15:04-")+now.Add(2*time.Hour).Format("15:04"))
	checks := daybook(t, "doctor").exits(statusDone)
	for _, line := range []string{"ok    pigeon loft north", "ok    channel pigeon:roof", "ok    Anvil swords", "match nobody: striker\n"} {
		assert.Contains(t, checks, line)
	}

	post.opened.Store(0)
	assert.Contains(t, start(t, "/report\n", "chat", "--email", "mei@example.com").exits(statusDone), "the blade")
	assert.Zero(t, post.opened.Load(), "daybook chat must leave a serving bot's platform alone")
	assert.NoDirExists(t, "backups")
	assert.NoDirExists(t, "data")

	bot := daybook(t, "serve")
	bot.prints("serving") // or status could take the store first
	eventually(t, func() bool {
		return strings.Contains(daybook(t, "status", "--json").output(), `"people": 1`)
	}, &bot.errs)
	post.events <- chat.Event{ID: "1", Kind: chat.Message, From: "pigeon:mei", Text: "/report"}
	eventually(t, func() bool { return post.shows("the blade") }, &bot.errs)
	bot.terminate()
	bot.exits(statusDone)
	require.Contains(t, everyRow(t), "smith7")

	daybook(t, "forget", "--yes", "pigeon:mei").exits(statusDone)
	left := everyRow(t)
	assert.NotContains(t, left, "smith7")
	assert.Contains(t, left, "striker")
}
