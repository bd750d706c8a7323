package terminal

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"daybook/bot/chat"
)

// refresh brings the screen up to date with the conversation.
func (m *interactive) refresh() {
	if m.width == 0 || m.quitting {
		return
	}
	messages := m.Platform.byChange(m.Person)
	if !slices.ContainsFunc(messages, func(one Message) bool { return one.ID == m.live.ID && !one.Card.Busy }) {
		m.live = Message{}
	}
	m.busy = nil
	for _, message := range messages {
		m.show(message)
	}
	active := activeOf(messages)
	// A selection must not slide onto another button just as Enter is pressed.
	if active.ID != m.active.ID || active.Version != m.active.Version {
		m.active, m.selected = active, none
	}
	m.fit()
}

func (m *interactive) show(message Message) {
	switch {
	case message.Card.Busy:
		m.busy = append(m.busy, message)
	case !m.markShown(message):
	case message.File != nil:
		where, err := m.saveFile(message.File)
		m.commit()
		m.print(where)
		m.printError(err)
	default:
		if message.ID != m.live.ID {
			m.commit()
		}
		m.live = message
	}
}

// fit prints a live card that is too tall to be drawn in place, so that all of it can be read.
func (m *interactive) fit() {
	const below = 4 // the status line, the input and the keys
	if m.live.ID != "" && lipgloss.Height(box(m.live.Card, m.width))+len(bar(m.buttons(), none, m.width))+below > m.height {
		m.commit()
	}
}

// commit moves the live card into the scrollback.
func (m *interactive) commit() {
	if m.live.ID != "" {
		m.unprinted = append(m.unprinted, box(m.live.Card, m.width))
	}
	m.live = Message{}
}

func (m *interactive) print(text string) {
	if text != "" {
		m.unprinted = append(m.unprinted, "  "+strings.Join(wrap(text, max(m.width, minWidth)-2), "\n  "))
	}
}

func (m *interactive) echo(line string) {
	m.commit()
	m.unprinted = append(m.unprinted, "\n"+toned(chat.Active, "› ")+strings.Join(wrap(Inert(line), m.width-2), "\n  "))
}

func (m *interactive) printError(err error) {
	if err != nil {
		m.print(toned(chat.Warning, oneLine(err.Error())))
	}
}

// flush prints the pending blocks, one batch at a time, since tea.Cmds run concurrently.
func (m *interactive) flush() tea.Cmd {
	switch {
	case m.printing:
		return nil
	case len(m.unprinted) > 0:
		var text strings.Builder
		// Unlike the view, printed lines are not adapted to the terminal's colours.
		adapted := colorprofile.Writer{Forward: &text, Profile: m.colours}
		_, _ = adapted.WriteString(strings.Join(m.unprinted, "\n")) // a Builder never fails
		m.unprinted, m.printing = nil, true
		return tea.Sequence(tea.Println(text.String()), func() tea.Msg { return printed{} })
	case m.quitting:
		return tea.Quit
	}
	return nil
}

// buttons lists the bar: the active card's own buttons, and then its items'.
func (m *interactive) buttons() []choice {
	all := choices(m.active.Card)
	items := len(all) - len(m.active.Card.Buttons)
	return slices.Concat(all[items:], all[:items])
}

func (m *interactive) status() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.progress
}

func (m *interactive) waiting() bool { return m.working > 0 || len(m.busy) > 0 || m.status() != "" }

func (m *interactive) spin() tea.Cmd {
	if m.spinning || !m.waiting() {
		return nil
	}
	m.spinning = true
	return m.spinner.Tick
}

func (m *interactive) View() tea.View {
	if m.width == 0 || m.quitting {
		return tea.NewView("")
	}
	help := func(keys string) string { return "\n" + muted(ansi.Truncate("  "+oneLine(keys), m.width, "…")) }
	if m.dialog != nil {
		content, cursor := m.dialog.view(m.width, m.height-2)
		return tea.View{Content: content + help(m.Labels.FormKeys), Cursor: cursor}
	}
	above := m.above()
	above = above[max(0, len(above)-max(1, m.height-m.input.Height()-1)):]
	view := tea.NewView(strings.Join(above, "\n") + "\n" + m.input.View() + help(m.Labels.Keys))
	view.Cursor = m.input.Cursor()
	view.Cursor.Y += len(above)
	return view
}

// above is the lines over the input: cards, buttons, what was typed ahead, and the status line.
func (m *interactive) above() []string {
	var lines []string
	if m.live.ID != "" {
		lines = strings.Split(box(m.live.Card, m.width), "\n")
	}
	for _, message := range m.busy {
		lines = append(lines, strings.Split(box(message.Card, m.width), "\n")...)
	}
	lines = append(lines, bar(m.buttons(), m.selected, m.width)...)
	for _, line := range m.typedAhead {
		lines = append(lines, muted(ansi.Truncate("› "+oneLine(line), m.width, "…")))
	}
	status := ""
	if m.waiting() {
		status = ansi.Truncate(toned(chat.Active, m.spinner.View())+" "+muted(m.status()), m.width, "…")
	}
	return append(lines, status)
}
