package slack

import (
	"cmp"
	"html"
	"strconv"
	"strings"

	sdk "github.com/slack-go/slack"
)

// textOf is a message as plain text, with its lines, lists and links.
func (p *Platform) textOf(m sdk.Msg) string {
	var lines []string
	for _, block := range m.Blocks.BlockSet {
		if rich, ok := block.(*sdk.RichTextBlock); ok {
			for _, element := range rich.Elements {
				text, known := p.paragraph(element)
				if !known { // the markup says the same, and loses nothing
					return strings.TrimSpace(p.unescape(m.Text))
				}
				lines = append(lines, strings.TrimSuffix(text, "\n"))
			}
		}
	}
	if lines == nil {
		return strings.TrimSpace(p.unescape(m.Text))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (p *Platform) paragraph(element sdk.RichTextElement) (text string, known bool) {
	switch e := element.(type) {
	case *sdk.RichTextSection:
		return p.spans(e.Elements)
	case *sdk.RichTextQuote:
		return p.spans(e.Elements)
	case *sdk.RichTextPreformatted:
		return p.spans(e.Elements)
	case *sdk.RichTextList:
		var list strings.Builder
		for i, item := range e.Elements {
			text, known = p.paragraph(item)
			if !known {
				return "", false
			}
			marker := "- "
			if e.Style == sdk.RTEListOrdered {
				marker = strconv.Itoa(e.Offset+i+1) + ". "
			}
			list.WriteString(strings.Repeat("  ", min(max(e.Indent, 0), 8)) + marker + text + "\n")
		}
		return list.String(), true
	}
	return "", false
}

func (p *Platform) spans(elements []sdk.RichTextSectionElement) (string, bool) {
	var text strings.Builder
	for _, element := range elements {
		switch e := element.(type) {
		case *sdk.RichTextSectionTextElement:
			text.WriteString(e.Text)
		case *sdk.RichTextSectionLinkElement:
			text.WriteString(link(e.Text, e.URL))
		case *sdk.RichTextSectionUserElement:
			text.WriteString(p.mention(e.UserID, ""))
		case *sdk.RichTextSectionBroadcastElement:
			text.WriteString("@" + e.Range)
		case *sdk.RichTextSectionEmojiElement:
			text.WriteString(emoji(e))
		default:
			return "", false
		}
	}
	return text.String(), true
}

// unescape turns Slack's markup, with its <links>, <@mentions> and entities, into plain text.
func (p *Platform) unescape(markup string) string {
	var text strings.Builder
	for {
		before, rest, _ := strings.Cut(markup, "<")
		inside, after, closed := strings.Cut(rest, ">")
		if !closed || inside == "" {
			return text.String() + entities(markup)
		}
		text.WriteString(entities(before))
		target, label, _ := strings.Cut(entities(inside), "|")
		switch {
		case strings.HasPrefix(target, "@"):
			text.WriteString(p.mention(target[1:], label))
		case strings.HasPrefix(target, "#"):
			text.WriteString("#" + cmp.Or(label, target[1:]))
		case strings.HasPrefix(target, "!"):
			text.WriteString(cmp.Or(label, "@"+target[1:]))
		case strings.Contains(target, ":"):
			text.WriteString(link(label, target))
		default:
			text.WriteString("<" + entities(inside) + ">")
		}
		markup = after
	}
}

// entities undoes the only three that Slack writes.
func entities(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "&lt;", "<"), "&gt;", ">")
	return strings.ReplaceAll(text, "&amp;", "&")
}

func (p *Platform) mention(user, label string) string {
	return "@" + cmp.Or(p.people.name(personID(user)), label, user)
}

// link reads "label (url)", or as it was typed where Slack made the link itself.
func link(label, url string) string {
	switch url {
	case label, "http://" + label, "https://" + label, "mailto:" + label, "tel:" + label:
		return label
	}
	if label == "" {
		return url
	}
	return label + " (" + url + ")"
}

// emoji is the character itself, or the name of a workspace's own.
func emoji(e *sdk.RichTextSectionEmojiElement) string {
	if e.Unicode == "" {
		return ":" + e.Name + ":"
	}
	return html.UnescapeString("&#x" + strings.ReplaceAll(e.Unicode, "-", ";&#x") + ";")
}
