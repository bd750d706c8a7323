package drafting

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/bot/work"
)

func commits(titles ...string) (evidence []work.Evidence) {
	for i, title := range titles {
		evidence = append(evidence, work.Evidence{ID: fmt.Sprint(i), Kind: work.Commit, Title: title})
	}
	return evidence
}

func texts(in Input) (texts []string) {
	for _, line := range Plain(in).Lines {
		texts = append(texts, line.Text)
	}
	return texts
}

func TestGroupsAndFolds(t *testing.T) {
	in := Input{Evidence: commits("auth: fix login redirect", "fix typo", "feat(auth): add passkeys", "Bump yaml from 1.0 to 1.1", "Bump uuid from 2.0 to 2.1")}
	assert.Equal(t, []string{"auth: fixed login redirect; added passkeys", "Updated dependencies: yaml and uuid"}, texts(in))
	in.Preferences = []string{"leave out dependency bumps"}
	assert.Len(t, texts(in), 1)
	assert.Equal(t, []string{"修复登录页白屏"}, texts(Input{Language: work.Chinese, Evidence: commits("fix: 登录页白屏", "wip")}))
}

func TestHugeDayCitesEverything(t *testing.T) {
	var titles []string
	for i := range 5000 {
		titles = append(titles, fmt.Sprintf("area%d: add thing %d", i%50, i))
	}
	lines, cited := Plain(Input{Evidence: commits(titles...)}).Lines, 0
	for _, line := range lines {
		cited += len(line.Evidence)
	}
	assert.Equal(t, 5000, cited)
	assert.LessOrEqual(t, len(lines), 7)
}
