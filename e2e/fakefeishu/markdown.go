package fakefeishu

import (
	"html"
	"regexp"
	"strconv"
	"strings"
)

var (
	pingPattern = regexp.MustCompile(`(?i)<at\b[^>]*>`)
	numbered    = regexp.MustCompile(`^(\d+)[.)] `)
	// blockMarkup is what would turn the start of a line or an item into a heading, quote or list.
	blockMarkup = regexp.MustCompile(`^(#{1,6} |> ?|[-+*] |\d+[.)] |---+$)`)
	// inlineMarkup is a link, a bare address, a tag, an emoji or a mark of emphasis.
	inlineMarkup = regexp.MustCompile("!?\\[([^\\]]*)\\]\\(([^)\\s]*)\\)|(https?://[^\\s<]+)|</?[A-Za-z][^>]*>|:[A-Za-z]+:|[*_~`\\\\]+")
)

// markdown shows content as a client does: markup vanishes or acts, so text that was not escaped is seen to be damaged.
func (r *reader) markdown(content string) {
	r.pings = append(r.pings, pingPattern.FindAllString(content, -1)...)
	next := 0 // a list counts on from its first number
	for line := range strings.SplitSeq(content, "\n") {
		marker := ""
		if match := numbered.FindStringSubmatch(line); match != nil {
			if next == 0 {
				next, _ = strconv.Atoi(match[1])
			}
			marker, line = strconv.Itoa(next)+". ", line[len(match[0]):]
			next++
		} else if rest, ok := strings.CutPrefix(line, "- "); ok {
			marker, line, next = "• ", rest, 0
		}
		r.say(marker + html.UnescapeString(r.inline(blockMarkup.ReplaceAllString(line, ""))))
	}
}

func (r *reader) inline(line string) string {
	if !strings.ContainsAny(line, "[:<*_~`\\") {
		return line
	}
	return inlineMarkup.ReplaceAllStringFunc(line, func(markup string) string {
		switch parts := inlineMarkup.FindStringSubmatch(markup); {
		case markup == "<br>":
			return "\n"
		case parts[2] != "":
			r.links = append(r.links, parts[2])
			return r.inline(parts[1])
		case parts[3] != "":
			r.links = append(r.links, markup)
			return markup
		}
		return ""
	})
}
