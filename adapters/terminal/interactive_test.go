package terminal

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
)

// A session drives the interactive front end a step at a time, with no terminal.
type session struct {
	*interactive
	bot *testBot
	t   *testing.T
}

func newSession(t *testing.T, height int) session {
	bot := startBot(t)
	c := &Chat{Platform: bot.Platform, Person: mei, Labels: labels, shown: map[chat.MessageID]int{}}
	s := session{newInteractive(t.Context(), c), bot, t}
	s.printing = true // so that the scrollback stays in unsent
	s.Update(tea.WindowSizeMsg{Width: 60, Height: height})
	return s
}

func (s session) keys(codes ...rune) {
	for _, code := range codes {
		s.Update(tea.KeyPressMsg{Code: code})
		s.Update(changed{})
	}
}

func (s session) say(line string) {
	s.Update(tea.PasteMsg{Content: line})
	s.keys(tea.KeyEnter)
}

func (s session) finish() {
	require.NoError(s.t, s.bot.settle(s.t.Context()))
	for range s.working {
		s.Update(settled{})
	}
}

func (s session) screen() string     { return ansi.Strip(s.View().Content) }
func (s session) scrollback() string { return ansi.Strip(strings.Join(s.unprinted, "\n")) }

func TestCancelWorksWhileTheBotIsBusy(t *testing.T) {
	s := newSession(t, 24)
	s.say("/report")
	s.Progress("Cloning")
	assert.Regexp(t, `(?s)Drafting.*\[ 取消 \].*Cloning`, s.screen())
	s.say("cancel")
	assert.Equal(t, []string{"/report", "draft.cancel"}, s.bot.heard())
	assert.Contains(t, s.screen(), "Closed.")
	assert.NotContains(t, s.scrollback(), "Drafting")
}

func TestNothingIsConfirmedUnseen(t *testing.T) {
	s := newSession(t, 24)
	s.say("/report")
	s.keys(tea.KeyTab) // Cancel, where Confirm is about to be
	s.finish()
	s.keys(tea.KeyEnter)
	s.say("/report")
	s.say("confirm")
	s.say("lunch")
	s.finish()
	assert.Equal(t, []string{"/report", "/report", "lunch"}, s.bot.heard())
	assert.Equal(t, "confirm", s.input.Value())
}

func TestADialogKeepsWhatWasTypedWhenRefused(t *testing.T) {
	s := newSession(t, 12)
	s.say("/report")
	s.finish()
	s.keys(tea.KeyRight, tea.KeyRight, tea.KeyEnter, tea.KeyTab)
	s.Update(tea.PasteMsg{Content: "bad"})
	s.keys(tea.KeyDown, tea.KeyRight, tea.KeyEnter, tea.KeyEnter)
	assert.Equal(t, chat.Values{"done": "one\ntwo", "plan": "bad", "lang": "zh"}, s.bot.submitted())
	assert.Contains(t, s.screen(), "not a plan")
	assert.LessOrEqual(t, strings.Count(s.screen(), "\n"), 11)

	s.Update(tea.PasteMsg{Content: "ge\n发布"})
	s.Update(tea.KeyPressMsg{Code: 's', Mod: tea.ModCtrl})
	assert.Equal(t, "badge\n发布", s.bot.submitted()["plan"])
	assert.Nil(t, s.dialog)
}

func TestCardsReachTheScrollbackWhenTallOrAtTheEnd(t *testing.T) {
	for height, live := range map[int]bool{24: true, 8: false} {
		s := newSession(t, height)
		s.say("/report")
		s.finish()
		assert.Equal(t, live, strings.Contains(s.screen(), "修复登录"))
		assert.Contains(t, s.screen(), "[ 确认 ]")
		s.Update(tea.KeyPressMsg{Code: 'd', Mod: tea.ModCtrl})
		assert.Equal(t, 1, strings.Count(s.scrollback(), "修复登录"))
	}
}

func TestWrapFillsLinesOfChinese(t *testing.T) {
	lines := wrap(strong("修复 login 页面在弱网下跳转，补充测试")+" and retry writes", 26)
	assert.Equal(t, "修复 login 页面在弱网下跳\n转，补充测试 and retry\nwrites", ansi.Strip(strings.Join(lines, "\n")))
}

func TestBoxesAreStraightWholeAndInert(t *testing.T) {
	card := draftCard()
	card.Sections[0].Text = strings.Repeat("弱网 retry，", 30) + strings.Repeat("z", 200) + "\n👩‍💻 ⚠️"
	for width := minWidth; width <= maxWidth; width += 7 {
		drawn := box(card, width)
		for line := range strings.SplitSeq(drawn, "\n") {
			require.Equal(t, width, ansi.StringWidthWc(line), "%q", line)
		}
		assert.Equal(t, []int{30, 200}, []int{strings.Count(drawn, "弱"), strings.Count(drawn, "z")})
		assert.Contains(t, drawn, ansi.SetHyperlink("https://git.example.com/3f2a9c1"))
	}
	drawn := slices.Concat([]string{box(hostileCard(), maxWidth)}, bar(choices(hostileCard()), none, maxWidth))
	assert.NotRegexp(t, "\x1b\\[2J|\x1b]|[\a\r\u009b\u009c\u202e]", strings.Join(drawn, "\n"))
}
