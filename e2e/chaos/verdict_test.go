//go:build chaos

package chaos

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/e2e/screen"
	"daybook/store"
)

// A promise is named by how it is broken.
type promise string

const (
	lost          promise = "lost"
	twice         promise = "shown twice"
	archivedTwice promise = "stored twice"
	leaked        promise = "reached the wrong person"
	stuck         promise = "stuck"
	ruleBroken    promise = "broke a platform's rule"
)

type finding struct {
	broken      promise
	where, what string
}

func (f finding) String() string { return fmt.Sprintf("\n%s: %s: %s", f.broken, f.where, f.what) }

type findings []finding

func (all *findings) add(broken promise, where, format string, args ...any) {
	*all = append(*all, finding{broken, where, fmt.Sprintf(format, args...)})
}

// count expects something to have happened between least and most times.
func (all *findings) count(surplus promise, where, what string, got, least, most int) {
	if got < least {
		all.add(lost, where, "%s: %d, not %d", what, got, least)
	} else if got > most {
		all.add(surplus, where, "%s: %d, not %d", what, got, most)
	}
}

const (
	noted  = "Noted for"
	nudged = "Anything to note?"
)

// checkDoubles goes by what a reader sees, and so trusts none of the bot's own keys.
func (o *office) checkDoubles() (found findings) {
	look := func(where string, messages []screen.Message, identify func(text string) string) {
		seen := map[string]bool{}
		for _, m := range messages {
			id := identify(m.Text)
			if seen[id] && id != "" {
				found.add(twice, where, "%q", id)
			}
			seen[id] = true
		}
	}
	teams := map[string]*site{}
	for _, p := range o.people {
		teams[p.team] = p.site
		look(p.handle, p.Messages(p.handle), func(text string) string {
			// These answer an act or a timer, which may itself recur. The first two are counted in checkScreens.
			if slices.ContainsFunc([]string{noted, nudged, "The report has changed", "I couldn't work out"}, func(s string) bool { return strings.HasPrefix(text, s) }) {
				return ""
			}
			return firstLines(text, 1)
		})
	}
	for team, s := range teams {
		look(team, s.Messages(team), func(text string) string {
			if strings.HasPrefix(text, team) {
				return firstLines(text, 1)
			}
			return firstLines(text, 2)
		})
	}
	return found
}

func firstLines(text string, count int) string {
	lines := strings.SplitN(text, "\n", count+1)
	return strings.Join(lines[:min(count, len(lines))], "\n")
}

func (o *office) checkScreens() findings {
	found := o.checkDoubles()
	minutes := int(time.Since(o.began.Truncate(time.Minute)) / time.Minute)
	teamOf := map[string]string{}
	for _, p := range o.people {
		teamOf[p.handle] = p.team
	}
	for _, p := range o.people {
		if p.stuck != "" {
			found.add(stuck, p.handle, "waited for %s", p.stuck)
		}
		own, posts := shown(p.Messages(p.handle)), p.Messages(p.team)
		for _, mark := range marks.FindAllStringSubmatch(own, -1) {
			if mark[1] != p.handle {
				found.add(leaked, p.handle, "%s", mark[0])
			}
		}
		for _, mark := range marks.FindAllStringSubmatch(shown(posts), -1) {
			if teamOf[mark[1]] != p.team || mark[1] == p.handle && !p.confirmed(mark[0]) {
				found.add(leaked, p.team, "%s", mark[0])
			}
		}
		for _, r := range p.reports {
			post := slices.IndexFunc(posts, func(m screen.Message) bool { return firstLines(m.Text, 2) == "Person "+p.handle+"\n"+r.title })
			if r.done && (post < 0 || !holdsAll(posts[post].Text, r.marks)) {
				found.add(lost, p.team, "the post of %s for %s, with %v", p.handle, r.day, r.marks)
			}
		}
		sent, acknowledged := p.notesAnsweredByMessage()
		found.count(twice, p.handle, "answers to notes", strings.Count(own, noted), acknowledged, sent)
		found.count(twice, p.handle, "nudges", strings.Count(own, nudged), minutes/2, minutes)
		if strings.Contains(own, "Drafting…") {
			found.add(stuck, p.handle, "a card says Drafting…")
		}
	}
	return found
}

func (p *person) confirmed(mark string) bool {
	return slices.ContainsFunc(p.reports, func(r *report) bool { return len(r.confirms) > 0 && slices.Contains(r.marks, mark) })
}

