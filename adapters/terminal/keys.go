package terminal

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"daybook/bot/chat"
)

func (m *interactive) onInput(msg tea.Msg) (cmd tea.Cmd) {
	key, empty, buttons := keyOf(msg), m.input.Value() == "", m.buttons()
	switch step := steps(key); {
	case m.quitting:
	case key == "ctrl+c", key == "ctrl+d" && empty && m.dialog == nil:
		m.commit()
		m.quitting = true
	case m.dialog != nil:
		return m.onDialog(msg)
	case step != 0 && len(buttons) > 0 && (empty || strings.HasSuffix(key, "tab")):
		m.selected = (max(m.selected+step, -1) + len(buttons)) % len(buttons)
	case key == "enter" && m.selected != none:
		return m.onButton(buttons[m.selected])
	case key == "enter":
		line := strings.TrimSpace(m.input.Value())
		m.input.Reset()
		return m.onLine(line)
	default:
		before := m.input.Value()
		*m.input, cmd = m.input.Update(msg)
		if key == "esc" || m.input.Value() != before {
			m.selected = none
		}
	}
	return cmd
}

func (m *interactive) onDialog(msg tea.Msg) tea.Cmd {
	outcome, cmd := m.dialog.update(msg)
	switch outcome {
	case submitted:
		return m.send(m.submission(m.dialog.Form, m.dialog.from, m.dialog.values()))
	case dismissed:
		m.dialog = nil
	}
	return cmd
}

func (m *interactive) onButton(button choice) tea.Cmd {
	m.selected = none
	if button.Action.Name == "" {
		m.print(hyperlink(webURL(button.URL), webURL(button.URL)))
		return nil
	}
	return m.send(m.click(m.active, button))
}

func (m *interactive) onLine(line string) tea.Cmd {
	if line == "" {
		return nil
	}
	event, answer := m.interpret(m.active, line)
	switch {
	case event.Kind == "":
		m.print(answer)
		return nil
	case event.Kind == chat.Click:
	case m.drafting() && !isCommand(line):
		m.typedAhead = append(m.typedAhead, line)
		return nil
	default:
		m.echo(line)
	}
	return m.send(event)
}

// drafting reports whether a card is on its way whose buttons a typed line may mean.
func (m *interactive) drafting() bool { return m.working > 0 && len(m.busy) > 0 }

// release sends the notes that were typed while a card was busy. A line that
// turns out to name a button goes back to the input: nobody confirms a card unseen.
func (m *interactive) release() tea.Cmd {
	if !m.quitting && (m.drafting() || m.dialog != nil) {
		return nil
	}
	var cmds []tea.Cmd
	for _, line := range m.typedAhead {
		if len(matching(m.active.Card, line)) > 0 {
			m.input.SetValue(cmp.Or(m.input.Value(), line))
			continue
		}
		m.echo(line)
		cmds = append(cmds, m.send(chat.Event{Kind: chat.Message, From: m.Person, Text: line}))
	}
	m.typedAhead = nil
	return tea.Batch(cmds...)
}

// send delivers an event at once, which keeps events in order: the bot only stores it.
func (m *interactive) send(event chat.Event) tea.Cmd {
	reply, err := m.Platform.Deliver(m.ctx, event)
	switch {
	case err != nil:
		m.printError(err)
		return nil
	case reply.Invalid != nil && m.dialog != nil:
		m.dialog.refuse(*reply.Invalid)
		return nil
	}
	m.dialog = nil
	if reply.Form != nil {
		m.dialog = newDialog(*reply.Form, event.Message, m.width, m.height)
	}
	if reply.Toast != "" {
		m.print(Inert(reply.Toast))
	}
	return m.settle()
}
