package config

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"daybook/adapters/driver"
	"daybook/adapters/feishu/feishudriver"
	"daybook/adapters/slack"
	"daybook/bot/work"
	"daybook/bot/workday"
)

// load reads text as a configuration, beside other files given as name and content.
func load(t *testing.T, text string, others ...string) (*Config, error) {
	dir := t.TempDir()
	files := append([]string{FileName, text}, others...)
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600))
	}
	return Load(filepath.Join(dir, FileName))
}

const full = `
store: ./data
zone: asia/shanghai
language: zh
log_level: DEBUG
hours: 10:00-19:00
holidays: cn
days_off: [2026-12-24..2026-12-25]
working_days: 2026-12-26
weekly: 17:00
monthly: off
reminder: false
admins: [mei@example.com]
people:
  feishu:ou_7d8a: {emails: [li@example.com], gitlab: li}
slack: {bot_token: xoxb-1, app_token: xapp-1}
model: {url: "https://api.deepseek.com", name: a, timeout: 5s, extra: {temperature: 0.2, stop: ["1"], top_p: null}}
models:
  - {url: "http://localhost:11434", name: b, reviewer: true}
gitlab: {url: https://git.example.com/, token: t, ca_file: ca.pem}
teams:
  - &first
    name: 平台
    channel: slack:C1
    holidays: none
    evening: every other Friday at 4pm starting 2026-03-06
    morning_digest: 10:00
    git: [api, "git@example.com:shop/web.git"]
    lead: mei@example.com
    sections: [plan, {name: done, title: Shipped}, Risks]
  - {name: web, channel: "slack:C2", <<: *first}
`

func TestAFullConfiguration(t *testing.T) {
	c, err := load(t, full)
	require.NoError(t, err)
	dir := filepath.Dir(c.Path)

	assert.Equal(t, filepath.Join(dir, "data"), c.Store)
	assert.Equal(t, slog.LevelDebug, c.LogLevel)
	assert.Equal(t, work.Settings{
		Zone: "Asia/Shanghai", Language: work.Chinese, Holidays: "CN", Reminder: new(false),
		Hours:     &workday.Hours{Open: workday.ClockAt(10, 0), Close: workday.ClockAt(19, 0)},
		Days:      map[workday.Date]bool{"2026-12-24": false, "2026-12-25": false, "2026-12-26": true},
		Schedules: map[work.Routine]workday.Schedule{work.Weekly: workday.LastWorkdayOfWeek(workday.ClockAt(17, 0)), work.Monthly: {}},
	}, c.Org.Defaults)
	assert.Equal(t, "li", c.Org.People["feishu:ou_7d8a"].Accounts["gitlab"])
	require.Len(t, c.Models, 2)
	assert.Equal(t, 5*time.Second, c.Models[0].Timeout)
	assert.Equal(t, map[string]any{"temperature": 0.2, "stop": []any{"1"}, "top_p": nil}, c.Models[0].Extra)
	assert.Equal(t, driver.Endpoint{URL: "https://git.example.com", Token: "t", CAFile: filepath.Join(dir, "ca.pem")}, c.Forges[0].Endpoint)
	assert.Equal(t, []string{filepath.Join(dir, "api"), "git@example.com:shop/web.git"}, c.Teams[1].Git)

	team := c.Org.Teams[1]
	assert.Equal(t, "web", team.Name)
	assert.Equal(t, work.Names{"mei@example.com"}, team.Lead)
	assert.Equal(t, work.Layout{{Section: work.Plan}, {Section: work.Done, Title: "Shipped"}, {Section: "risks", Title: "Risks"}}, team.Layout)
	assert.Equal(t, workday.Daily(workday.ClockAt(10, 0)), team.MorningDigest)
	assert.Empty(t, c.Org.SettingsOf(team).Calendar.Country)
	assert.Equal(t, workday.Date("2026-03-06"), team.Settings.Schedules[work.Evening].Rules[0].On.Start)
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const text, secrets = "teams:\n  - name: 平台\n    channel: slack:C1\nslack:\n  bot_token: ${DAYBOOK_TEST_A}\n", "# 密钥\nDAYBOOK_TEST_A='x'\n"
	for name, save := range map[string]func(string) string{
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	} {
		c, err := load(t, save(text), EnvFileName, save(secrets))
		require.NoError(t, err, name)
		assert.Equal(t, "平台 x", c.Org.Teams[0].Name+" "+c.Platforms["slack"].(*slack.Config).BotToken, name)
	}
}

func TestVariablesStayText(t *testing.T) {
	const awkward = "a: b # c\nzone: ${DAYBOOK_TEST_B}"
	t.Setenv("DAYBOOK_TEST_A", awkward)
	t.Setenv("DAYBOOK_TEST_C_FILE", "secret.txt")
	c, err := load(t, `
feishu:
  app_id: ${DAYBOOK_TEST_A}
  app_secret: ${DAYBOOK_TEST_B}
  api_url: $${HOME}$x
  monthly_calls: ${DAYBOOK_TEST_N}
slack:
  bot_token: ${DAYBOOK_TEST_C}
  app_token: ${file:secret.txt}
`, EnvFileName, "DAYBOOK_TEST_A=outranked\nDAYBOOK_TEST_B=null\nexport DAYBOOK_TEST_N=500\n", "secret.txt", "007\n")
	require.NoError(t, err)
	assert.Equal(t, []string{awkward, "null", "${HOME}$x", "007", "007"},
		[]string{c.Platforms["feishu"].(*feishudriver.Config).AppID, c.Platforms["feishu"].(*feishudriver.Config).AppSecret, c.Platforms["feishu"].(*feishudriver.Config).APIURL, c.Platforms["slack"].(*slack.Config).BotToken, c.Platforms["slack"].(*slack.Config).AppToken})
	assert.Equal(t, 500, c.Platforms["feishu"].(*feishudriver.Config).MonthlyCalls)
}