// notesAnsweredByMessage leaves out Slack's slash commands, whose answer is in the acknowledgement.
func (p *person) notesAnsweredByMessage() (sent, acknowledged int) {
	for _, n := range p.notes {
		if p.name == "Slack" && strings.HasPrefix(n.text, "/") {
			continue
		}
		if sent++; n.acknowledged {
			acknowledged++
		}
	}
	return sent, acknowledged
}

func shown(messages []screen.Message) string {
	var all strings.Builder
	for _, m := range messages {
		all.WriteString(m.Text + "\n")
	}
	return all.String()
}

func holdsAll(text string, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(mark string) bool { return !strings.Contains(text, mark+" ") })
}

// checkRules counts a missed deadline rather than failing on it, since kills, freezes and a busy machine all cause those.
func (o *office) checkRules() (found findings) {
	for _, s := range o.sites {
		for _, fault := range s.Faults() {
			if strings.Contains(fault, "within three seconds") || strings.Contains(fault, "within 3 seconds") || strings.Contains(fault, "expired_trigger_id") {
				o.tally.add("late answers to " + s.name)
			} else {
				found.add(ruleBroken, string(s.letter), "%s", fault)
			}
		}
	}
	return found
}

// checkStore reads the archive of a bot that has stopped.
func (o *office) checkStore() (found findings) {
	db, err := app.OpenStore(o.Context(), &config.Config{Store: o.store})
	require.NoError(o, err)
	defer db.Close()
	require.NoError(o, db.View(o.Context(), func(rows store.Reader) error {
		for _, p := range o.people {
			found = append(found, p.checkArchive(rows)...)
		}
		found = append(found, o.checkJobs(rows)...)
		return nil
	}))
	return found
}

func (p *person) checkArchive(rows store.Reader) (found findings) {
	key, kept := store.Key(p.id), map[string]int{}
	for _, n := range store.Table[work.Evidence]("notes").Scan(rows, key, store.Range{}) {
		if n.ID != "" {
			kept[marks.FindString(n.Title)]++
		}
	}
	for _, report := range work.Reports.Scan(rows, key, store.Range{}) { // a confirmed note is kept only there
		for _, line := range report.Lines {
			if slices.ContainsFunc(line.Evidence, work.IsTyped) {
				kept[marks.FindString(line.Text)]++
			}
		}
	}
	for _, n := range p.notes {
		least := 0
		if n.acknowledged {
			least = 1
		}
		found.count(archivedTwice, p.handle, "note "+n.mark, kept[n.mark], least, 1)
		delete(kept, n.mark)
	}
	for mark := range kept {
		found.add(leaked, p.handle, "a note that they never wrote: %q", mark)
	}
	for _, r := range p.reports {
		if !r.done {
			continue
		}
		p.o.tally.add("reports checked")
		archived, _ := work.Reports.Get(rows, key, string(r.day))
		lines := map[string]int{}
		for _, line := range archived.Lines {
			lines[marks.FindString(line.Text)]++
		}
		for _, mark := range r.marks {
			found.count(archivedTwice, p.handle, "line "+mark+" of "+string(r.day), lines[mark], 1, 1)
		}
		revisions := map[int]bool{}
		for _, edition := range work.Editions(rows, key, workday.Only(r.day)) {
			revisions[edition.Revision] = true
		}
		found.count(archivedTwice, p.handle, "editions of "+string(r.day), archived.Edition, len(r.marks)-1, min(len(revisions), len(r.confirms)))
	}
	return found
}

// checkJobs allows for the work of a schedule that had only just fired.
func (o *office) checkJobs(rows store.Reader) (found findings) {
	underWay := map[string]bool{}
	for job := range rows.Jobs(store.Queued, store.Running, store.Failed, store.NeedsOperator) {
		switch {
		case job.State == store.Failed:
			o.tally.add("jobs given up: " + job.Kind)
		case job.State == store.NeedsOperator, time.Since(job.At) > time.Minute && time.Since(job.Changed) > time.Minute:
			found.add(stuck, job.ID, "%s since %s: %s", job.State, job.Changed, job.Error)
		default:
			kind, _, _ := strings.Cut(job.Kind, ".")
			underWay[kind+" "+string(job.Key)] = true
		}
	}
	for table, kind := range map[string]string{"outbox": "deliver", "inbox": "converse"} {
		for row := range rows.Scan(table, "", store.Range{}) {
			if !underWay[kind+" "+string(row.Key)] {
				found.add(stuck, string(row.Key), "no job for its %s", table)
			}
		}
	}
	for key, d := range work.Drafts.All(rows) {
		if d.State == work.Drafting && !underWay["draft "+string(key)] {
			found.add(stuck, string(key), "no job for its draft of %s", d.Days)
		}
	}
	return found
}
