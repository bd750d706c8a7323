package notes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"daybook/bot/work"
	"daybook/bot/workday"
)

var (
	mei     = work.Identity{Name: "Mei Chen", Emails: []string{"mei@example.com"}}
	ming    = work.Identity{Name: "王明"}
	beijing = time.FixedZone("", 8*3600)
	tuesday = workday.OfficeHours().Day("2026-03-10", beijing)
)

func folderOf(t testing.TB, personal bool, namesAndTexts ...string) *Folder {
	dir, longAgo := t.TempDir(), time.Unix(1e9, 0)
	for i := 0; i < len(namesAndTexts); i += 2 {
		path := filepath.Join(dir, namesAndTexts[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(namesAndTexts[i+1]), 0o600))
		require.NoError(t, os.Chtimes(path, longAgo, longAgo))
	}
	return New(dir, Options{Personal: personal})
}

// listed is someone's Tuesday, as "meeting Title; open_work Title".
func listed(t *testing.T, f *Folder, who work.Identity) string {
	found, err := f.Evidence(t.Context(), work.Query{Span: tuesday, Who: who})
	assert.NoError(t, err)
	var all []string
	for _, e := range found {
		all = append(all, string(e.Kind)+" "+e.Title)
	}
	return strings.Join(all, "; ")
}

func TestDatesInEverySpellingAndPlace(t *testing.T) {
	for _, date := range []string{"2026-03-10", "2026.3.10", "2026_03_10", "20260310", "2026年3月10日", "２０２６年３月１０日（周二）",
		"March 10, 2026", "Tue, 10th MAR 2026", "10-Mar-2026"} {
		for name, text := range map[string]string{
			"a.md":              "---\ntitle: Design\ndate: " + date + "\n---\n",
			"b.md":              "# Design\n\n**日期**：" + date,
			"c.md":              "# " + date + " Design",
			"d.md":              "Design (" + date + ")\n======",
			"Design.txt":        date + "\nwords",
			date + " Design.MD": "words",
		} {
			assert.Equal(t, "document Design", listed(t, folderOf(t, true, name, text), mei), "%s: %s", name, text)
		}
	}
	for name, text := range map[string]string{"2026/03/10.md": "Design", "2026/3月10日.md": "Design", "e.md": "+++\ntitle = \"Design\"\ndate = 2026-03-10\n+++"} {
		assert.Equal(t, "document Design", listed(t, folderOf(t, true, name, text), mei), name)
	}
}

func TestADateThatIsOnlyMentionedDatesNothing(t *testing.T) {
	f := folderOf(t, true, "a.md", "# Roadmap\n## Release on 2026-03-10", "b.md", "We ship on 2026-03-10.",
		"2026-03-09.md", "# Log\n## 2026-03-10\nThe launch\n时间：2026-03-10", "ticket-120260310.md", "words")
	assert.Empty(t, listed(t, f, mei))
	assert.Contains(t, f.Check(t.Context())[0].Problem, "a.md: it has no date (and 2 more)")
}

func TestAnUnclearDateIsReportedOnTheDaysThatItCouldMean(t *testing.T) {
	for _, date := range []string{"03/10/2026", "10.3.2026", "3月10日", "March 10"} {
		f := folderOf(t, true, "a.md", "Date: "+date)
		found, err := f.Evidence(t.Context(), work.Query{Span: tuesday})
		assert.Empty(t, found)
		assert.ErrorContains(t, err, fmt.Sprintf("a.md: the date %q could mean more than one day", date))
		_, err = f.Evidence(t.Context(), work.Query{Span: workday.OfficeHours().Day("2026-03-09", beijing)})
		assert.NoError(t, err)
	}
	assert.Equal(t, workday.Date("2026-03-13"), readWhen("13/03/2026", 0).date)
}

