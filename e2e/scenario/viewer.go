package scenario

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/e2e/screen"
)

// Viewer watches one conversation, and remembers what the scenario has looked at.
type Viewer struct {
	w    *World
	name string
	seen map[string]string // each message's content, by id
	// toasts are passing remarks, which only some platforms show. A scenario may look at them, and need not.
	toasts []string
	inForm string // the message that a form stands in for
}

// Card is a message that the scenario has looked at.
type Card struct {
	screen.Message
	w *World
}

func (w *World) viewer(name string) *Viewer {
	v := &Viewer{w: w, name: name, seen: map[string]string{}}
	w.viewers = append(w.viewers, v)
	return v
}

// Messages is all that the conversation shows.
func (v *Viewer) Messages() []screen.Message { return v.w.Screen.Messages(v.name) }

func content(m screen.Message) string { return m.Text + fmt.Sprint(Card{Message: m}.Labels()) }

func (v *Viewer) unseen() []screen.Message {
	return slices.DeleteFunc(slices.Clone(v.Messages()), func(m screen.Message) bool { return m.ID == v.inForm || v.seen[m.ID] == content(m) })
}

// News returns the messages that are new or changed, and counts them as looked at.
func (v *Viewer) News() []screen.Message {
	news := v.unseen()
	for _, m := range news {
		v.seen[m.ID] = content(m)
	}
	return news
}

// Ignore stops watching the conversation.
func (v *Viewer) Ignore() {
	v.w.viewers = slices.DeleteFunc(v.w.viewers, func(other *Viewer) bool { return other == v })
}

// Skips counts as looked at any message with one of the texts.
func (v *Viewer) Skips(texts ...string) {
	for _, m := range v.unseen() {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(m.Text, text) }) {
			v.seen[m.ID] = content(m)
		}
	}
}

// Sees expects a new or changed message, or a toast, with the texts in this order.
func (v *Viewer) Sees(texts ...string) Card {
	v.w.Helper()
	for deadline := time.Now().Add(timeout); ; time.Sleep(time.Millisecond) {
		for _, m := range v.unseen() {
			if holds(m.Text, texts) {
				v.seen[m.ID] = content(m)
				return Card{m, v.w}
			}
		}
		if i := slices.IndexFunc(v.toasts, func(toast string) bool { return holds(toast, texts) }); i >= 0 {
			toast := v.toasts[i]
			v.toasts = slices.Delete(v.toasts, i, i+1)
			return Card{screen.Message{Text: toast}, v.w}
		}
		if !v.w.waiting || time.Now().After(deadline) {
			v.w.Fatalf("%s was to see %q at %s, but has toasts %q and:\n%s", v.name, texts, v.w.Now().In(v.w.Zone), v.toasts, describe(v.unseen()))
		}
	}
}

// SeesNothing expects no new or changed message.
func (v *Viewer) SeesNothing() {
	v.w.Helper()
	if news := v.unseen(); len(news) > 0 {
		v.w.Fatalf("%s did not expect, at %s:\n%s", v.name, v.w.Now().In(v.w.Zone), describe(news))
	}
}

// Shown is the text of every message in the conversation.
func (v *Viewer) Shown() string { return describe(v.Messages()) }

// Without expects none of the texts on the card.
func (c Card) Without(texts ...string) Card {
	c.w.Helper()
	for _, text := range texts {
		require.NotContains(c.w, c.Text, text)
	}
	return c
}

// Labels are the card's buttons.
func (c Card) Labels() (labels []string) {
	for _, b := range c.Buttons {
		labels = append(labels, b.Label)
	}
	return labels
}

func holds(text string, parts []string) bool {
	for _, part := range parts {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}

func describe(messages []screen.Message) string {
	var all strings.Builder
	for _, m := range messages {
		fmt.Fprintf(&all, "---\n%s\n%q\n", m.Text, Card{Message: m}.Labels())
	}
	return all.String()
}