func TestTheEnvironmentSetsAModelOnlyWhereTheFileHasNone(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("DAYBOOK_MODEL_URL", "http://localhost:11434")
	_, err := Load("")
	require.ErrorContains(t, err, "DAYBOOK_MODEL_NAME: is missing")

	t.Setenv("DAYBOOK_MODEL_NAME", "mine")
	for text, want := range map[string]string{"": "mine", "# nothing\n---\n": "mine", "model: {url: 'http://localhost', name: theirs}": "theirs"} {
		c, err := load(t, text)
		require.NoError(t, err)
		require.Len(t, c.Models, 1)
		assert.Equal(t, want, c.Models[0].Name)
	}
}

func TestProblemsNameTheLineTheKeyAndTheFix(t *testing.T) {
	const team = "slack: {bot_token: x}\nteams:\n  - name: a\n    channel: slack:C1\n"
	bomb := "model:\n  extra:\n    k0: &k0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("    k%d: &k%d [%s1]\n", i, i, strings.Repeat(fmt.Sprintf("*k%d, ", i-1), 9))
	}
	for _, c := range [][2]string{
		{"zone: UTC\nzoen: UTC", "line 2: zoen: unknown key; the keys here are admins,"},
		{team + "    gti: []", "line 5: teams[0].gti: unknown key"},
		{"zone: UTC\nzone: UTC", "line 2: zone: is also set on line 1"},
		{"zone: UTC\n---\nlanguage: zh", "line 2: a second document"},
		{"zone：UTC", `the file: must be lines of "key: value"`},
		{"gitlab: {token: ${X}}", "quote a value"},
		{"slack:\n  bot_token: ${DAYBOOK_TEST_UNSET}", "line 2: slack.bot_token: DAYBOOK_TEST_UNSET is not set; export it"},
		{"store: ${hunter2", "write ${NAME}"},
		{"store: ${file:absent}", "no such file"},
		{"slack: hunter2", "line 1: slack: must be lines"},
		{"model_input: hunter2", "model_input: must be titles, messages or diffs"},
		{"daily_tokens: hunter2", "daily_tokens: must be a number"},
		{"log_level: loud", "debug, info, warn or error"},
		{"zone: Beijing", "such as Asia/Shanghai"},
		{"language: fr", "language: must be en or zh"},
		{"listen: 8080", "listen: must be a host and port"},
		{"slack: {bot_token: x, signing_secret: hunter2}", "slack.signing_secret: events by HTTP need listen"},
		{"feishu: {encrypt_key: hunter2}", "the webhook needs listen"},
		{"admins: a@example.com, b@example.com", "admins[0]: must be one email address"},
		{"people: {li: {}}", "people.li: must be a platform id"},
		{"models:\n  - name: a", "line 2: models[0].url: must be an address"},
		{"model: {url: 'http://localhost', name: a, reviewer: true}", "add one that writes"},
		{"jira: {url: 'https://a:hunter2@example.com'}", "jira.url: must be an address"},
		{"evening: every other Friday at 4pm", "evening: depends on the day"},
		{"days_off: [Dec 25]", "days_off[0]: depends on the day"},
		{"days_off: 2026-12-25\nworking_days: 2026-12-25", "line 2: working_days[0]: 2026-12-25 is also in days_off"},
		{"teams: [{name: a, channel: 'feishu:oc_1'}]", "feishu is not configured"},
		{"teams: [{name: a, channel: '#general'}]", "such as slack:C0123456"},
		{team + "  - {name: A, channel: 'slack:C2'}", "line 5: teams[1].name: another team"},
		{team + "  - {name: b, channel: 'slack:C1'}", "another team has this channel"},
		{team + "    holidays: XX", "line 5: teams[0].holidays:"},
		{team + "    sections: [done, Done]", "sections[1]: needs a name of its own"},
		{"zone: \xd6\xd0", "save it as UTF-8"},
		{strings.Repeat("#", maxFileSize+1), "over 4 MiB"},
		{"model:\n  extra: &a {b: *a}", "nests over"},
		{bomb, "look for an alias"},
	} {
		_, err := load(t, c[0])
		if assert.ErrorContains(t, err, c[1]) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestABrokenEnvFileIsNotQuoted(t *testing.T) {
	_, err := load(t, "", EnvFileName, "A='hunter2")
	require.ErrorContains(t, err, "NAME='value'")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestEveryKeyIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/configuration.md")
	require.NoError(t, err)
	var check func(reflect.Type)
	check = func(kind reflect.Type) {
		switch kind.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			check(kind.Elem())
		case reflect.Struct:
			for key, set := range settersOf(reflect.New(kind).Elem()) {
				assert.True(t, strings.Contains(string(page), "`"+key+"`"), "docs/configuration.md lacks %s of %s", key, kind)
				set(func(into any) { check(reflect.TypeOf(into)) })
			}
		}
	}
	check(reflect.TypeFor[Config]())

	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	c, err := load(t, example, EnvFileName, "SLACK_BOT_TOKEN=a\nSLACK_APP_TOKEN=b\nMODEL_KEY=c\nGITLAB_TOKEN=d\n")
	require.NoError(t, err)
	assert.NotEmpty(t, c.Org.Teams)
}