func TestTimes(t *testing.T) {
	for header, want := range map[string]string{
		"Date: 2026-03-10":                                 "05:00 0",
		"Date: 2026-03-10T00:00:00Z":                       "05:00 0",
		"Date: 2026-03-09T23:30:00-05:00":                  "12:30 0",
		"Date: 2026-03-10 14:00–15:30":                     "14:00 90",
		"Date: March 10, 2026\nTime: 2-3pm":                "14:00 60",
		"Date: March 10, 2026\nTime: 11:30 AM to 12:15 PM": "11:30 45",
		"会议时间：2026年3月10日 下午2点-3点半":                         "14:00 90",
		"| 时间 | 2026/3/10 23:30~00:30 |":                   "23:30 60",
	} {
		found, err := folderOf(t, true, "a.md", header).Evidence(t.Context(), work.Query{Span: tuesday})
		require.NoError(t, err)
		require.Len(t, found, 1, header)
		assert.Equal(t, want, fmt.Sprint(found[0].At.Format("15:04 "), found[0].Minutes), header)
	}
}

func TestANoteWithoutATimeIsInOneDayOfAnyShift(t *testing.T) {
	f := folderOf(t, true, "2026-03-10.md", "words")
	for _, open := range []int{0, 2, 4, 9, 22} {
		for date, want := range map[workday.Date]int{"2026-03-09": 0, "2026-03-10": 1, "2026-03-11": 0} {
			found, err := f.Evidence(t.Context(), work.Query{Span: workday.Hours{Open: workday.ClockAt(open, 0)}.Day(date, beijing)})
			require.NoError(t, err)
			assert.Len(t, found, want, "from %d:00 on %s", open, date)
		}
	}
}

func TestWhoTookPart(t *testing.T) {
	took := func(who work.Identity, text string) bool {
		return listed(t, folderOf(t, true, "2026-03-10 Design.md", text), who) != ""
	}
	for _, text := range []string{
		"Attendees: Li, mei chen and Bo", "- **Participants:** Li; MEI@example.com", "Present: M. Chen <mei@example.com> Li <li@example.com>",
		"## Attendees\n\n- Li\n- [[Mei Chen]] (PM, host)\n", "Attendees: @Li @Mei Chen", "Author: [Mei](mailto:mei@example.com)",
		"---\nattendees:\n  - name: M\n    email: mei@example.com\n---", "---\nattendees: [Li, \"Mei Chen\"]\n---", "---\n参会人：Ｍｅｉ Ｃｈｅｎ\n---",
	} {
		assert.True(t, took(mei, text), text)
	}
	for _, text := range []string{
		"Attendees: Mei", "Attendees: Mei Cheng, amei@example.com", "Attendees: Mei Chen <mei@example.org>", "Attendees: Mei Chen (absent)",
		"Attendees: Li\nAbsent: Mei Chen", "## Attendees\n- Li\n## Absent\n- Mei Chen", "Author: Li\n```\nAuthor: Mei Chen\n```\nMei Chen is named.",
	} {
		assert.False(t, took(mei, text), text)
	}
	for text, want := range map[string]bool{"参会人：李雷、王明": true, "与会人员： 李雷 王明": true, "【参会人】王明（产品），李雷": true, "参会人：王明华": false, "参会人：王明（请假）": false} {
		assert.Equal(t, want, took(ming, text), text)
	}
	assert.Empty(t, listed(t, folderOf(t, false, "2026-03-10.md", "names nobody"), mei))
}

func TestActionItems(t *testing.T) {
	f := folderOf(t, true,
		"2026-03-10 Review.md", "Attendees: Mei Chen, Li Wei, 王明, 王明华\n- [ ] Mei: write it\n- [x] Mei: done\n- [ ] Li to ask Mei Chen\n"+
			"- [ ] book a room\n* [ ] test it (Li, Mei Chen)\n- [ ] 王明华跟进\n- [ ] 补文档 @王明\n- [ ] Meier's invoice",
		"2026-03-02.md", "- [ ] renew the certificate\n- [ ] deploy @li",
		"2026-03-03.md", "- [ ] renew the certificate",
		"2026-01-05.md", "- [ ] stale", "2026-03-11.md", "- [ ] tomorrow's")
	assert.Equal(t, "open_work renew the certificate; meeting Review; open_work write it; open_work test it (Li, Mei Chen)", listed(t, f, mei))
	assert.Equal(t, "open_work renew the certificate; meeting Review; open_work 补文档 @王明", listed(t, f, ming))
}

