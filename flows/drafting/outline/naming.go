package outline

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"daybook/bot/textutil"
	"daybook/flows/words"
)

// label heads a line with its area or, where one title cannot tell the whole, its branch. A title that says as much needs none.
func (p *piece) label() string {
	said := textutil.Topics(p.title.text)
	if area := p.title.area; area != "" && !said.HasAll(textutil.Topics(area)) {
		return area
	}
	name := branchName(p.lead.branch())
	about := textutil.Topics(name)
	// A branch named for a deed ("add roles") would pass for the line's own.
	needed := len(said) <= 2 || p.series && !opensWithVerb(name)
	if !needed || p.title != p.lead.subject || p.title.area != "" || len(about) < 2 || said.HasHalf(about) || strings.ContainsFunc(name, unicode.IsDigit) {
		return ""
	}
	return capitalised(name)
}

// workName is what the piece is part of: its request's title, or its branch.
func (o *Outline) workName(p *piece) string {
	const longest = 90
	if title, ok := p.lead.requestTitle(); ok {
		return o.say("quoted", shortened(title.text, longest))
	}
	return p.lead.branchTitle()
}

// branchTitle is the act's branch less its folders, if the name says something.
func (a *Act) branchTitle() string {
	if branchName(a.branch()) == "" {
		return ""
	}
	return path.Base(a.branch())
}

// madeByForge matches the branches of edits made in a browser: "li-patch-1".
var madeByForge = textutil.Pattern(`patch-\d+$`)

var branchNoise = textutil.Pattern(`(?i)^(\d+|[0-9a-f]{6,}|v?[\d.]+x?|feat(ure)?s?|(bug|hot)?fix(es)?|chore|refactor|issues?|pr|mr|patch|wip|tmp|temp|dev|branch)$`)

// branchName reads "li/feat-1234-strict-parser" as "strict parser". It is empty for a name that says nothing.
func branchName(branch string) string {
	const longest = 40
	parts := strings.FieldsFunc(withoutTickets(path.Base(branch)), func(r rune) bool { return r == '-' || r == '_' })
	for len(parts) > 0 && branchNoise().MatchString(parts[0]) {
		parts = parts[1:]
	}
	for len(parts) > 0 && branchNoise().MatchString(parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if name := strings.Join(parts, " "); utf8.RuneCountInString(name) <= longest && len(textutil.Topics(name)) > 0 && !madeByForge().MatchString(branch) {
		return name
	}
	return ""
}

// files names what a piece changed: a couple of files, or else how many and the largest.
func (o *Outline) files(p *piece) string {
	const mostNamed = 3
	var names []string
	count := 0
	for _, a := range heaviestFirst(p.acts) {
		for _, file := range a.Paths {
			names = append(names, fileName(file))
		}
		count = max(count, a.Size.Files)
	}
	if names = distinct(names); len(names) == 0 || max(count, len(names)) <= mostNamed {
		return o.loc.List(names)
	}
	return o.loc.T("drafting.mainly", words.Arg("Text", o.loc.List(names[:min(len(names), 2)])))
}

// fileName keeps the folder of a name that many files share.
func fileName(file string) string {
	name := path.Base(file)
	if stem, _, _ := strings.Cut(name, "."); listed("index main mod init __init__ page utils types", stem) {
		return path.Join(path.Base(path.Dir(file)), name)
	}
	return name
}

var ideaEnd = textutil.Pattern(`; |；| - [A-Z][a-z]+ [a-z]`)

// firstIdea cuts a title that strings several together. The others are behind the line's link.
func firstIdea(title string) string {
	const shortest = 12 // bytes
	if end := ideaEnd().FindStringIndex(title); end != nil && end[0] >= shortest && strings.Count(title[:end[0]], "(") == strings.Count(title[:end[0]], ")") {
		return title[:end[0]]
	}
	return title
}

var clauseEnd = textutil.Pattern(`[,;:.] | (and|to|for|by|so|when|with|which|because) | \(|[，；。：（]`)

// shortened cuts a title to limit characters: at the end of a clause, or else of a word.
func shortened(title string, limit int) string {
	const shortest = 20
	clipped := textutil.Clip(title, max(limit, shortest))
	if clipped == title {
		return title
	}
	for _, end := range slices.Backward(clauseEnd().FindAllStringIndex(clipped, -1)) {
		if kept := clipped[:end[0]]; len(kept) > len(clipped)/3 && strings.Count(kept, "(") == strings.Count(kept, ")") {
			return kept + "…"
		}
	}
	if at := strings.LastIndexByte(clipped, ' '); at > len(clipped)/2 {
		return clipped[:at] + "…"
	}
	return clipped
}

// midSentence takes the capital off an opening verb. Any other word may be a name.
func midSentence(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if word := strings.ToLower(first); capitalised(word) == first && opensWithVerb(word) {
		return word + text[len(first):]
	}
	return text
}

// capitalised starts a sentence, unless its first word is an identifier such as gRPC or user_id.
func capitalised(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if first == "" || textutil.HasHan(text) ||
		strings.ContainsFunc(strings.TrimRight(first, ",;"), func(r rune) bool { return !unicode.IsLower(r) && r != '-' && r != '\'' }) {
		return text
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}
