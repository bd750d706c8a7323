package prompts

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A repair library rewrites the whole text, which can damage its valid strings and hides
// where it was cut. This parser keeps both.

type nodeKind int

const (
	nullNode nodeKind = iota
	literalNode
	stringNode
	listNode
	objectNode
)

// node is a JSON value.
type node struct {
	kind  nodeKind
	key   string // its name, if it is a member of an object
	text  string // a string's value, or a number or boolean as JSON
	items []node
	cut   bool // the text ended inside it
}

// parsed is a node and how it was written.
type parsed struct {
	node
	source    string
	valid     bool
	truncated bool // more is missing than the last brace
}

var errTooDeep = fmt.Errorf("it is nested more than %d deep", maxReplyDepth)

type parser struct {
	rest      string
	valid     bool // the text is JSON as far as it goes, so nothing is guessed
	truncated bool // the provider says that the text was cut
}

// parse reads the object or list that text starts with. With an error, source is how far it got.
func parse(text string, truncated bool) (parsed, error) {
	invalid := json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage))
	p := parser{text, invalid == nil || truncated && errors.Is(invalid, io.ErrUnexpectedEOF), truncated}
	root, err := p.value(objectNode, 0)
	source := text[:len(text)-len(p.rest)]
	lost := len(root.items) == 0 || root.items[len(root.items)-1].cut || strings.HasSuffix(strings.TrimSpace(source), ",")
	return parsed{root, source, invalid == nil, root.cut && (truncated || lost)}, err
}

func (p *parser) value(within nodeKind, depth int) (node, error) {
	switch {
	case depth > maxReplyDepth:
		return node{}, errTooDeep
	case p.ended():
		return node{cut: true}, nil
	case p.take("{"):
		return p.object(depth)
	case p.take("["):
		return p.list(depth)
	case startsQuote(p.rest):
		return p.quoted(within), nil
	}
	return p.bare()
}

func (p *parser) object(depth int) (node, error) {
	if p.skip(); strings.HasPrefix(p.rest, "{") { // braces doubled as in a template
		inner, err := p.value(objectNode, depth+1)
		p.skip()
		p.take("}")
		return inner, err
	}
	object := node{kind: objectNode}
	for {
		p.skipSeparators()
		switch {
		case p.ended():
			object.cut = true
			return object, nil
		case depth == 0 && p.take("]"):
			continue
		case p.take("}") || p.rest[0] == ']':
			return object, nil
		}
		key := p.key()
		if p.skip(); !p.take(":") && !p.take("：") && !p.ended() {
			return object, errors.New("a key is not followed by a colon")
		}
		member, err := p.value(objectNode, depth+1)
		if err != nil {
			return object, err
		}
		member.key = key
		object.items = append(object.items, member)
	}
}

func (p *parser) list(depth int) (node, error) {
	list := node{kind: listNode}
	for {
		p.skipSeparators()
		switch {
		case p.ended():
			list.cut = true
			return list, nil
		case p.take("]") || p.rest[0] == '}' || !p.valid && strings.HasPrefix(p.rest, `"`) && startsKey(p.rest):
			return list, nil
		}
		item, err := p.value(listNode, depth+1)
		if err != nil {
			return list, err
		}
		list.items = append(list.items, item)
	}
}

func (p *parser) key() string {
	if startsQuote(p.rest) {
		return p.quoted(nullNode).text
	}
	rest := strings.TrimLeftFunc(p.rest, inName)
	key := p.rest[:len(p.rest)-len(rest)]
	p.rest = rest
	return key
}

// bare reads a number, a literal of JSON or Python, or unquoted words.
func (p *parser) bare() (node, error) {
	end := strings.IndexAny(p.rest, ",，]}{[\n\"/")
	if end < 0 {
		p.rest = ""
		return node{cut: true}, nil
	}
	word := strings.TrimSpace(p.rest[:end])
	p.rest = p.rest[end:]
	switch lower := strings.ToLower(word); {
	case lower == "null" || lower == "none":
		return node{}, nil
	case json.Valid([]byte(lower)):
		if lower != "true" && lower != "false" {
			lower = word
		}
		return node{kind: literalNode, text: lower}, nil
	case word == "" || !hasAnyPrefix(p.rest, ",", "，", "]", "}", "\n"):
		return node{}, errors.New("a value is missing or not in quotes")
	}
	return node{kind: stringNode, text: word}, nil
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// ended reports whether the text, or the fence round it, is over.
func (p *parser) ended() bool {
	p.skip()
	return p.rest == "" || strings.HasPrefix(p.rest, "```")
}

// skip passes space and comments.
func (p *parser) skip() {
	for {
		p.rest = trimSpace(p.rest)
		switch {
		case p.take("//"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case p.take("/*"):
			_, p.rest, _ = strings.Cut(p.rest, "*/")
		default:
			return
		}
	}
}

func (p *parser) skipSeparators() {
	for p.skip(); p.take(",") || p.take("，") || p.take("...") || p.take("…"); {
		p.skip()
	}
}

func trimSpace(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

func inName(r rune) bool { return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}
