package slack_test

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"daybook/adapters/slack"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/fakeslack"
	"daybook/e2e/screen"
	"daybook/store/retry"
)

func TestNewNamesWhatIsWrong(t *testing.T) {
	for want, config := range map[string]slack.Config{
		"bot_token is missing":         {BotToken: " \n", AppToken: "xapp-1"},
		"bot_token is not a bot token": {BotToken: "xapp-1", AppToken: "xoxb-1"},
		"app_token is not":             {BotToken: "xoxb-1", AppToken: "xoxb-1"},
		"or signing_secret":            {BotToken: "xoxb-1"},
		"api_url":                      {BotToken: "xoxb-1", SigningSecret: "s", APIURL: "slack.com/api"},
	} {
		_, err := slack.New(config, nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestConnectNamesTheRefusedToken(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	config := b.slack.Config()
	config.BotToken, config.APIURL = config.BotToken+"\r\n", strings.TrimSuffix(config.APIURL, "/")
	require.NoError(t, platform(t, config).Connect(t.Context()))
	b.slack.Fail("auth.test", fakeslack.Fault{Status: 503})
	err := b.Connect(t.Context())
	require.Error(t, err)
	assert.Equal(t, retry.KindTransient, retry.AdviceOf(err).Kind)

	for _, key := range []string{"app_token", "bot_token"} {
		if config.AppToken = "xapp-hunter2"; key == "bot_token" {
			config.BotToken = "xoxb-hunter2"
		}
		p := platform(t, config)
		for _, err := range []error{p.Connect(t.Context()), p.Run(t.Context(), b.handle)} {
			require.ErrorContains(t, err, "slack."+key)
			assert.NotContains(t, err.Error(), "hunter2")
			assert.Equal(t, retry.KindNeedsOperator, retry.AdviceOf(err).Kind)
		}
		assert.Equal(t, "slack "+key, failures(p.Check(t.Context()))[0].Subject)
	}
}

func failures(checks []work.Check) (failed []work.Check) {
	for _, check := range checks {
		if check.Problem != "" {
			failed = append(failed, check)
		}
	}
	return failed
}

func TestCheckCoversEachScopeOfTheManifest(t *testing.T) {
	var manifest struct {
		OAuth struct{ Scopes struct{ Bot []string } } `yaml:"oauth_config"`
	}
	require.NoError(t, yaml.Unmarshal([]byte(slack.Manifest()), &manifest))
	checks := newBot(t, fakeslack.Options{}).Check(t.Context())
	assert.Empty(t, failures(checks))
	assert.Len(t, checks, 2+len(manifest.OAuth.Scopes.Bot))
	for _, scope := range manifest.OAuth.Scopes.Bot {
		failed := failures(newBot(t, fakeslack.Options{Without: []string{scope}}).Check(t.Context()))
		require.Len(t, failed, 1)
		assert.Equal(t, "slack scope "+scope, failed[0].Subject)
		assert.Contains(t, failed[0].Fix, "reinstall")
	}
}

func TestChannels(t *testing.T) {
	b := newBot(t, fakeslack.Options{PageSize: 1})
	secret, left := b.slack.AddChannel("secret"), b.slack.AddChannel("left")
	b.slack.MakePrivate("secret")
	require.NoError(t, b.slack.Leave("left", fakeslack.BotUser))
	channels, err := b.Channels(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []chat.Channel{{ID: secret, Name: "secret"}, {ID: b.team, Name: "team"}}, channels)
	assert.Empty(t, b.CheckChannel(t.Context(), secret).Problem)
	assert.Contains(t, b.CheckChannel(t.Context(), left).Fix, "/invite")
	assert.Contains(t, b.CheckChannel(t.Context(), "slack:C404").Problem, "channel_not_found")

	channels, err = newBot(t, fakeslack.Options{Without: []string{"groups:read"}}).Channels(t.Context())
	require.NoError(t, err)
	assert.Len(t, channels, 1)
}

func TestMembersMarkOutsiders(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	b.slack.AddUser(screen.User{Handle: "guest", Outsider: true})
	b.slack.AddExternalUser("partner")
	members, err := b.Members(t.Context(), b.slack.AddChannel("mixed", "mei", "guest", "partner", "USLACKBOT"))
	require.NoError(t, err)
	require.Len(t, members, 5)
	assert.Equal(t, chat.Profile{ID: b.mei, Name: "Mei Lin", Email: "mei@example.com", Zone: "Asia/Shanghai"}, members[1])
	for _, member := range members {
		assert.Equal(t, member.ID != b.mei, member.Outsider, member)
	}
}

func TestMembersTakeFewCalls(t *testing.T) {
	b := newBot(t, fakeslack.Options{RateLimits: true})
	b.slack.AddExternalUser("partner")
	handles := []string{"partner"}
	for i := range 3_000 {
		handles = append(handles, fmt.Sprintf("U%07d", i))
	}
	members, err := b.Members(t.Context(), b.slack.AddChannel("C0000001", handles...))
	require.NoError(t, err)
	assert.Len(t, members, 3_002)
	assert.Equal(t, chat.Profile{ID: "slack:U0002999", Name: "U0002999"}, members[3_001])
	_, err = b.Members(t.Context(), b.slack.AddChannel("second", handles[:50]...))
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"auth.test": 1, "conversations.members": 5, "users.list": 3, "users.info": 7}, b.slack.Calls())

	b.slack.Fail("conversations.members", fakeslack.Fault{Status: 200})
	_, err = b.Members(t.Context(), b.team)
	assert.Error(t, err, `a bare {"ok":false} is not an empty team`)
}

func TestEmbeddedManifestIsTheRootFile(t *testing.T) {
	root, err := os.ReadFile("../../app-manifest.yaml")
	require.NoError(t, err)
	link, err := url.Parse(slack.CreateAppURL())
	require.NoError(t, err)
	assert.Equal(t, string(root), link.Query().Get("manifest_yaml"), "run go generate ./adapters/slack")
}

func TestManifestPassesSlacksSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	// Go has no lookahead. The schema's only one guards domain names, of which the manifest has none.
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		return regexp.Compile(strings.Replace(pattern, `(?![\.\-])`, "", 1))
	})
	schema, err := compiler.Compile(outsideData(t, "manifest/manifest.schema.1.0.0.json"))
	require.NoError(t, err)
	var manifest map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(slack.Manifest()), &manifest))
	assert.NoError(t, schema.Validate(manifest))
	manifest["unknown"] = true
	assert.Error(t, schema.Validate(manifest))
}
