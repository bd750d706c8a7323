package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu/feishudriver"
	slackadapter "daybook/adapters/slack"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakeslack"
	"daybook/e2e/screen"
)

func mei() screen.User { return screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"} }

func TestInitAsksItsWayToASlackConfiguration(t *testing.T) {
	newUser(t)
	repo, slack := shop(t), fakeslack.New(t, fakeslack.Options{FormWait: -1})
	admin := slack.AddUser(mei())
	slack.AddChannel("general", "mei")
	channel := slack.AddChannel("platform", "mei")
	answers := []string{"teams", "1", fakeslack.AppToken, "xoxb-wrong", fakeslack.AppToken, fakeslack.BotToken, "9", "2", "absent", repo.Dir, "", ""}

	p := start(t, strings.Join(answers, "\r\n")+"\r\n", "init", "--api-url", slack.APIURL())
	_, err := slack.Say("mei", strings.ToLower(p.prints(`direct message: (\w+)\n`)))
	require.NoError(t, err)
	out := p.exits(statusDone)

	for _, said := range []string{"Choose slack, feishu or lark", "api.slack.com/apps?new_app=1", "slack.bot_token was refused", "is not a git repository"} {
		assert.Contains(t, out, said)
	}
	assert.NotContains(t, out+readFile(t, "daybook.yaml"), fakeslack.BotToken)
	info, err := os.Stat("daybook.env")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	c, err := config.Load("")
	require.NoError(t, err)
	assert.Equal(t, fakeslack.BotToken, c.Platforms["slack"].(*slackadapter.Config).BotToken)
	assert.Equal(t, work.Names{string(admin)}, c.Admins)
	assert.Equal(t, work.Settings{Zone: "Asia/Shanghai", Language: work.English, Holidays: "CN"}, c.Org.Defaults)
	assert.Equal(t, []config.Team{{Name: "platform", Channel: channel, Git: []string{repo.Dir}}}, c.Teams)
	assert.Contains(t, slack.Messages("mei")[0].Text, "first admin")
	assert.Empty(t, slack.Faults())
}

func TestInitSetsUpFeishuInChinese(t *testing.T) {
	newUser(t)
	lark := fakefeishu.New(t, fakefeishu.Options{})
	admin := lark.AddUser(mei())
	lark.AddUser(screen.User{Handle: "li", Name: "Li"})
	lark.AddChannel("platform", "mei", "li")

	p := start(t, "飞书\n"+fakefeishu.AppID+"\n"+fakefeishu.AppSecret+"\n", "init", "--lang", "zh", "--api-url", lark.URL, "--team", "平台: ${一组}")
	code := p.prints(`管理员：(\w+)\n`)
	_, _ = lark.Say("li", "ABCDEFGH") // left unacknowledged
	_, err := lark.Say("mei", "口令是 "+code)
	require.NoError(t, err)
	out := p.exits(statusDone)

	for _, said := range []string{"im:message:send_as_bot", "长连接已建立", "im.message.receive_v1"} {
		assert.Contains(t, out, said)
	}
	c, err := config.Load("")
	require.NoError(t, err)
	assert.Equal(t, work.Names{string(admin)}, c.Admins)
	assert.Equal(t, "平台: ${一组}", c.Teams[0].Name)
	assert.Equal(t, fakefeishu.AppSecret, c.Platforms["feishu"].(*feishudriver.Config).AppSecret)
}

func TestInitForScriptsOverwritesNothingUnasked(t *testing.T) {
	newUser(t)
	slack := fakeslack.New(t, fakeslack.Options{})
	slack.AddChannel("platform")
	t.Setenv("SLACK_BOT_TOKEN", fakeslack.BotToken)
	t.Setenv("SLACK_APP_TOKEN", fakeslack.AppToken)
	const private, earlier = "https://li:hunter2@git.example.com/shop.git", "MODEL_KEY=mine\nSLACK_BOT_TOKEN=xoxb-earlier\n"
	script := func(flags ...string) *process {
		return daybook(t, append(strings.Fields("init -y --config etc/daybook.yaml --platform slack --channel #platform --repo "+private+" --api-url "+slack.APIURL()), flags...)...)
	}
	writeFile(t, "etc/daybook.env", earlier)

	script("--admin", "mei@example.com").exits(statusRefused)
	assert.Equal(t, earlier, readFile(t, "etc/daybook.env"))
	assert.NoFileExists(t, "etc/daybook.yaml")

	late := script("--force", "--wait", "1ms")
	late.exits(statusFailed)
	assert.Contains(t, late.errs.String(), "no admin yet")
	written := readFile(t, "etc/daybook.yaml")
	assert.NotContains(t, written, "hunter2")
	assert.Equal(t, "MODEL_KEY=mine\nGIT_URL_1='"+private+"'\nSLACK_APP_TOKEN='xapp-fake'\nSLACK_BOT_TOKEN='xoxb-fake'\n", readFile(t, "etc/daybook.env"))

	script("--admin", "mei@example.com").exits(statusRefused)
	assert.Equal(t, written, readFile(t, "etc/daybook.yaml"))

	assert.Contains(t, script("--admin", "mei@example.com", "--force").exits(statusDone), "daybook serve --config etc/daybook.yaml")
	c, err := config.Load("etc/daybook.yaml")
	require.NoError(t, err)
	assert.Equal(t, []string{private}, c.Teams[0].Git)
}
