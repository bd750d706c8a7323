package setup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"daybook/adapters/terminal"
	"daybook/bot/chat"
	"daybook/flows/words"
)

const messagePrefix = "cli.init."

// Refusal is an answer or flag that cannot be used.
type Refusal struct{ error }

// dialog asks questions, a line each. Once the input ends, the defaults answer.
type dialog struct {
	loc   words.Localizer
	out   io.Writer
	in    io.Reader
	lines *bufio.Scanner
	ended bool
}

// question is one thing that setup needs to know.
type question struct {
	prompt string
	flag   string // how a script gives the answer
	given  string // by that flag, in which case nothing is asked
	usual  string
	secret bool
	// accept keeps an answer, or says what is wrong with it.
	accept func(answer string) error
}

func (d *dialog) text(id string, args ...words.Argument) string {
	return strings.TrimSpace(d.loc.T(messagePrefix+id, args...))
}

// print strips control characters, which a channel's name could hold.
func (d *dialog) print(text string) { fmt.Fprintln(d.out, terminal.Text(chat.Text(text))) }

func (d *dialog) say(id string, args ...words.Argument) { d.print("\n" + d.text(id, args...)) }

// ask repeats a question until its answer is taken.
func (d *dialog) ask(ctx context.Context, q question) error {
	for answer := q.given; ; answer = "" {
		if q.given == "" {
			line, err := d.read(ctx, q)
			if err != nil {
				return err
			}
			answer = cmp.Or(line, q.usual)
		}
		err := q.accept(strings.TrimSpace(answer))
		if err == nil {
			return nil
		}
		if q.given != "" || d.ended {
			return Refusal{fmt.Errorf("%s: %w", q.flag, err)}
		}
		d.print(err.Error())
	}
}

func (d *dialog) read(ctx context.Context, q question) (string, error) {
	if d.ended {
		return "", nil
	}
	prompt := q.prompt
	if q.usual != "" {
		prompt += " [" + q.usual + "]"
	}
	fmt.Fprint(d.out, terminal.Text(chat.Text(prompt)), " ")
	read := func() (string, bool) {
		ok := d.lines.Scan()
		return d.lines.Text(), ok
	}
	if file, ok := d.in.(*os.File); ok && q.secret {
		if state, err := term.GetState(int(file.Fd())); err == nil {
			defer term.Restore(int(file.Fd()), state) //nolint:errcheck // Ctrl-C must not leave the echo off
			read = func() (string, bool) {
				line, err := term.ReadPassword(int(file.Fd()))
				fmt.Fprintln(d.out)
				return string(line), err == nil
			}
		}
	}
	// A read cannot be interrupted, so it runs in a goroutine that Ctrl-C abandons.
	lines := make(chan string, 1)
	go func() {
		defer close(lines)
		if line, ok := read(); ok {
			lines <- line
		}
	}()
	select {
	case line, ok := <-lines:
		d.ended = !ok
		if d.ended {
			fmt.Fprintln(d.out)
		}
		return strings.TrimSpace(line), nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// permit asks before something is overwritten.
func (d *dialog) permit(ctx context.Context, force bool, what string) error {
	if force {
		return nil
	}
	exists := d.text("exists", words.Arg("Path", what))
	if !d.ended {
		d.print(exists)
	}
	answer, err := d.read(ctx, question{prompt: d.text("ask.overwrite")})
	if err != nil || slices.Contains([]string{"y", "yes", "是"}, strings.ToLower(answer)) {
		return err
	}
	return Refusal{errors.New(exists + " " + d.text("kept"))}
}
