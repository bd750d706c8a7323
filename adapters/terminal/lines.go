package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"daybook/bot/chat"
)

// maxLineBytes is well above the longest message that the bot accepts.
const maxLineBytes = 1 << 20

// lineMode reads a line, lets the bot finish, and prints what changed.
type lineMode struct {
	*Chat
	form    *lineForm // the open form, if any
	line    int       // the number of the line being read
	refused error     // the first line that could not be used
	printed bool
}

func (c *Chat) runLines(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	m := &lineMode{Chat: c}
	lines, readErr := readLines(ctx, c.In)
	for err := m.finish(ctx); ; {
		next := c.Platform.nextChange()
		if err == nil {
			err = m.printChanges()
		}
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-next:
		case line, more := <-lines:
			m.line++
			if !more {
				return m.end(ctx, <-readErr)
			}
			err = m.handleLine(ctx, strings.TrimSpace(line))
		}
	}
}

// readLines yields in's lines, and then why they ended.
func readLines(ctx context.Context, in io.Reader) (<-chan string, <-chan error) {
	lines, ended := make(chan string), make(chan error, 1)
	go func() {
		scanner := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
		scanner.Buffer(nil, maxLineBytes)
		for scanner.Scan() {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
		ended <- scanner.Err()
		close(lines)
	}()
	return lines, ended
}

func (m *lineMode) end(ctx context.Context, readErr error) error {
	if errors.Is(readErr, bufio.ErrTooLong) {
		readErr = fmt.Errorf("%w: line %d is longer than 1 MiB, so it and the lines after it were not read", ErrRefused, m.line)
	}
	return errors.Join(m.leaveForm(ctx), readErr, m.refused)
}

func (m *lineMode) handleLine(ctx context.Context, line string) error {
	switch {
	case line == "":
		return nil
	case m.form != nil:
		return m.fill(ctx, line)
	}
	event, answer := m.interpret(m.active(), line)
	if event.Kind == "" {
		return m.print(answer)
	}
	return m.send(ctx, event)
}

func (m *lineMode) active() Message { return activeOf(m.Platform.byChange(m.Person)) }

// fill applies a line to the open form.
func (m *lineMode) fill(ctx context.Context, line string) error {
	switch typed := normalizeLabel(line); {
	case typed == normalizeLabel(m.form.Submit), typed == "submit", typed == "save":
		return m.submit(ctx)
	case typed == normalizeLabel(m.form.Back), typed == "back":
		m.form = nil
		return nil
	case m.leavesForm(line):
		if err := m.leaveForm(ctx); err != nil || m.form != nil {
			return err
		}
		return m.handleLine(ctx, line)
	case !m.form.apply(line):
		m.refuse("it is not a change to the open form")
		return m.print(m.Labels.Unclear + " " + oneLine(line) + "\n" + m.Labels.FormHelp)
	}
	return nil
}

// leavesForm reports whether a line typed into a form is meant for the bot: a
// command, or a button such as Confirm. "Cancel" could mean the form, so it is not.
func (m *lineMode) leavesForm(line string) bool {
	found := matching(m.active().Card, line)
	return isCommand(line) || slices.ContainsFunc(found, func(c choice) bool { return c.Tone == chat.Active })
}

// leaveForm closes the open form, if any, and submits what was typed into it.
func (m *lineMode) leaveForm(ctx context.Context) error {
	if m.form != nil && m.form.changed {
		return m.submit(ctx)
	}
	m.form = nil
	return nil
}

func (m *lineMode) submit(ctx context.Context) error {
	return m.send(ctx, m.submission(m.form.Form, m.form.from, m.form.values()))
}

func (m *lineMode) send(ctx context.Context, event chat.Event) error {
	reply, err := m.Platform.Deliver(ctx, event)
	if err != nil {
		return err
	}
	if reply.Invalid != nil && m.form != nil {
		m.refuse("the form was not accepted")
		return m.print(fieldErrorText(m.form.Form, *reply.Invalid))
	}
	m.form = nil
	if err := errors.Join(m.print(Inert(reply.Toast)), m.finish(ctx)); err != nil || reply.Form == nil {
		return err
	}
	m.form = newLineForm(*reply.Form, event.Message)
	return m.print(m.form.show(m.Labels.FormHelp))
}

func (m *lineMode) refuse(why string) {
	if m.refused == nil {
		m.refused = fmt.Errorf("%w: line %d: %s", ErrRefused, m.line, why)
	}
}

// finish waits for the bot, and prints what it said.
func (m *lineMode) finish(ctx context.Context) error {
	return errors.Join(m.Settle(ctx), m.printChanges())
}

func (m *lineMode) printChanges() error {
	for _, message := range m.Platform.byChange(m.Person) {
		if message.Card.Busy || !m.markShown(message) {
			continue
		}
		text, err := plain(message.Card), error(nil)
		if message.File != nil {
			text, err = m.saveFile(message.File)
		}
		err = errors.Join(err, m.print(text))
		if err != nil {
			return err
		}
	}
	return nil
}

// print writes a block, after an empty line unless it is the first.
func (m *lineMode) print(text string) error {
	if text == "" {
		return nil
	}
	m.Progress("")
	if m.printed {
		text = "\n" + text
	}
	m.printed = true
	_, err := fmt.Fprintln(m.Out, text)
	return err
}

// fieldErrorText says which field of a form is wrong, and why.
func fieldErrorText(form chat.Form, invalid chat.FieldError) string {
	for _, field := range form.Fields {
		if field.Name == invalid.Field {
			return oneLine(field.Label + ": " + invalid.Text)
		}
	}
	return oneLine(invalid.Text)
}