func TestARunningFileHoldsANoteADay(t *testing.T) {
	f := folderOf(t, false, "sync.md", "# Weekly sync\n## 2026-03-10\nAttendees: Mei Chen, Li\nLi shipped it.\n## 2026-03-03\nAttendees: 王明")
	assert.Empty(t, listed(t, f, ming))
	found, err := f.Evidence(t.Context(), work.Query{Span: tuesday, Who: mei, Everyone: true})
	require.NoError(t, err)
	require.Len(t, found, 2)
	assert.Equal(t, work.Evidence{ID: found[0].ID, Source: "notes", Kind: work.Meeting, Person: "mei@example.com",
		At: tuesday.From, Title: "Weekly sync", Ref: "sync.md"}, found[0])
	assert.Equal(t, "Li", found[1].Person)
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	const clean = "---\ndate: 2026-03-10\n---\n# 评审\n参会人：王明\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, text := range []string{utf16, strings.ReplaceAll(clean, "\n", "\r"), "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "\n" + strings.ReplaceAll(clean, "\n", "  \n")} {
		assert.Equal(t, "meeting 评审", listed(t, folderOf(t, false, "a.md", text), ming), "%q", text)
	}
	for text, why := range map[string]string{"\xcd\xf5\xc3\xf7": "not UTF-8", strings.Repeat("x", maxFileBytes+1): "larger than 1 MiB"} {
		found, err := folderOf(t, true, "2026-03-10 a.md", text, "2026-03-10 b.md", "fine").Evidence(t.Context(), work.Query{Span: tuesday})
		assert.ErrorContains(t, err, why)
		assert.Len(t, found, 1)
		assert.Empty(t, listed(t, folderOf(t, true, "2020-01-01.md", text), mei))
	}
}

func TestLinksAndHiddenFoldersAreNotRead(t *testing.T) {
	outside, f := folderOf(t, true, "2026-03-10.md", "secret"), folderOf(t, true, ".trash/2026-03-10.md", "deleted")
	require.NoError(t, os.Symlink(outside.dir, filepath.Join(f.dir, "linked")))
	require.NoError(t, os.Symlink(filepath.Join(outside.dir, "2026-03-10.md"), filepath.Join(f.dir, "2026-03-10.md")))
	assert.Empty(t, listed(t, f, mei))
	assert.False(t, New(filepath.Join(f.dir, "absent"), Options{}).Check(t.Context())[0].Warning)
}

func TestOnlyChangedFilesAreReadAgain(t *testing.T) {
	f := folderOf(t, true, "2026-03-10.md", "# Old")
	assert.Equal(t, "document Old", listed(t, f, mei))
	first := f.files["2026-03-10.md"]
	assert.Equal(t, []work.Check{{Subject: "notes"}}, f.Check(t.Context()))
	assert.Same(t, first, f.files["2026-03-10.md"])
	require.NoError(t, os.WriteFile(filepath.Join(f.dir, "2026-03-10.md"), []byte("# New"), 0o600))
	assert.Equal(t, "document New", listed(t, f, mei))
}

func BenchmarkADay(b *testing.B) {
	for _, count := range []int{500, 5_000} {
		var files []string
		for i := range count {
			files = append(files, fmt.Sprintf("%s %d.md", workday.Date("2026-03-10").Add(-i/5), i),
				"# Review\nAttendees: Mei Chen, Li\n"+strings.Repeat("- We talked about the **design** of the thing.\n", 40)+"- [ ] Mei: write it up")
		}
		f := folderOf(b, false, files...)
		for _, kind := range []string{"first", "again"} {
			b.Run(fmt.Sprint(count, "/", kind), func(b *testing.B) {
				for b.Loop() {
					if kind == "first" {
						f.files = nil
					}
					_, err := f.Evidence(b.Context(), work.Query{Span: tuesday, Who: mei})
					require.NoError(b, err)
				}
			})
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2026/Mar 10.md", "---\nauthor: [a]\n---\n## 2026年3月10日 2-3pm\n参会人：王明、a@b.co\n- [ ] 王明: x")
	f.Fuzz(func(t *testing.T, name, text string) {
		for _, n := range parse(name, text, nil) {
			assert.LessOrEqual(t, len([]rune(n.title)), maxTitle+1)
			for _, item := range n.items {
				n.owns(person{name: "a"}, item)
			}
		}
	})
}
