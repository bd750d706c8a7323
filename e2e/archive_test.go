package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/flows/archive"
	"daybook/flows/archive/export"
	"daybook/flows/engine"
	"daybook/store"
)

func receivesFile(w *scenario.World, p *scenario.Person) screen.File {
	w.Helper()
	for _, m := range p.News() {
		if m.File != nil {
			return *m.File
		}
	}
	w.Fatalf("no file arrived:\n%s", p.Shown())
	return screen.File{}
}

func exported(t *testing.T, f *engine.Engine) string {
	var file strings.Builder
	_, err := archive.WriteExport(t.Context(), f, archive.Export{Format: export.JSON}, &file)
	require.NoError(t, err)
	return file.String()
}

func TestExportAndSearchShowATeamOnlyItsShare(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		other := w.AddTeam("research")
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "research")
		sam := w.Add(screen.User{Handle: "sam", Name: "Sam", Email: "sam@example.com"}, "research")
		mei.Commits("10:00", "Rotate the zebra certificates")
		w.Start()
		mei.Says("/checkin")
		mei.Sees("Checked in")
		reportsNote(w, mei, "=修复 Refund 页面")
		other.SeesPost(mei, "=修复 Refund 页面").Without("zebra")

		mei.Says("/report export this week csv")
		own := receivesFile(w, mei)
		require.Equal(w, "daybook-2026-03-09_2026-03-15.csv", own.Name)
		for _, text := range []string{"'=修复 Refund 页面", "zebra", "17:00"} {
			require.Contains(w, string(own.Content), text)
		}
		sam.Says("/日报 导出 团队 ＪＳＯＮ")
		shared := string(receivesFile(w, sam).Content)
		require.Contains(w, shared, "=修复 Refund 页面")
		require.NotRegexp(w, "zebra|17:00|check_in", shared)
		sam.Says("/report export team platform")
		sam.Sees("Try /report export")
		sam.Says("/report export")
		sam.Sees("no confirmed reports")

		sam.Says("/report history ｒｅｆｕｎｄ 修复")
		sam.Sees("None of your confirmed reports")
		sam.Taps("Search my teams")
		sam.Sees("Your teams' reports", "Mei", "修复 Refund 页面").Without("zebra", "17:00")
		sam.Says("/report history team zebra")
		sam.Sees("None of your teams' reports")
		sam.Says("/report history team today")
		sam.Sees("Mei", "Refund").Without("zebra")
		mei.Says("/report history team ZEBRA")
		mei.Sees("zebra")
	})
}

func TestATeamSearchPagesWithoutLossOrRepeat(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		people := []*scenario.Person{w.Person("mei"), w.Person("sam"), w.Person("lee")}
		w.Start()
		for _, day := range []string{"2026-03-10", "2026-03-11", "2026-03-20", "2026-05-04"} {
			w.SetClock(day + " 17:00")
			for i, p := range people {
				reportsNote(w, p, fmt.Sprintf("R&D <item> %s/%d", day, i))
			}
		}
		mei := people[0]
		mei.Says("/report history team r&d <ITEM>")
		shown := mei.Sees("2026-05-04/", "2026-03-20/").Text
		for range 2 {
			mei.Taps("Older")
			shown += mei.Sees("R&D").Text
		}
		require.Equal(w, 12, strings.Count(shown, "<item> 2026"))
		for _, item := range []string{"03-10/0", "03-10/1", "03-10/2", "03-11/0", "03-20/0", "03-20/1", "03-20/2"} {
			require.Equal(w, 1, strings.Count(shown, item), item)
		}
	})
}

func TestOnlyTheArchiveGrows(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		w.Schedule(work.Morning, work.Evening)
		mei := w.Person("mei")
		w.Start()
		day := workday.Date("2026-03-10")
		rowsAfter := func(weeks int) map[string]int {
			for range weeks {
				day = day.Add(7)
				w.Reach(string(day) + " 17:00")
				mei.Skips("Your day", "Daily report", "only reminder") // the week's routines
				reportsNote(w, mei, "Worked on "+string(day))
			}
			rows := map[string]int{}
			require.NoError(w, w.Store.View(w.Context(), func(r store.Reader) error {
				for _, table := range r.Tables() {
					for range r.Scan(table, "", store.Range{}) {
						rows[table]++
					}
				}
				for range r.Jobs() {
					rows["jobs"]++
				}
				return nil
			}))
			return rows
		}
		before := rowsAfter(5)
		var grown []string
		for table, count := range rowsAfter(2) {
			if 5*count > 6*before[table] { // what is never pruned grows by two fifths
				grown = append(grown, table)
			}
		}
		require.Subset(w, []string{"reports", "revisions", "drafts", "notes", "checkins", "spans", "posts", "placements", "audit", "totals"}, grown)
	}, scenario.Only("plays seven weeks of routines, to count rows that every stage writes alike", scenario.Terminal))
}

func TestATeamsLongRollUpLeavesNoHugeTrace(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.UseModel()
		mei := startWithoutSources(w)
		const linesADay, lineBytes = 40, 900
		february := workday.Date("2026-02-01").Month()
		require.NoError(w, w.Bot.Update(w.Context(), store.Key(mei.ID), func(s *bot.Step) {
			for day := range february.Each() {
				report := work.Report{Person: mei.ID, Days: workday.Only(day), Edition: 1}
				for i := range linesADay {
					text := fmt.Sprintf("Polished %s/%d %s", day, i, strings.Repeat("marmalade ", lineBytes/10))
					report.Lines = append(report.Lines, work.Line{ID: i + 1, Section: work.Done, Text: text, Audience: work.Audience{"platform"}})
				}
				work.Reports.Put(s, string(day), report)
			}
		}))
		mei.Says("/report team last month")
		mei.SeesInParts("platform", "Polished")
		largest := inspected(w, func(r store.Reader) (size int) {
			for row := range r.Scan(string(bot.Traces), "", store.Range{}) {
				size = max(size, len(row.Value))
			}
			return size
		})
		require.Greater(w, largest, 100<<10, "the roll-up is traced")
		require.Less(w, largest, 28*linesADay*lineBytes/2)
	}, scenario.Only("a trace is the same on every stage, and this one takes a megabyte of reports", scenario.Terminal))
}
