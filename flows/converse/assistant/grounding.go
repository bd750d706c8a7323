package assistant

import (
	"strings"

	"daybook/bot/mask"
	"daybook/bot/work"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/terms"
)

// instruction finds the words that ask for an edit, which small models copy into its text.
var instruction = cueOf(`^(please )?(add|say|mention|note) that\b|\b(change|replace|reword) (it|that|this|the summary) (to|with)\b|^(even |make it )?(shorter|briefer)\W*$`,
	`^(改成|改为|换成|写成|加上|补上|[再加]+一条)|(简短|精简|简洁)一?[点些下]`)

// grounded holds a text to the drafts' checker, with the person's words as further evidence.
// It replaces the text was, and the sources are what that says and cites.
func (s Situation) grounded(text, was, sources string) error {
	if _, secret := mask.Text(text); secret {
		return fault("the text holds a secret")
	}
	if echoes := instruction.in(text) && !instruction.in(was); echoes || repeatsNumbering(text, s.Message) {
		return fault("the text must be the line alone, without the instruction")
	}
	// The 3 of "shorten line 3" is not a fact.
	said := lineNumbers.pattern().ReplaceAllString(plain(s.Message), " ")
	if terms.SetOf(said).HasAll(terms.Of(text)) {
		was = "" // dictated: the person may change "reviewed" to "wrote"
	}
	checker := check.Checker{Language: work.English}
	if terms.HasHan(text) {
		checker.Language = work.Chinese
	}
	switch f := checker.Check(text, []check.Source{check.NewSource(was, sources+"\n"+said, "", true)}); f.Kind {
	case "":
	case check.Length:
		return fault("the text must be one short sentence")
	case check.Role:
		return faultf("the text must still say %q", f.What)
	default:
		return faultf("neither the person nor the line says %q", f.What)
	}
	about := terms.Specific(text)
	if 2*terms.SetOf(sources+"\n"+said).Count(about) < len(about) && !translating.in(s.Message) {
		return fault("keep to the words of the person and the line")
	}
	return nil
}

// repeatsNumbering reports whether text opens with the "line 3" that the message points with.
func repeatsNumbering(text, message string) bool {
	numbering := lineNumbers.pattern().FindString(plain(message))
	return numbering != "" && strings.HasPrefix(plain(text), numbering)
}
