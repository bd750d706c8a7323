package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/gitrepo"
	"daybook/e2e/screen"
)

// Person talks to the bot. Before each act they must have seen all that it sent them.
type Person struct {
	*Viewer
	ID    work.PersonID
	Name  string
	Email string
}

// Person adds a member of the "platform" team: "mei" is Mei, mei@example.com.
func (w *World) Person(handle string) *Person {
	return w.Add(screen.User{Handle: handle, Name: strings.ToUpper(handle[:1]) + handle[1:], Email: handle + "@example.com"}, "platform")
}

// Add adds a user to the workspace and to the teams' channels.
func (w *World) Add(user screen.User, teams ...string) *Person {
	w.Helper()
	p := &Person{w.viewer(user.Handle), w.Screen.AddUser(user), user.Name, user.Email}
	for _, team := range teams {
		require.NoError(w, w.Screen.Join(team, user.Handle))
	}
	w.Settle()
	return p
}

// Commits makes a commit in the world's repository at a time that World.Time reads.
func (p *Person) Commits(at, message string) string {
	return p.w.Repo.Commit(gitrepo.Commit{Email: p.Email, At: p.w.Time(at), Message: message})
}

func (p *Person) act(do func() (screen.Ack, error)) screen.Ack {
	p.w.Helper()
	p.SeesNothing()
	ack, err := do()
	require.NoError(p.w, err)
	p.readAck(ack)
	p.toasts = nil
	if ack.Toast != "" {
		p.toasts = []string{ack.Toast}
	}
	p.w.Settle()
	return ack
}

func (p *Person) readAck(ack screen.Ack) {
	p.read[ack.Toast], p.read[ack.Invalid] = true, true
	if ack.Form != nil {
		p.read[ack.Form.Title] = true
		for _, field := range ack.Form.Fields {
			p.read[fmt.Sprint(field.Label, " ", field.Value, " ", field.Options)] = true
		}
	}
}

// Says types a message or a command.
func (p *Person) Says(text string) {
	p.w.Helper()
	p.act(func() (screen.Ack, error) { return p.w.Screen.Say(p.name, text) })
}

// Notes types a note, and expects to hear that it was kept.
func (p *Person) Notes(text string) {
	p.w.Helper()
	p.Says(text)
	p.Sees("Noted")
}

// Latest is the newest message with a button of that label.
func (p *Person) Latest(label string) Card {
	p.w.Helper()
	for _, m := range slices.Backward(p.Messages()) {
		if card := (Card{m, p.w}); slices.Contains(card.Labels(), label) {
			return card
		}
	}
	p.w.Fatalf("%s has no %q button:\n%s", p.name, label, p.Shown())
	return Card{}
}

// Taps presses a button on the newest message that has it.
func (p *Person) Taps(label string) {
	p.w.Helper()
	p.TapsOn(p.Latest(label), label)
}

// TapsOn presses a button on a card as it was when seen, and returns any form that opens.
func (p *Person) TapsOn(card Card, label string) *Form {
	p.w.Helper()
	ack := p.act(func() (screen.Ack, error) { return p.w.Screen.Tap(p.name, card.Message, label) })
	if ack.Form == nil {
		return nil
	}
	p.inForm = card.ID
	return &Form{*ack.Form, p}
}

// Opens presses a button that opens a form.
func (p *Person) Opens(label string) *Form {
	p.w.Helper()
	form := p.TapsOn(p.Latest(label), label)
	require.NotNil(p.w, form, "%q opened no form:\n%s", label, p.Shown())
	return form
}

// Form is an open form.
type Form struct {
	screen.Form
	by *Person
}

// field finds the last input of a field, which a platform may have spread over several.
func (f *Form) field(label string) *screen.Field {
	f.by.w.Helper()
	for i, field := range slices.Backward(f.Fields) {
		if strings.HasPrefix(field.Label, label) {
			return &f.Fields[i]
		}
	}
	f.by.w.Fatalf("the form has no field %q: %v", label, f.Fields)
	return nil
}

// Set replaces a field's text, or picks one of its options.
func (f *Form) Set(label, value string) *Form {
	f.by.w.Helper()
	f.field(label).Value = value
	return f
}

// Add types a line at the end of a field.
func (f *Form) Add(label, line string) *Form {
	f.by.w.Helper()
	field := f.field(label)
	field.Value = strings.TrimLeft(field.Value+"\n"+line, "\n")
	return f
}

// Replace changes text in the last input that holds it.
func (f *Form) Replace(old, replacement string) *Form {
	f.by.w.Helper()
	for i, field := range slices.Backward(f.Fields) {
		if strings.Contains(field.Value, old) {
			f.Fields[i].Value = strings.Replace(field.Value, old, replacement, 1)
			return f
		}
	}
	f.by.w.Fatalf("the form does not hold %q: %v", old, f.Fields)
	return f
}

// Rewrite replaces the whole line that holds a text, in the last input that has one.
func (f *Form) Rewrite(holding, line string) *Form {
	f.by.w.Helper()
	whole := regexp.MustCompile(".*" + regexp.QuoteMeta(holding) + ".*")
	for _, field := range slices.Backward(f.Fields) {
		if old := whole.FindString(field.Value); old != "" {
			return f.Replace(old, line)
		}
	}
	f.by.w.Fatalf("the form does not hold %q: %v", holding, f.Fields)
	return f
}

// Save submits the form, and returns why it was refused, if it was.
func (f *Form) Save() string {
	f.by.w.Helper()
	ack := f.by.act(func() (screen.Ack, error) { return f.by.w.Screen.Submit(f.by.name, f.Form) })
	if ack.Invalid == "" {
		f.by.inForm = ""
	}
	return ack.Invalid
}
