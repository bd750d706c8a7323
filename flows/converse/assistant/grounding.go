package assistant

import (
	"strings"

	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/drafting/check"
)

// instruction finds the words that ask for an edit, which small models copy into its text.
var instruction = cueOf(`^(please )?(add|say|mention|note) that\b|\b(change|replace|reword) (it|that|this|the summary) (to|with)\b|^(even |make it )?(shorter|briefer)\W*$`,
	`^(改成|改为|换成|写成|加上|补上|[再加]+一条)|(简短|精简|简洁)一?[点些下]`)

// grounded holds a text to the drafts' checks in code, with the person's words as further evidence.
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
	source, lang := check.Source{Message: was + "\n" + sources + "\n" + said}, work.English
	if reviewed.in(was) && !textutil.Keywords(said).HasAll(textutil.Keywords(text)) { // if they dictate it, they may change "reviewed" to "wrote"
		source.Kind = work.Review
	}
	if textutil.HasHan(text) {
		lang = work.Chinese
	}
	switch f := check.Check(text, lang, []check.Source{source}); f.Kind {
	case "":
	case check.Length:
		return fault("the text must be one short sentence")
	case check.Role:
		return faultf("the text must still say %q", f.What)
	default:
		return faultf("neither the person nor the line says %q", f.What)
	}
	// No verifier reads an edit, so it must keep to the words at hand, unless the person asked for a translation.
	known := textutil.Keywords(source.Message + " " + textutil.Fold(source.Message))
	for _, m := range properName().FindAllStringSubmatch(text, -1) {
		if name := m[1] + m[2]; !strings.Contains(plain(source.Message), plain(name)) && !translating.in(s.Message) {
			return faultf("neither the person nor the line says %q", name)
		}
	}
	if !known.HasHalf(textutil.Topics(text)) && !translating.in(s.Message) {
		return fault("keep to the words of the person and the line")
	}
	if outcome.in(text) && !outcome.in(source.Message) {
		return fault("neither the person nor the line says that it was merged or released")
	}
	return nil
}

var (
	reviewed   = cueOf(`^reviewed\b`, `^(代码)?评审`)
	outcome    = cueOf(`\b(merged|released|shipped|deployed)\b`, `合并|合入|发布|上线|部署`)
	properName = textutil.Pattern(`[a-z,] ([A-Z]\w+)|[与和跟帮][小老]?([王李张刘陈杨黄赵吴周徐孙朱胡郭何林])`)
)

// repeatsNumbering reports whether text opens with the "line 3" that the message points with.
func repeatsNumbering(text, message string) bool {
	numbering := lineNumbers.pattern().FindString(plain(message))
	return numbering != "" && strings.HasPrefix(plain(text), numbering)
}
