package erase

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/archive"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/team"
	"daybook/flows/words"
	"daybook/store"
)

// A sweep finds what other keys hold of a person, as the steps that would remove it.
// What colleagues wrote themselves stays, even where it names the person.
type sweep struct {
	*engine.Engine
	who   work.Identity
	names []string // theirs, and those that their posts went by
	signs [][]byte // what gives them away in a stored row
	steps map[store.Key][]func(*bot.Step)
}

// sweepStep bounds one transaction, so that an erasure delays no click.
const sweepStep = 50

func eraseElsewhere(ctx context.Context, e *engine.Engine, who work.Identity) error {
	w := &sweep{Engine: e, who: who, steps: map[store.Key][]func(*bot.Step){}}
	w.addName(who.Name)
	w.addSigns(append([]string{string(who.ID)}, who.Emails...)...)
	// Rosters and posts go first, so that no digest is drawn with them again.
	for _, find := range []func(store.Reader){w.findRecords, w.findCopies} {
		clear(w.steps)
		if err := e.Bot.Store.View(ctx, func(r store.Reader) error { find(r); return nil }); err != nil {
			return err
		}
		if err := w.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (w *sweep) run(ctx context.Context) error {
	for key, all := range w.steps {
		for steps := range slices.Chunk(all, sweepStep) {
			err := w.Bot.Update(ctx, key, func(s *bot.Step) {
				for _, step := range steps {
					step(s)
				}
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *sweep) then(key store.Key, step func(*bot.Step)) { w.steps[key] = append(w.steps[key], step) }

func (w *sweep) addName(name string) {
	if name != "" && !slices.Contains(w.names, name) {
		w.names = append(w.names, name, textutil.Clip(name, 40))
		w.addSigns(name, textutil.Clip(name, 40))
	}
}

func (w *sweep) addSigns(texts ...string) {
	for _, text := range texts {
		quoted, _ := json.Marshal(text)
		w.signs = append(w.signs, quoted[1:len(quoted)-1])
	}
}

// mentioned may be true of a namesake too, so it decides only about copies that nobody needs.
func (w *sweep) mentioned(stored []byte) bool {
	return slices.ContainsFunc(w.signs, func(sign []byte) bool { return holdsWord(stored, sign) })
}

// holdsWord finds Li in "Li," and "\nLi" but not in "Lists". Chinese has no such edges.
func holdsWord(stored, word []byte) bool {
	joins := func(at int) bool {
		return at >= 0 && at < len(stored) && stored[at] < utf8.RuneSelf && (unicode.IsLetter(rune(stored[at])) || unicode.IsDigit(rune(stored[at])))
	}
	for from := 0; ; from++ {
		i := bytes.Index(stored[from:], word)
		if i < 0 {
			return false
		}
		from += i
		end, escaped := from+len(word), bytes.IndexByte(stored[max(from-6, 0):from], '\\') >= 0
		if (escaped || !joins(from-1) || !joins(from)) && (!joins(end-1) || !joins(end)) {
			return true
		}
	}
}

func (w *sweep) isTheirPost(name string) bool { return strings.HasSuffix(name, "/"+string(w.who.ID)) }

func (w *sweep) findRecords(r store.Reader) {
	id := string(w.who.ID)
	for table, theirs := range map[string]func(string) bool{
		string(team.Rosters): func(row string) bool { return row == id },
		string(team.Posts):   w.isTheirPost,
		string(team.Claims):  func(row string) bool { return strings.HasPrefix(row, id+" ") },
	} {
		for row := range r.Scan(table, "", store.Range{}) {
			if rowID := row.ID; theirs(rowID) {
				w.then(row.Key, func(s *bot.Step) { s.Delete(table, rowID) })
			}
		}
	}
	for key, b := range report.Blockers.All(r) {
		if slices.Contains(b.Helpers, w.who.ID) {
			w.then(key, func(s *bot.Step) {
				if b, found := report.Blockers.Get(s, key, b.Id()); found {
					b.Helpers = slices.DeleteFunc(b.Helpers, func(helper work.PersonID) bool { return helper == w.who.ID })
					report.Blockers.Put(s, b.Id(), b)
				}
			})
		}
	}
	for _, m := range bot.Messages(r, w.mentioned) {
		if w.isTheirPost(m.Name) {
			w.addName(m.Card.Title)
		}
	}
	w.then(engine.AdminsKey, w.cancelJobs)
}

func (w *sweep) cancelJobs(s *bot.Step) {
	for job := range s.Jobs() {
		var about struct { // the arguments of a post, a claim, an offer of help, a ruling or a notice
			Person work.PersonID
			Claim  string
			Args   words.Args
		}
		_ = json.Unmarshal(job.Args, &about) // any other is about no one
		if about.Person == w.who.ID || strings.HasPrefix(about.Claim, string(w.who.ID)+" ") ||
			job.Kind == string(engine.NoticeTask) && slices.ContainsFunc(about.Args, func(a words.Argument) bool { return slices.Contains(w.names, a.Value) }) {
			s.Cancel(job.ID)
		}
	}
}

func (w *sweep) findCopies(r store.Reader) {
	isTeamFile := func(stored []byte) bool { return bytes.Contains(stored, []byte(archive.TeamFilePrefix)) }
	for key, m := range bot.Messages(r, func(stored []byte) bool { return w.mentioned(stored) || isTeamFile(stored) }) {
		name := m.Name
		switch kind, _, named := strings.Cut(name, "/"); {
		case w.isTheirPost(name):
			w.then(key, func(s *bot.Step) { s.Remove(name) })
		case m.Channel != "" && kind != "post", kind == "claims":
			w.then(key, func(s *bot.Step) { s.Redact(name, func(card chat.Card) chat.Card { return w.redraw(s, name, card) }) })
		case m.Channel == "" && !named: // an answer or a notice
			w.then(key, func(s *bot.Step) { s.Discard(name) })
		}
	}
	w.findTraces(r)
}

// redraw is a card that lists people, without the person.
func (w *sweep) redraw(s *bot.Step, name string, card chat.Card) chat.Card {
	found, configured := w.TeamOf(s.Key())
	if days, isDigest := strings.CutPrefix(name, "digest/"); isDigest && configured {
		return team.TeamView{Engine: w.Engine, Reader: s, Localizer: words.In(w.Org.SettingsOf(found).Language), Team: found}.DigestMessage(workday.ParseDays(days)).Card
	}
	named := func(text string) bool {
		stored, _ := json.Marshal(text)
		return w.mentioned(stored)
	}
	for i := range card.Sections {
		items := slices.DeleteFunc(card.Sections[i].Items, func(item chat.Item) bool { return slices.Contains(w.names, item.Lead) })
		for j, item := range items {
			if item.Button != nil && named(item.Aside) { // they offered to help
				items[j].Aside = ""
			}
		}
		card.Sections[i].Items = items
	}
	card.Notes = slices.DeleteFunc(card.Notes, named)
	return card
}

// findTraces takes the text out of every run that read of the person: a model's reply need not name them.
func (w *sweep) findTraces(r store.Reader) {
	runs, keys := map[string]bool{}, map[store.Key]bool{}
	for raw := range r.Scan(string(bot.Traces), "", store.Range{}) {
		if w.mentioned(raw.Value) {
			row, _ := bot.Traces.Get(r, raw.Key, raw.ID)
			runs[row.ID], keys[raw.Key] = true, true
		}
	}
	for key := range keys {
		for id, row := range bot.Traces.Scan(r, key, store.Range{}) {
			if !runs[row.ID] {
				continue
			}
			for i := range row.Entries {
				row.Entries[i].Text = ""
			}
			w.then(key, func(s *bot.Step) { bot.Traces.Put(s, id, row) })
		}
	}
}
