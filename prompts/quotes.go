package prompts

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

const (
	doubleQuotes = `"“”`
	singleQuotes = `'‘’`
	allQuotes    = doubleQuotes + singleQuotes
)

func startsQuote(text string) bool { return strings.ContainsRune(allQuotes, firstRune(text)) }

// quoted reads a string in a list, in an object or, within nullNode, as a key.
func (p *parser) quoted(within nodeKind) node {
	opening, size := utf8.DecodeRuneInString(p.rest)
	body := p.rest[size:]
	end := -1
	if opening == '"' {
		end = p.properEnd(body, within)
	}
	if end < 0 && !p.valid {
		end = likelyEnd(body, opening, within)
	}
	if end < 0 {
		p.rest = ""
		return node{cut: true}
	}
	_, size = utf8.DecodeRuneInString(body[end:])
	body, p.rest = body[:end], body[end+size:]
	if p.rest == "" && (p.truncated || strings.HasSuffix(body, " ")) {
		return node{cut: true} // that last quote may have opened a quotation
	}
	if strings.HasPrefix(body, `"`) && strings.Count(body, `"`)%2 == 1 {
		body = body[1:]
	}
	return node{kind: stringNode, text: unescape(body)}
}

// properEnd is where JSON's own rules end the string, if what follows agrees.
func (p *parser) properEnd(body string, within nodeKind) int {
	for i := 0; i < len(body); i++ {
		switch body[i] {
		case '\\':
			i++
		case '"':
			if p.valid || endsString(body[i+1:], within) {
				return i
			}
			return -1
		}
	}
	return -1
}

// likelyEnd is the first quote that closes no inner quotation and is followed by JSON.
func likelyEnd(body string, opening rune, within nodeKind) int {
	quotes := doubleQuotes
	if strings.ContainsRune(singleQuotes, opening) {
		quotes = singleQuotes
	}
	quoting, escaped, previous := false, false, opening
	for i, r := range body {
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case strings.ContainsRune(quotes, r):
			after := body[i+utf8.RuneLen(r):]
			inner := quoting && (within == listNode && !strings.HasPrefix(trimSpace(after), "]") || startsQuote(after))
			if r != '“' && !inner && endsString(after, within) {
				return i
			}
			// An apostrophe, an inch mark or a doubled opening quote opens nothing.
			quoting = !quoting && i > 0 && (previous >= utf8.RuneSelf || !inName(previous))
		}
		previous = r
	}
	return -1
}

// endsString reports whether the text after a quote goes on as JSON would after a string.
func endsString(after string, within nodeKind) bool {
	next := trimSpace(after)
	switch {
	case next == "":
		return true
	case within == nullNode:
		return hasAnyPrefix(next, ":", "：")
	case hasAnyPrefix(next, "]", "}"):
		beyond := strings.TrimLeft(next[1:], " \t")
		return beyond == "" || hasAnyPrefix(beyond, ",", "，", "]", "}", "{", "\n", "\r", "//", "/*", "```", "</") ||
			startsKey(beyond) || next[0] == '}' && !strings.Contains(beyond[:min(len(beyond), 200)], `"`)
	}
	separated := len(next) < len(after)
	if hasAnyPrefix(next, ",", "，") {
		next, separated = trimSpace(next[utf8.RuneLen(firstRune(next)):]), true
	}
	switch {
	case !separated:
		return within == objectNode && startsQuote(next) && startsKey(next)
	case next == "" || hasAnyPrefix(next, "]", "}", ",", "//", "/*", "...", "…", "```"):
		return true
	case within == listNode:
		return startsQuote(next) || hasAnyPrefix(next, "{", "[", "null", "None")
	}
	return startsKey(next) || startsQuote(next) && trimSpace(afterName(next)) == ""
}

// startsKey reports whether text starts with a name and a colon. An unquoted
// name counts only before something that is plainly a JSON value.
func startsKey(text string) bool {
	name := afterQuote(text)
	rest := strings.TrimLeftFunc(name, inName)
	named := len(rest) < len(name) && startsQuote(text) == startsQuote(rest)
	if rest = trimSpace(afterQuote(rest)); !named || !hasAnyPrefix(rest, ":", "：") {
		return false
	}
	value := trimSpace(rest[utf8.RuneLen(firstRune(rest)):])
	return startsQuote(text) || value == "" || strings.ContainsRune(allQuotes+"[{0123456789", firstRune(value)) ||
		hasAnyPrefix(value, "true", "false", "null", "True", "False", "None")
}

// afterName passes a name and one quote on either side of it.
func afterName(text string) string {
	return afterQuote(strings.TrimLeftFunc(afterQuote(text), inName))
}

func afterQuote(text string) string {
	if startsQuote(text) {
		return text[utf8.RuneLen(firstRune(text)):]
	}
	return text
}

// unescape decodes a string's body. It drops the backslash of a Markdown escape and keeps that of a path.
func unescape(body string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for i := 0; i < len(body); i++ {
		switch c, rest := body[i], body[i+1:]; {
		case c == '\\' && rest != "" && (strings.IndexByte(`"\/bfnrt`, rest[0]) >= 0 || startsCodePoint(rest)):
			quoted.WriteString(body[i : i+2])
			i++
		case c == '\\' && rest != "" && strings.IndexByte("_*`'#[]()~<>|!-", rest[0]) >= 0:
		case c == '\\' || c == '"' || c < ' ':
			const hex = "0123456789abcdef"
			quoted.Write([]byte{'\\', 'u', '0', '0', hex[c>>4], hex[c&15]})
		default:
			quoted.WriteByte(c)
		}
	}
	var text string
	_ = json.Unmarshal([]byte(quoted.String()+`"`), &text) // valid by construction
	return text
}

func startsCodePoint(text string) bool {
	return len(text) >= 5 && text[0] == 'u' && strings.Trim(text[1:5], "0123456789abcdefABCDEF") == ""
}
