package feishu_test

import (
	"encoding/json"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
	"daybook/store/retry"
)

func importedScopes(t *testing.T) []string {
	var file struct{ Scopes struct{ Tenant []string } }
	require.NoError(t, json.Unmarshal(feishu.ScopesFile.JSON(), &file))
	return file.Scopes.Tenant
}

func TestIncompleteConfigurationIsRefusedByName(t *testing.T) {
	for setting, config := range map[string]feishu.Config{
		"app_id":             {AppSecret: "s"},
		"app_secret":         {AppID: "a", AppSecret: " \n"},
		"encrypt_key":        {AppID: "a", AppSecret: "s", VerificationToken: "t"},
		"verification_token": {AppID: "a", AppSecret: "s", EncryptKey: "k"},
		"api_url":            {AppID: "a", AppSecret: "s", APIURL: "open.feishu.cn"},
		"monthly_calls":      {AppID: "a", AppSecret: "s", MonthlyCalls: -1},
	} {
		_, err := feishu.New(config, nil, time.Now, slog.Default())
		assert.ErrorContains(t, err, "feishu."+setting)
	}
}

func TestRefusedCredentialsAreNamed(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	for setting, field := range map[string]*string{"app_id": &r.config.AppID, "app_secret": &r.config.AppSecret} {
		r.config, *field = r.Config(), "hunter2"
		bot := r.another()
		for _, err := range []error{bot.Connect(t.Context()), bot.Run(t.Context(), r.handle)} {
			assert.ErrorContains(t, err, "feishu."+setting)
			assert.NotContains(t, err.Error(), "hunter2")
			assert.Equal(t, retry.KindNeedsOperator, retry.AdviceOf(err).Kind)
		}
		assert.Contains(t, bot.Check(t.Context())[0].Fix, "App Secret")
	}
	r.FailNext(fakefeishu.TokenRoute, fakefeishu.ServerError)
	err := r.bot.Connect(t.Context())
	require.Error(t, err)
	assert.Equal(t, retry.KindTransient, retry.AdviceOf(err).Kind)
	assert.NoError(t, r.bot.Connect(t.Context()))
}

func TestDoctorNeedsNoStore(t *testing.T) {
	r := newRig(t, fakefeishu.Options{Withheld: []string{"im:resource", "contact:user.email:readonly"}})
	config := r.Config()
	config.AppSecret, config.APIURL = config.AppSecret+"\r\n", config.APIURL+"/open-apis/"
	bot, err := feishu.New(config, nil, r.now, slog.Default())
	require.NoError(t, err)

	var checked []string
	warnings := map[string]bool{}
	for _, check := range bot.Check(t.Context())[1:] {
		name := strings.TrimPrefix(check.Subject, "Feishu scope ")
		if checked = append(checked, name); check.Problem != "" {
			warnings[name] = check.Warning
			assert.Contains(t, check.Fix, "/app/cli_test/auth?q="+name)
		}
	}
	assert.Equal(t, importedScopes(t), checked)
	assert.Equal(t, map[string]bool{"im:resource": false, "contact:user.email:readonly": true}, warnings)

	channels, err := bot.Channels(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []chat.Channel{{ID: team, Name: "team"}}, channels)
	assert.Equal(t, work.Check{Subject: "Feishu group feishu:oc_team"}, bot.CheckChannel(t.Context(), team))
	assert.Contains(t, bot.CheckChannel(t.Context(), "feishu:oc_other").Fix, "Add Bot")
	_, err = bot.Send(t.Context(), chat.Outgoing{Key: "test", Person: mei, Card: draft()})
	assert.NoError(t, err)
}

func TestSlashCommandsAreRegisteredOnce(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	r.FailNext(fakefeishu.CommandsRoute, fakefeishu.TimedOut)
	r.run().run().run()
	assert.Equal(t, []string{"report", "checkin"}, r.Commands())
	assert.Equal(t, 3, r.Calls(fakefeishu.CommandsRoute))
}

func TestDeployAndGuidesMatchTheBinary(t *testing.T) {
	for _, file := range []feishu.ImportFile{feishu.ScopesFile, feishu.EventsFile, feishu.MenuFile} {
		deployed, err := os.ReadFile("../../deploy/feishu/" + string(file))
		require.NoError(t, err)
		assert.JSONEq(t, string(file.JSON()), string(deployed))
	}
	var events struct {
		Event struct {
			Names []string `json:"add_events"`
		}
	}
	require.NoError(t, json.Unmarshal(feishu.EventsFile.JSON(), &events))
	for _, page := range []string{"feishu.md", "feishu.zh-CN.md"} {
		guide, err := os.ReadFile("../../docs/" + page)
		require.NoError(t, err)
		for _, name := range append(importedScopes(t), events.Event.Names...) {
			assert.True(t, strings.Contains(string(guide), "`"+name+"`"), "%s lacks %s", page, name)
		}
	}
}
