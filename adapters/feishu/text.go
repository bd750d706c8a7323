package feishu

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// hyperlink is how a text message spells a link.
var hyperlink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[([^\[\]\n]*)\]\(((?:https?://|mailto:)(?:[^\s()]|\([^\s()]*\))+)\)`)
})

type mention struct {
	Key  string
	ID   user
	Name string
}

// richText is the content of a post: lines of spans.
type richText struct {
	Title   string
	Content [][]span
	V2      [][]span `json:"content_v2"`
}

type span struct {
	Tag, Text, Href string
	User            string `json:"user_id"`
	UserName        string `json:"user_name"`
	Emoji           string `json:"emoji_type"`
}

// parsedText is a message as plain text.
type parsedText struct {
	text      string
	attached  bool
	addressed bool // it mentions the bot
}

func parseText(m eventMessage, botID string) (r parsedText) {
	// Longer keys go first, so that @_user_1 does not take the start of @_user_10.
	slices.SortFunc(m.Mentions, func(a, b mention) int { return len(b.Key) - len(a.Key) })
	names := []string{"@_all", "@all"}
	for _, each := range m.Mentions {
		if each.ID.OpenID == botID {
			r.addressed, names = true, append(names, each.Key+" ", "", each.Key, "")
		} else {
			names = append(names, each.Key, "@"+each.Name)
		}
	}
	switch m.Type {
	case "text":
		var content struct{ Text string }
		r.attached = json.Unmarshal([]byte(m.Content), &content) != nil
		r.text = hyperlink().ReplaceAllStringFunc(content.Text, func(match string) string {
			parts := hyperlink().FindStringSubmatch(match)
			return link(parts[1], parts[2])
		})
	case "post":
		r.text, r.attached = flatten(parsePost(m.Content), botID)
	default:
		r.attached = true
	}
	r.text = strings.TrimSpace(strings.NewReplacer(names...).Replace(r.text))
	return r
}

// parsePost reads a post that stands alone or under a locale.
func parsePost(content string) (post richText) {
	if json.Unmarshal([]byte(content), &post) == nil && len(post.Content)+len(post.V2) > 0 {
		return post
	}
	var locales map[string]richText
	if json.Unmarshal([]byte(content), &locales) == nil && len(locales) > 0 {
		return locales[slices.Min(slices.Collect(maps.Keys(locales)))]
	}
	return post
}

func flatten(post richText, botID string) (text string, attached bool) {
	if len(post.Content) == 0 {
		post.Content = post.V2
	}
	var out strings.Builder
	out.WriteString(post.Title)
	for _, line := range post.Content {
		out.WriteString("\n")
		for _, s := range line {
			switch s.Tag {
			case "a":
				out.WriteString(link(s.Text, s.Href))
			case "at":
				if strings.HasPrefix(s.User, "@_") {
					out.WriteString(s.User)
				} else if s.User != botID {
					out.WriteString("@" + cmp.Or(s.UserName, s.User))
				}
			case "emotion":
				out.WriteString("[" + s.Emoji + "]")
			case "img", "media", "file":
				attached = true
			default:
				out.WriteString(s.Text)
			}
		}
	}
	return out.String(), attached
}

func link(label, address string) string {
	switch {
	case label == "":
		return address
	case address == "" || address == label || address == "mailto:"+label || address == "http://"+label:
		return label
	}
	return label + " (" + address + ")"
}
