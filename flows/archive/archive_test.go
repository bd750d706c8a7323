package archive

import (
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/archive/export"
	"daybook/flows/engine"
	"daybook/store"
	"daybook/store/backup"
	"daybook/store/bolt"
)

const lastArchived workday.Date = "2026-03-10"

// archive has teams of ten, each member with a report a day, and an observer of all, slack:CTO.
func archive(t testing.TB, people, days int) *engine.Engine {
	now := func() time.Time { return lastArchived.Midnight().Add(12 * time.Hour) }
	db, err := bolt.Open(t.TempDir(), now)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	update := func(key store.Key, write func(store.Tx)) {
		require.NoError(t, db.Update(t.Context(), key, func(tx store.Tx) error { write(tx); return nil }))
	}
	var org work.Org
	random, vocabulary := rand.New(rand.NewPCG(1, 2)), strings.Fields("Fix refund login 修复 支付页面， 超时 cache the invoice export 重构 webhook retry search")
	for n := range people {
		id, team := work.PersonID(fmt.Sprintf("slack:U%04d", n)), fmt.Sprintf("t%03d", n/10)
		if n%10 == 0 {
			org.Teams = append(org.Teams, work.Team{ID: team, Name: team, Observers: work.Names{"slack:CTO"}})
		}
		update(store.Key(id), func(tx store.Tx) {
			work.People.Put(tx, "", work.Person{ID: id, Name: string(id[6:]), Channels: []string{team}})
			for back := days - 1; back >= 0; back-- {
				report := work.Report{Person: id, Days: workday.Only(lastArchived.Add(-back)), Edition: 1, Summary: "Refunds and login"}
				for line := range 4 {
					text := "day" + strconv.Itoa(back) + "."
					for range 7 {
						text += " " + vocabulary[random.IntN(len(vocabulary))]
					}
					ref := fmt.Sprintf("%07x", random.Uint32()>>4)
					report.Lines = append(report.Lines, work.Line{ID: line + 1, Section: work.Done, Text: text, Evidence: []string{ref}, Audience: work.Audience{team}})
					report.Evidence = append(report.Evidence, work.Evidence{ID: ref, Source: "api", Kind: work.Commit, Title: text, Ref: ref, URL: "https://git.example.com/" + ref})
				}
				work.Reports.Put(tx, report.Days.String(), report)
			}
		})
	}
	for first := 0; first < people; first += 10 {
		update(work.TeamKey(org.Teams[first/10].Name), func(tx store.Tx) {
			for i := range 10 * days {
				tx.Put("posts", fmt.Sprintf("%s/slack:U%04d", lastArchived.Add(i/10-days+1), first+i%10), []byte("{}"))
			}
		})
	}
	return engine.New(bot.New(db, now, slog.New(slog.DiscardHandler)), engine.Config{Org: org})
}

func historyOf(e *engine.Engine, t testing.TB, who work.PersonID, l lookup) (card chat.Card) {
	require.NoError(t, e.Bot.Store.View(t.Context(), func(r store.Reader) error {
		card, _ = historyCard(e.ViewOf(r, who, e.Bot.Now()), l)
		return nil
	}))
	return card
}

func TestALongSearchSaysHowFarItGotAndGoesOn(t *testing.T) {
	f := archive(t, 10, 120)
	// "done" is in every stored report, so all are decoded, and in no line.
	assert.Contains(t, historyOf(f, t, "slack:CTO", lookup{Text: "team done"}).Sections[0].Text, "Searched back to")
	var card chat.Card
	l := lookup{Text: "team done"}
	for card = historyOf(f, t, "slack:CTO", l); len(card.Buttons) > 0; card = historyOf(f, t, "slack:CTO", l) {
		require.NotEqual(t, l.Before, card.Buttons[0].Action.Target)
		l.Before = card.Buttons[0].Action.Target
	}
	assert.Equal(t, "None of your teams' reports matches.", card.Sections[0].Text)
	assert.Len(t, historyOf(f, t, "slack:CTO", lookup{Text: "team DAY119."}).Sections, ReportsPerPage)
}

func TestFoldingBytesIsFolding(t *testing.T) {
	var text strings.Builder
	for r := range rune(0x12000) {
		text.WriteRune(r)
	}
	assert.True(t, textutil.Fold(text.String()) == string(appendFolded(nil, []byte(text.String()))))
}

// BenchmarkArchive holds 1,000 days of reports for each of DAYBOOK_PEOPLE, or of 20.
func BenchmarkArchive(b *testing.B) {
	people, _ := strconv.Atoi(os.Getenv("DAYBOOK_PEOPLE"))
	f := archive(b, max(people, 20), 1000)
	for _, c := range []struct {
		who  work.PersonID
		text string
	}{
		{"slack:U0007", ""}, {"slack:U0007", "支付 refund"}, {"slack:U0007", "zebra"}, {"slack:U0007", "done"},
		{"slack:U0007", "team 支付 refund"}, {"slack:U0007", "team zebra"}, {"slack:U0007", "team done"},
		{"slack:CTO", "team 支付 refund"}, {"slack:CTO", "team zebra"}, {"slack:CTO", "team done"},
	} {
		b.Run(string(c.who)+"/"+c.text, func(b *testing.B) {
			fastest := time.Hour
			for b.Loop() {
				began := time.Now()
				historyOf(f, b, c.who, lookup{Text: c.text})
				fastest = min(fastest, time.Since(began))
			}
			b.ReportMetric(fastest.Seconds()*1000, "fastest-ms")
		})
	}
	for _, format := range []export.Format{export.JSON, export.XLSX} {
		for _, days := range []int{10, 100} {
			b.Run(fmt.Sprintf("export/%s/%d days", format, days), func(b *testing.B) {
				defer reportPeakHeap(b)()
				for b.Loop() {
					_, err := WriteExport(b.Context(), f, Export{Format: format, Days: workday.Days{First: lastArchived.Add(1 - days), Last: lastArchived}}, io.Discard)
					require.NoError(b, err)
				}
			})
		}
	}
	b.Run("backup", func(b *testing.B) {
		defer reportPeakHeap(b)()
		for b.Loop() {
			_, err := backup.Write(b.Context(), f.Bot.Store, io.Discard, time.Now())
			require.NoError(b, err)
		}
	})
}

func reportPeakHeap(b *testing.B) (stop func()) {
	runtime.GC()
	var peak atomic.Uint64
	ticker, done := time.NewTicker(20*time.Millisecond), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				var stats runtime.MemStats
				runtime.ReadMemStats(&stats)
				peak.Store(max(peak.Load(), stats.HeapAlloc))
			}
		}
	}()
	return func() {
		close(done)
		b.ReportMetric(float64(peak.Load())/1e6, "peak-heap-MB")
	}
}
