package notes

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatTheAppWroteIsNotWork(t *testing.T) {
	const today = "Journal/2026-03-10.md"
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"an empty daily note": {[]string{today, "# 10 March 2026\n← [[2026-03-09]] · [[2026-W11|Week]] →\n## To do\n- [ ]\n## Log\n- \n"}, ""},
		"only headings":       {[]string{today, "## 待办\n## 会议\n[[2026-03-09]] | [明天](2026-03-11.md)\n%%\nhint\n%%\n<% tp.file.cursor() %>"}, ""},
		"a template's prompts": {[]string{"_templates/Day.md", "## Log\nWhat went well?\n- [ ] Read mail",
			today, "## Log\nWhat went well?\n- [ ] Read mail"}, ""},
		"a template filled in": {[]string{"Templates/Day.md", "What went well?\n- [ ] Read mail",
			today, "<< [[2026-03-09|Yesterday]] >>\nWhat went well?\n- Drafted the refund spec\n  collapsed:: true"}, "document Drafted the refund spec"},
		"a template's attendees": {[]string{"templates/a.md", "## Attendees\n- Mei Chen", "2026-03-10 Sync.md", "## Attendees\n- Mei Chen"}, "meeting Sync"},
		"a link to the work":     {[]string{today, "- [[Refund spec]]"}, "document Refund spec"},
		"backups and conflicts": {[]string{
			"logseq/version-files/base/2026_03_10.md", "old", "a.sync-conflict-20260310-091201-K3F9XQ2.md", "old",
			"a (Mei's conflicted copy 2026-03-10).md", "old", "2026-03-10 Spec.md", "new", "2026-03-10 Spec (1).md", "new", "Backup/2026-03-10 Spec.md", "new",
		}, "document Spec"},
		"notes about them": {[]string{"2026-03-10 Merge conflict.md", "a", "backups/2026-03-10 Restore drill.md", "a"}, "document Merge conflict; document Restore drill"},
	} {
		assert.Equal(t, c.want, listed(t, folderOf(t, true, c.files...), mei), name)
	}
}

func TestANewTemplateAppliesToNotesAlreadyRead(t *testing.T) {
	f := folderOf(t, true, "2026-03-10.md", "How was today?", "templates/day.md", "")
	require.Equal(t, "document How was today?", listed(t, f, mei))
	require.NoError(t, os.WriteFile(filepath.Join(f.dir, "templates/day.md"), []byte("How was today?"), 0o600))
	assert.Empty(t, listed(t, f, mei))
}

func TestAnItemTickedLaterIsNoLongerPlanned(t *testing.T) {
	own := folderOf(t, true,
		"2026-03-04.md", "- [x] Rotate keys",
		"2026-03-05.md", "- [ ] Price the plan\n- [ ] Rotate keys\n- [ ] Ask legal\n- TODO Book a room\n- [ ] Ship it",
		"2026-03-09.md", "- [x] price the plan ✅ 2026-03-09\n- [-] Ask legal\n- DONE Book a room",
		"2026-03-11.md", "- [x] Ship it")
	assert.Equal(t, "open_work Rotate keys; open_work Ship it", listed(t, own, mei))

	shared := folderOf(t, false,
		"2026-03-05 Plan.md", "Author: Mei Chen\n- [ ] File expenses",
		"2026-03-05 Sync.md", "Attendees: Mei Chen, Li\n- [ ] Mei: price the plan",
		"2026-03-09 Plan.md", "Author: Li\n- [x] File expenses",
		"2026-03-09 Sync.md", "Attendees: Bo, Li\n- [x] Mei: price the plan")
	assert.Equal(t, "open_work File expenses", listed(t, shared, mei))
}
