package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/prompts"
	"daybook/store"
)

// gate is a model that answers only once it is opened, even if its caller has given up.
type gate struct {
	prompts.Model
	mu   sync.Mutex
	open chan struct{}
}

func (g *gate) Complete(ctx context.Context, request prompts.Request) (prompts.Reply, error) {
	g.mu.Lock()
	open := g.open
	g.mu.Unlock()
	if open != nil {
		<-open
	}
	return g.Model.Complete(context.WithoutCancel(ctx), request)
}

func (g *gate) set(shut bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open != nil {
		close(g.open)
	}
	if g.open = nil; shut {
		g.open = make(chan struct{})
	}
}

// A monkey acts at random on any card or form that it has ever been shown.
type monkey struct {
	*scenario.World
	random *rand.Rand
	mei    *scenario.Person
	model  *gate
	cards  []screen.Message
	forms  []screen.Form
	// typed is what she has written and not discarded since; notes outlive a cancel.
	typed, notes []string
}

func (m *monkey) draft() (d work.Draft, revisions []work.Report) {
	require.NoError(m, m.Store.View(context.Background(), func(r store.Reader) error {
		key, days := store.Key(m.mei.ID), workday.Only("2026-03-10")
		d, revisions = work.LoadDraft(r, key, days), work.Editions(r, key, days)
		return nil
	}))
	return d, revisions
}

// look adds the cards that have arrived to those that she may tap.
func (m *monkey) look() {
	m.cards = append(m.cards, slices.DeleteFunc(m.mei.News(), func(c screen.Message) bool { return len(c.Buttons) == 0 })...)
}

func (m *monkey) act(i int) {
	m.look()
	before, _ := m.draft()
	text, cancelled := fmt.Sprintf("Written %03d", i), false
	var err error
	switch roll := m.random.IntN(20); {
	case roll < 9 && len(m.cards) > 0:
		card := m.cards[len(m.cards)-1-m.random.IntN(min(len(m.cards), 3))]
		label := card.Buttons[m.random.IntN(len(card.Buttons))].Label
		cancelled = label == "Cancel"
		if ack, _ := m.Screen.Tap("mei", card, label); ack.Form != nil { // a deleted card cannot be tapped
			m.forms = append(m.forms, *ack.Form)
		}
	case roll < 12 && len(m.forms) > 0:
		form := m.forms[0]
		m.forms = m.forms[1:]
		form.Fields[max(len(form.Fields)-2, 0)].Value += "\n" + text // the plan's form has one field
		if _, gone := m.Screen.Submit("mei", form); gone == nil {
			m.typed = append(m.typed, text)
		}
	case roll < 14:
		_, err = m.Screen.Say("mei", "/report")
	case roll == 14:
		_, err = m.Screen.Say("mei", "/report cancel")
		cancelled = true
	case roll == 15:
		_, err = m.Screen.Say("mei", "/checkin "+text)
		m.notes = append(m.notes, text)
	case roll == 16:
		m.mei.Commits("11:00", fmt.Sprintf("area%d: Change %d", i, i))
	case roll == 17:
		m.model.set(false)
		m.Restart()
	default:
		m.model.set(roll == 18)
		m.Pass(2 * time.Second)
	}
	require.NoError(m, err)
	m.Settle()
	// Only her own Cancel may discard what she typed.
	after, _ := m.draft()
	if cancelled && before.State.Open() && !after.State.Open() {
		m.typed = slices.DeleteFunc(m.typed, func(text string) bool { return after.State == work.Cancelled || !says(after, text) })
	}
	for _, text := range m.typed {
		require.True(m, says(after, text), "act %d lost %q", i, text)
	}
}

// finish shows that from wherever she ended, a few ordinary steps give one whole report.
func (m *monkey) finish() {
	for _, label := range []string{"", "Amend", "Redraft", "Confirm"} {
		m.look()
		if d, _ := m.draft(); label == "" {
			m.mei.Says("/report")
		} else if label != "Amend" || d.State == work.Confirmed {
			m.mei.Taps(label)
		}
	}
	m.mei.Sees("Confirmed and shared")
	post := m.Team.SeesPost(m.mei, "Tue 10 Mar")
	require.Len(m, m.Team.Messages(), 2, "one digest and one post")
	for _, text := range slices.Concat(m.typed, m.notes) {
		require.Equal(m, 1, strings.Count(post.Text, text), text)
	}
	_, revisions := m.draft()
	for i := 1; i < len(revisions); i++ {
		require.Greater(m, revisions[i].Revision, revisions[i-1].Revision, "a revision was archived twice")
	}
}

func says(d work.Draft, text string) bool {
	return slices.ContainsFunc(d.Lines, func(l work.Line) bool { return l.Text == text })
}

func TestRandomUseHasNoDeadEndSecondReportOrLostEdit(t *testing.T) {
	t.Parallel()
	for seed := range uint64(scenario.Size(4, 200)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			stage := []scenario.Stage{scenario.Terminal, scenario.Slack, scenario.Feishu, scenario.Postgres}[seed%4]
			scenario.Run(t, func(w *scenario.World) {
				w.UseModel()
				m := &monkey{World: w, random: rand.New(rand.NewPCG(seed, 2)), mei: w.Person("mei"), model: &gate{Model: w.Config.Model}}
				w.Config.Model, w.Config.Drafter.Model = nil, m.model
				m.mei.Commits("10:00", "login: Fix the redirect loop")
				w.Start()
				w.While(func() {
					for i := range 120 {
						m.act(i)
					}
					m.model.set(false)
				})
				m.finish()
			}, scenario.Only("the seeds take the stages in turn", stage))
		})
	}
}
