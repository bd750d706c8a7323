package terminal

import (
	"context"

	"charm.land/bubbles/v2/spinner"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
)

// interactive is the front end for a terminal. The newest card changes in place
// above the input, and all that came before it is in the terminal's scrollback.
type interactive struct {
	*Chat
	ctx           context.Context
	width, height int
	colours       colorprofile.Profile

	input    *textarea.Model
	dialog   *dialog // the open form, if any
	spinner  spinner.Model
	spinning bool

	live     Message   // drawn in place, and not yet printed
	busy     []Message // drawn in place, and never printed
	active   Message   // whose buttons are in the bar
	selected int       // in the bar, or none

	working    int      // how many Settles are under way
	typedAhead []string // lines entered while a card was busy
	unprinted  []string // blocks that wait to be printed
	printing   bool
	quitting   bool
}

const none = -1

type (
	changed  struct{}
	settled  struct{ err error }
	printed  struct{}
	progress struct{}
)

func (c *Chat) runInteractive(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	program := tea.NewProgram(newInteractive(ctx, c), tea.WithContext(ctx), tea.WithInput(c.In), tea.WithOutput(c.Out), tea.WithoutSignalHandler())
	c.Progress("")
	c.setRedraw(func() { go program.Send(progress{}) })
	defer c.setRedraw(nil)
	if _, err := program.Run(); ctx.Err() == nil {
		return err
	}
	return ctx.Err()
}

func (c *Chat) setRedraw(redraw func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.redraw = redraw
}

func newInteractive(ctx context.Context, c *Chat) *interactive {
	const inputLines = 5
	m := &interactive{Chat: c, ctx: ctx, colours: colorprofile.ANSI, selected: none, input: newInput("› ", "  ", inputLines)}
	m.spinner = spinner.New(spinner.WithSpinner(spinner.MiniDot))
	m.input.Placeholder = oneLine(c.Labels.Placeholder)
	m.input.KeyMap.InsertNewline.SetKeys("shift+enter", "alt+enter", "ctrl+j")
	m.input.Focus()
	return m
}

func (m *interactive) Init() tea.Cmd { return m.settle() }

func (m *interactive) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if m.width == 0 {
			cmd = func() tea.Msg { return changed{} } // cards wait for a width
		}
		m.resize(msg)
	case tea.ColorProfileMsg:
		m.colours = msg.Profile
	case changed:
		cmd = m.watch()
		m.refresh()
	case settled:
		m.working--
		m.printError(msg.err)
		m.refresh()
	case printed:
		m.printing = false
	case spinner.TickMsg:
		m.spinning = m.waiting()
		if m.spinning {
			m.spinner, cmd = m.spinner.Update(msg)
		}
	case progress:
	default:
		cmd = m.onInput(msg)
	}
	return m, tea.Batch(cmd, m.release(), m.spin(), m.flush())
}

func (m *interactive) resize(size tea.WindowSizeMsg) {
	m.width, m.height = min(max(size.Width-1, minWidth), maxWidth), size.Height
	m.input.SetWidth(m.width)
	if m.dialog != nil {
		m.dialog.resize(m.width)
	}
	m.fit()
}

func (m *interactive) settle() tea.Cmd {
	m.working++
	return func() tea.Msg { return settled{m.Settle(m.ctx)} }
}

func (m *interactive) watch() tea.Cmd {
	next := m.Platform.nextChange()
	return func() tea.Msg {
		select {
		case <-next:
		case <-m.ctx.Done():
		}
		return changed{}
	}
}
