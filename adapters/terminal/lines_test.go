package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"daybook/bot/chat"
)

func script(t *testing.T, input string) (*testBot, string, error) {
	bot, out := startBot(t), &strings.Builder{}
	c := &Chat{Platform: bot.Platform, Person: mei, In: strings.NewReader(input), Out: out, Err: out,
		Settle: bot.settle, Labels: labels, Files: t.TempDir()}
	c.Progress("cloning")
	err := c.Run(t.Context())
	return bot, out.String(), err
}

func TestLinesPrintFinishedCardsAndTheirChanges(t *testing.T) {
	_, out, err := script(t, "/report\n\nlunch\nconfirm")
	require.NoError(t, err)
	assert.Equal(t, `日报
3月10日

完成
  1. 修复登录 · 2h (3f2a9c1)
     https://git.example.com/3f2a9c1

[确认] [编辑] [取消]

Noted.

Closed.
`, out)
}

func TestLinesPressButtonsHoweverTyped(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("/report\r\n确认\r\n")
	require.NoError(t, err)
	for _, input := range []string{"/report\n确认\n", "\ufeff/report\r\n CONFIRM \r\n", "/report\nｃｏｎｆｉｒｍ", "/report\n[确认]", utf16} {
		bot, _, err := script(t, input)
		require.NoError(t, err)
		assert.Equal(t, []string{"/report", "draft.confirm"}, bot.heard(), "%q", input)
	}
}

func TestLinesTellMessagesFromButtons(t *testing.T) {
	bot, _, err := script(t, "/report\nconfirm the order\nconfirm 1\nconfirm\nconfirm\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"/report", "confirm the order", "confirm 1", "draft.confirm", "draft.confirm"}, bot.heard())
}

func TestLinesFillForms(t *testing.T) {
	values := func(done, plan, lang string) chat.Values {
		return chat.Values{"done": done, "plan": plan, "lang": lang}
	}
	for typed, want := range map[string]chat.Values{
		"2: a: b\n-1\n+ three\n保存":     values("a: b\nthree", "", "en"),
		"２：二\n－１\n完成：三\nSAVE":          values("二\n三", "", "en"),
		"Plan: ship\n+ rest\nsubmit":   values("one\ntwo", "ship\nrest", "en"),
		"language: 中文":                 values("one\ntwo", "", "zh"),
		"3: ZH\n/report":               values("one\ntwo", "", "zh"),
		"plan: x\nconfirm":             values("one\ntwo", "x", "en"),
		"plan: x\n返回":                  nil,
		"":                             nil,
		"-1\n2: still the second line": values("still the second line", "", "en"),
	} {
		bot, _, err := script(t, "/report\nedit\n"+typed)
		require.NoError(t, err, typed)
		assert.Equal(t, want, bot.submitted(), typed)
	}
}

func TestLinesShowAForm(t *testing.T) {
	bot, out, err := script(t, "/report\nedit\n+ x\nconfirm\n")
	require.NoError(t, err)
	assert.Contains(t, out, "完成 (done)\n  1. one\n  2. two\n\nPlan\n\nLanguage (lang)\n  3. English · English | 中文\n\n2: TEXT, -2, + TEXT\n\n[保存] [返回]\n")
	assert.Equal(t, []string{"/report", "draft.edit", "draft.save", "draft.confirm"}, bot.heard())
}

func TestLinesRefuseWhatAFormCannotUse(t *testing.T) {
	for _, typed := range []string{"9: text", "-0", "lang: Klingon", "cancel", "some words"} {
		bot, out, err := script(t, "/report\nedit\n"+typed+"\nplan: kept\n")
		require.ErrorIs(t, err, ErrRefused)
		assert.ErrorContains(t, err, "line 3")
		assert.Contains(t, out, "Not understood: "+typed)
		assert.Equal(t, "kept", bot.submitted()["plan"])
	}
	bot, out, err := script(t, "/report\nedit\nplan: bad\nsave\n4: good\n")
	require.ErrorIs(t, err, ErrRefused)
	assert.Contains(t, out, "Plan: not a plan")
	assert.Equal(t, "good", bot.submitted()["plan"])
}

func TestLinesRefuseAnEndlessLine(t *testing.T) {
	bot, _, err := script(t, "/report\nedit\nplan: kept\n"+strings.Repeat("x", maxLineBytes+1))
	require.ErrorIs(t, err, ErrRefused)
	assert.ErrorContains(t, err, "line 4 is longer than 1 MiB")
	assert.Equal(t, "kept", bot.submitted()["plan"])
}

func TestFilesStayInTheirFolderAndNeverOverwrite(t *testing.T) {
	_, out, err := script(t, "/export\n/export\n")
	require.NoError(t, err)
	paths := strings.Fields(strings.ReplaceAll(out, "Saved as", ""))
	require.Len(t, paths, 2)
	assert.Equal(t, "report.md", filepath.Base(paths[0]))
	assert.Equal(t, filepath.Join(filepath.Dir(paths[0]), "report-2.md"), paths[1])
	assert.Contains(t, paths[0], t.Name())
	content, err := os.ReadFile(paths[1])
	require.NoError(t, err)
	assert.Equal(t, "text", string(content))
}
