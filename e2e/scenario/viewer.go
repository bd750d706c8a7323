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
	// read is every text that was ever on show, including those since replaced.
	read map[string]bool
}

// Card is a message that the scenario has looked at.
type Card struct {
	screen.Message
	w *World
}

func (w *World) viewer(name string) *Viewer {
	v := &Viewer{w: w, name: name, seen: map[string]string{}, read: map[string]bool{}}
	w.viewers = append(w.viewers, v)
	return v
}

// Messages is all that the conversation shows.
func (v *Viewer) Messages() []screen.Message {
	messages := v.w.Screen.Messages(v.name)
	for _, m := range messages {
		v.read[content(m)] = true
	}
	return messages
}

func content(m screen.Message) string { return m.Text + fmt.Sprint(Card{Message: m}.Labels()) }

func (v *Viewer) unseen() []screen.Message {
	return slices.DeleteFunc(slices.Clone(v.Messages()), func(m screen.Message) bool { return m.ID == v.inForm || v.seen[m.ID] == content(m) })
}

// News returns the messages that are new or changed, and counts them as looked at.
// A test fails for a scenario that discards the result.
func (v *Viewer) News() []screen.Message {
	news := v.unseen()
	for _, m := range news {
		v.seen[m.ID] = content(m)
	}
	return news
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
	return v.sees(texts, func(screen.Message) bool { return true })
}

func (v *Viewer) sees(texts []string, fits func(screen.Message) bool) Card {
	v.w.Helper()
	for deadline := time.Now().Add(timeout); ; time.Sleep(time.Millisecond) {
		for _, m := range v.unseen() {
			if fits(m) && holds(m.Text, texts) {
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

// SeesPost expects a person's new or changed report with the texts, in the thread of a digest that names them.
func (v *Viewer) SeesPost(author *Person, texts ...string) Card {
	v.w.Helper()
	post := v.sees(append([]string{author.Name}, texts...), func(m screen.Message) bool { return m.Thread != "" })
	messages := v.Messages()
	i := slices.IndexFunc(messages, func(m screen.Message) bool { return m.ID == post.Thread })
	require.GreaterOrEqual(v.w, i, 0, "the post is under no digest:\n%s", describe(messages))
	digest := messages[i]
	reported, _, _ := strings.Cut(digest.Text, "Still to come")
	require.Contains(v.w, reported, author.Name, "the digest leaves the author out")
	v.seen[digest.ID] = content(digest)
	return post
}

// SeesInParts expects the texts, in this order, in all the new or changed messages
// read as one. It is for a card so long that a platform may split it anywhere.
func (v *Viewer) SeesInParts(texts ...string) {
	v.w.Helper()
	var whole strings.Builder
	for _, m := range v.News() {
		whole.WriteString(strings.ReplaceAll(m.Text, "\n", ""))
	}
	rest := whole.String()
	for _, text := range texts {
		var found bool
		_, rest, found = strings.Cut(rest, text)
		require.True(v.w, found, "%s was to see %.80q in %.500q", v.name, text, whole.String())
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
