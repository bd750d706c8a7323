package prompts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
)

func folderWith(t *testing.T, file, text string) string {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
	return dir
}

func TestBuiltInPromptsAreWellNamedAndParse(t *testing.T) {
	for file, parse := range builtIn() {
		assert.Regexp(t, `^[a-z_-]+\.v[1-9]\d*\.(en|zh)\.tmpl$`, file)
		_, err := parse()
		assert.NoError(t, err)
	}
	request, err := Library{}.Render("check", work.Chinese, nil)
	require.NoError(t, err)
	assert.Equal(t, "check.v1", request.Name)
	assert.Equal(t, []Role{System, User}, []Role{request.Messages[0].Role, request.Messages[1].Role})
	_, err = Library{}.Render("nothing", work.English, nil)
	assert.ErrorContains(t, err, `"nothing"`)
}

func TestAnOperatorReplacesAPrompt(t *testing.T) {
	library, err := Load(folderWith(t, "Check.v1.en.tmpl", "\ufeff{{define \"user\"}}\r\nHello\r\n{{.Name}}\r\n{{end}}\r\n"))
	require.NoError(t, err)
	request, err := library.Render("check", work.English, struct{ Name string }{"{{.}}"})
	require.NoError(t, err)
	assert.Equal(t, Request{Name: "check.v1+custom", Messages: []Message{{User, "Hello\n{{.}}"}}}, request)
	_, err = library.Render("check", work.English, struct{}{})
	assert.ErrorContains(t, err, "Check.v1.en.tmpl:3")
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	for want, dir := range map[string]string{
		"copy draft.v2.en.tmpl": folderWith(t, "draft.v1.en.tmpl", ""),
		"name it one of":        folderWith(t, "check.tmpl", ""),
		`{{define "user"}}`:     folderWith(t, "check.v1.en.tmpl", "Hello"),
		"check.v1.en.tmpl:2":    folderWith(t, "check.v1.en.tmpl", "\n{{end}}"),
		"read prompts":          filepath.Join(t.TempDir(), "missing"),
	} {
		_, err := Load(dir)
		assert.ErrorContains(t, err, want)
	}
}

func TestSchemaKeepsFieldOrderAndForbidsNullLists(t *testing.T) {
	assert.Equal(t, `{"type":"object","properties":{"text":{"type":"string"},"refs":{"type":"array","items":{"type":"string"}},`+
		`"tags":{"type":"array","items":{"type":"string"}}},"required":["text","refs","tags"],"additionalProperties":false}`, string(SchemaOf[line]()))
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]int{"": 0, "fix the login": 3, "修复登录": 4, "[e12] authentication": 9} {
		assert.Equal(t, want, Tokens(text), text)
	}
}
