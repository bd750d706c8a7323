package chat

// Form asks for several answers at once. Every platform shows a form of up to
// MaxFormFields fields and MaxFormText characters of values whole.
type Form struct {
	Title  string
	Intro  string
	Fields []Field
	Action Action
	Submit string // button labels
	Back   string
}

// Limits of a form.
const (
	MaxFormFields = 20
	MaxFormText   = 6_500
)

// Field is one optional answer: a choice if it has Options, else text.
// A platform whose inputs are too short for Value spreads it over several,
// and joins them again.
type Field struct {
	Name      string // lower-case letters and digits
	Label     string
	Hint      string
	Value     string
	Multiline bool
	Options   []Option
}

// Option is one choice of a field.
type Option struct {
	Value string
	Label string
}

// Values are a form's answers by field name.
type Values map[string]string

// SecretField names the one field whose answer is not masked. Its flow must encrypt it.
const SecretField = "secret"
