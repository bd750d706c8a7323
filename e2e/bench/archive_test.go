//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/binary"
	"daybook/store"
)

const archivedPeople = 1000

func TestArchive(t *testing.T) {
	whileSlackWaits(t)
	for _, days := range []int{100, 1000} {
		t.Run(fmt.Sprint(days*archivedPeople, " reports"), func(t *testing.T) {
			o := newOffice(t, plan{people: archivedPeople, over: slackSocket})
			o.archive(days)
			bot := o.serve()
			for _, question := range [][2]string{
				{"history", "coupon"}, {"team yesterday", "Person"}, {"history coupon", "coupon"},
				{"history team coupon", "coupon"}, {"history unheard", ""}, {"history team unheard", ""},
			} {
				took := repeat(40, func(try int) { assert.Contains(t, o.ask(try*23, "/report "+question[0], "").Text, question[1]) })
				t.Logf("/report %s: p50 %.1f ms, p95 %.1f ms %s", question[0], took.ms(50), took.ms(95), against("50 ms", took.ms(95) < 50))
			}
			var csv lineCount
			o.stream(t, bot, &csv, "export", "--format", "csv")
			assert.Greater(t, int(csv), days*archivedPeople)
			o.stream(t, bot, new(lineCount), "backup", filepath.Join(t.TempDir(), "backup"))
			t.Logf("the store's file: %d MiB", o.fileSize()>>20)
		})
	}
}

// stream times an operator's command, which runs within the bot, and watches the bot's memory.
func (o *office) stream(t *testing.T, bot *binary.Process, out *lineCount, args ...string) {
	command, ended, memory := o.Command(args...), make(chan error, 1), 0.0
	command.Stdout = out
	took := timed(func() {
		go func() { ended <- command.Run() }()
		await(t, args[0], func() bool {
			memory = max(memory, mebibytes(t, bot.ID(), "RssAnon"))
			return len(ended) > 0
		})
	})
	require.NoError(t, <-ended)
	t.Logf("daybook %s: %.1f s, with the bot at %.0f MiB", args[0], took.Seconds(), memory)
}

type lineCount int

func (n *lineCount) Write(p []byte) (int, error) {
	*n += lineCount(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

// archive stores everyone's reports for the days up to yesterday, and their teams' lists of them.
func (o *office) archive(days int) {
	zone, err := workday.LoadZone(eveningZone())
	require.NoError(o.t, err)
	today := workday.DateOf(time.Now().In(zone))
	past := workday.Days{First: today.Add(-days), Last: today.Add(-1)}
	o.stored(func(db store.Store) {
		fill := func(key store.Key, eachDay func(store.Tx, workday.Days)) {
			require.NoError(o.t, db.Update(o.t.Context(), key, func(tx store.Tx) error {
				for day := range past.Each() {
					eachDay(tx, workday.Only(day))
				}
				return nil
			}))
		}
		for i, person := range o.people {
			team := fmt.Sprint("team", i/teamSize)
			fill(store.Key(person), func(tx store.Tx, day workday.Days) {
				work.Reports.Put(tx, day.String(), usualReport(person, email(i), team, day))
			})
			if i%teamSize > 0 {
				continue
			}
			fill(store.Key("team:"+team), func(tx store.Tx, day workday.Days) {
				for _, member := range o.people[i : i+teamSize] {
					tx.Put("posts", day.String()+"/"+string(member), fmt.Appendf(nil, `{"person":%q,"days":{"first":"%s","last":"%[2]s"}}`, member, day))
				}
			})
		}
	})
}

// usualReport has three lines, each with a commit: about 1.5 KB as stored.
func usualReport(person work.PersonID, address, team string, day workday.Days) work.Report {
	at := day.First.Midnight().Add(12 * time.Hour)
	report := work.Report{Person: person, Days: day, Revision: 1, Edition: 1, Confirmed: at, Summary: "Worked on payments and orders.", Mode: work.ModePlain}
	for n, subject := range subjects[:3] {
		id := fmt.Sprintf("git:%s:%s:%d", person, day, n)
		report.Lines = append(report.Lines, work.Line{
			ID: n + 1, Section: work.Done, Text: subject, Origin: work.ByCode, Evidence: []string{id}, Audience: work.Audience{team},
		})
		report.Evidence = append(report.Evidence, work.Evidence{
			ID: id, Source: "shop", Kind: work.Commit, Person: address, At: at, Title: subject, Ref: "3f2a9c1",
			URL: "https://git.example.com/shop/commit/3f2a9c1", Audience: work.Audience{team},
		})
	}
	return report
}
