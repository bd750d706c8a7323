package prompts

import (
	"encoding/json"
	"errors"
	"strings"
)

// answer is what follows a reply's reasoning, and the JSON objects in it.
type answer struct {
	text    string
	objects []parsed
	fault   error // why the last attempt at an object failed
}

var reasoningTags = [...]string{"think>", "thinking>", "reasoning>", "thought>"}

// findAnswer walks the text once, so that a tag or fence inside a string is never taken for a real one.
func findAnswer(text string, truncated bool) answer {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	var encodedTwice string
	if strings.HasPrefix(text, `"`) && json.Unmarshal([]byte(text), &encodedTwice) == nil {
		text = strings.TrimSpace(encodedTwice)
	}
	if tagLength(text, "<") > 0 {
		end := indexClosingTag(text, func(string) bool { return true })
		if end < 0 {
			return answer{}
		}
		text = text[end:]
	}
	found := answer{text: text}
	for rest := text; rest != ""; {
		if n := tagLength(rest, "</"); n > 0 {
			rest = rest[n:]
			found = answer{text: strings.TrimSpace(rest)}
			continue
		}
		if rest[0] != '{' {
			rest = rest[1:]
			continue
		}
		object, err := parse(rest, truncated)
		if !object.valid && !truncated {
			// Reasoning may break off in the middle of a sketch of the answer.
			if end := indexClosingTag(object.source, startsAnswer); end >= 0 && found.text == text {
				rest = rest[end:]
				continue
			}
		}
		switch {
		case errors.Is(err, errTooDeep):
			return answer{text: found.text, fault: err}
		case err != nil:
			found.fault = err
		default:
			found.objects = append(found.objects, object)
		}
		rest = rest[len(object.source):]
	}
	return found
}

func tagLength(text, opening string) int {
	if name, ok := strings.CutPrefix(text, opening); ok {
		for _, tag := range reasoningTags {
			if strings.HasPrefix(name, tag) {
				return len(opening) + len(tag)
			}
		}
	}
	return 0
}

func indexClosingTag(text string, accept func(after string) bool) int {
	for i := range len(text) {
		if n := tagLength(text[i:], "</"); n > 0 && accept(text[i+n:]) {
			return i
		}
	}
	return -1
}

func startsAnswer(text string) bool {
	return text == "" || hasAnyPrefix(text, "\n", "\r", `{"`, "```")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
