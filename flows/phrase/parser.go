package phrase

import (
	"slices"
	"strings"

	"daybook/bot/workday"
)

// parser walks a phrase's tokens. The first refusal sticks, so rules need not pass errors up.
type parser struct {
	tokens  []token
	today   workday.Date
	refusal *Refusal
}

// read runs a rule of the grammar, which must use up the whole text.
// A refusal of unread words suggests the example of that name.
func read[T any](text string, today workday.Date, example string, rule func(*parser) T) (T, error) {
	var none T
	text, err := normalize(text)
	if err != nil {
		return none, withExample(err, example)
	}
	p := &parser{tokens: lex(text), today: today}
	if i := slices.IndexFunc(p.tokens, func(t token) bool { return t.is("unknown|zone|seconds") }); i >= 0 {
		return none, withExample(&Refusal{Why: Unread, Text: p.tokens[i].rest}, example)
	}
	value := rule(p)
	p.finish()
	if p.refusal == nil {
		return value, nil
	}
	if p.refusal.Why == Unread && p.refusal.Text == "" {
		p.refusal.Text = text
	}
	return none, withExample(p.refusal, example)
}

// take consumes the tokens that a pattern describes, or none and returns nil. A pattern is kinds
// in order; a|b is either, and a? is optional. The result has a token for each, zero where absent.
func (p *parser) take(pattern string) []token {
	var matched []token
	rest := p.tokens
	for element := range strings.FieldsSeq(pattern) {
		kinds, optional := strings.CutSuffix(element, "?")
		switch {
		case len(rest) > 0 && rest[0].is(kinds):
			matched, rest = append(matched, rest[0]), rest[1:]
		case optional:
			matched = append(matched, token{})
		default:
			return nil
		}
	}
	p.tokens = rest
	return matched
}

func (t token) is(kinds string) bool {
	for kind := range strings.SplitSeq(kinds, "|") {
		if t.kind == kind {
			return true
		}
	}
	return false
}

// accept is take, for when the tokens themselves do not matter.
func (p *parser) accept(pattern string) bool { return p.take(pattern) != nil }

// match is take in a form that suits the cases of a switch.
func (p *parser) match(m *[]token, pattern string) bool {
	*m = p.take(pattern)
	return *m != nil
}

// peek reports whether the pattern comes next, and consumes nothing.
func (p *parser) peek(pattern string) bool { return p.sub(p.tokens).accept(pattern) }

// skip consumes any run of the kinds.
func (p *parser) skip(kinds string) {
	for p.accept(kinds) {
	}
}

// attempt runs a rule, and gives its tokens back if it does not apply.
func (p *parser) attempt(rule func() bool) bool {
	saved := *p
	if rule() {
		return true
	}
	*p = saved
	return false
}

// sub is a fresh parser for some of the tokens.
func (p *parser) sub(tokens []token) *parser { return &parser{tokens: tokens, today: p.today} }

// finish refuses whatever is left, and reports whether all is well.
func (p *parser) finish() bool {
	if len(p.tokens) > 0 {
		p.refuseWith(&Refusal{Why: Unread, Text: p.tokens[0].rest})
	}
	return p.refusal == nil
}

func (p *parser) refuse(why Reason) { p.refuseWith(&Refusal{Why: why}) }

func (p *parser) refuseWith(refusal *Refusal) {
	if p.refusal == nil {
		p.refusal = refusal
	}
}

// require refuses unless ok.
func (p *parser) require(ok bool, why Reason) {
	if !ok {
		p.refuse(why)
	}
}
