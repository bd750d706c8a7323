//go:build chaos

package chaos

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/screen"
	"daybook/flows/words"
)

// A mark is a word that says whose line it is in, and is used once: zq, the handle, a kind and a number.
var marks = regexp.MustCompile(`\bzq([sf][a-j])[gmse]\d+\b`)

const (
	committed = 'g'
	messaged  = 'm'
	slashed   = 's'
	edited    = 'e'
)

// mostActs keeps a person under the flood limit.
const mostActs = 800

// A person works as people do: they repeat what was not acknowledged, and trust what was.
type person struct {
	*site
	o            *office
	id           work.PersonID
	handle, team string
	dice         *dice

	acts    int
	notes   []*note
	reports []*report
	stuck   string // what they were waiting for in vain
}

type note struct {
	mark, text   string
	acknowledged bool
}

// A report is what a person did about one day.
type report struct {
	day      workday.Date
	title    string
	marks    []string        // that it must hold
	confirms map[string]bool // the Confirm buttons that they pressed, by payload
	done     bool
}

func (o *office) newPerson(s *site, id work.PersonID, handle, team string) *person {
	return &person{site: s, o: o, id: id, handle: handle, team: team, dice: newDice(habits, len(o.people))}
}

func (p *person) mark(kind rune, number int) string {
	return fmt.Sprintf("zq%s%c%d", p.handle, kind, number)
}

func (p *person) newReport(ago int) *report {
	day := p.o.today.Add(-ago)
	return &report{
		day: day, title: "Daily report · " + words.In(work.English).FullDate(day),
		marks: []string{p.mark(committed, ago)}, confirms: map[string]bool{},
	}
}

// work reports one past day after another. Today's and yesterday's drafts are left to the schedules.
func (p *person) work() {
	for ago := 2; p.o.stormy.Load() && p.acts < mostActs && ago < reportDays && p.stuck == ""; ago++ {
		r := p.newReport(ago)
		p.reports = append(p.reports, r)
		p.insist(func() (screen.Ack, error) { return p.Say(p.handle, "/report "+string(r.day)) })
		if p.dice.oneIn(3) {
			p.cancel(r)
		}
		p.writeNotes()
		p.edit(r)
		p.confirm(r)
		if p.dice.oneIn(4) {
			p.tap(p.awaitButton(r, "Amend"), "Amend")
			p.edit(r)
			p.confirm(r)
		}
		r.done = p.stuck == ""
		if p.dice.oneIn(4) {
			p.insist(func() (screen.Ack, error) { return p.Say(p.handle, "/checkin") })
		}
	}
}

// writeNotes sends a few at once, so that they may overtake each other. None is sent again.
func (p *person) writeNotes() {
	if p.stuck != "" {
		return
	}
	var sending sync.WaitGroup
	defer sending.Wait()
	for range 1 + p.dice.below(3) {
		n := &note{mark: p.mark(messaged, len(p.notes))}
		if n.text = "Sketched the " + n.mark + " screen"; p.dice.oneIn(2) {
			n.mark = p.mark(slashed, len(p.notes))
			n.text = "/checkin Sketched the " + n.mark + " screen"
		}
		p.notes, p.acts = append(p.notes, n), p.acts+1
		sending.Go(func() {
			_, err := p.Say(p.handle, n.text)
			if n.acknowledged = err == nil; n.acknowledged {
				p.o.tally.add("notes acknowledged")
			}
		})
	}
}

func (p *person) count(acts string) {
	if p.stuck == "" {
		p.o.tally.add(acts + " acknowledged")
	}
}

func (p *person) cancel(r *report) {
	p.press(r, "Cancel", "Cancelled", func(string) {})
	p.count("cancels")
}

func (p *person) edit(r *report) {
	var before screen.Message
	var form *screen.Form
	for form == nil && p.stuck == "" { // a form is opened once or not at all
		before = p.awaitButton(r, "Edit")
		form = p.form(p.handle, p.tap(before, "Edit"))
	}
	if p.stuck != "" {
		return
	}
	mark := p.mark(edited, p.acts)
	form.Fields = slices.Clone(form.Fields)
	form.Fields[len(form.Fields)-2].Value += "\nShip the " + mark + " change"
	p.insist(func() (screen.Ack, error) { return p.Submit(p.handle, *form) })
	r.marks = append(r.marks, mark)
	p.count("edits")
	if p.dice.oneIn(4) { // from a device that has not caught up
		p.tap(before, "Confirm")
	}
	p.await(r, "the edit "+mark, func(card screen.Message) bool { return strings.Contains(card.Text, mark) })
}

func (p *person) confirm(r *report) {
	p.press(r, "Confirm", "Confirmed and shared", func(payload string) { r.confirms[payload] = true })
	p.count("confirms")
}

// press taps a button, now and then twice, and waits for its outcome. Only a draft that has changed needs another tap.
func (p *person) press(r *report, label, outcome string, pressed func(payload string)) {
	for p.stuck == "" {
		card := p.awaitButton(r, label)
		pressed(payload(card, label))
		if p.tap(card, label); p.dice.oneIn(5) {
			p.tap(card, label)
		}
		after := p.await(r, "the outcome of "+label, func(now screen.Message) bool {
			return strings.Contains(now.Text, outcome) || !slices.Contains([]string{"", payload(card, label)}, payload(now, label))
		})
		if strings.Contains(after.Text, outcome) {
			return
		}
	}
}

// awaitButton waits for a button on the day's card, and starts a cancelled or failed draft again.
func (p *person) awaitButton(r *report, label string) screen.Message {
	const again = "Start again"
	for tried := ""; ; {
		card := p.await(r, "a button "+label, func(card screen.Message) bool {
			return payload(card, label) != "" && !strings.Contains(card.Text, "Drafting…") || payload(card, again) != "" && card.Text != tried
		})
		if payload(card, again) == "" || p.stuck != "" {
			return card
		}
		p.tap(card, again)
		tried = card.Text
	}
}

func (p *person) await(r *report, what string, holds func(screen.Message) bool) (card screen.Message) {
	for ; p.stuck == ""; time.Sleep(20 * time.Millisecond) {
		for _, m := range p.Messages(p.handle) {
			if strings.HasPrefix(m.Text, r.title) {
				card = m
			}
		}
		if holds(card) {
			break
		}
		if p.o.ended.Load() {
			p.stuck = fmt.Sprintf("%s on %s, but has %q %v", what, r.day, card.Text, card.Buttons)
		}
	}
	return card
}

func (p *person) tap(card screen.Message, label string) screen.Ack {
	return p.insist(func() (screen.Ack, error) { return p.Tap(p.handle, card, label) })
}

// insist repeats an act until it is acknowledged.
func (p *person) insist(act func() (screen.Ack, error)) screen.Ack {
	for p.stuck == "" {
		if p.acts++; p.o.stormy.Load() {
			p.dice.pause(500 * time.Millisecond)
		}
		ack, err := act()
		if err == nil {
			return ack
		}
		p.o.tally.add("acts repeated for want of an acknowledgement")
		if time.Sleep(100 * time.Millisecond); p.o.ended.Load() {
			p.stuck = "an acknowledgement: " + err.Error()
		}
	}
	return screen.Ack{}
}

func payload(m screen.Message, label string) string {
	if i := slices.IndexFunc(m.Buttons, func(b screen.Button) bool { return b.Label == label }); i >= 0 {
		return m.Buttons[i].Payload
	}
	return ""
}
