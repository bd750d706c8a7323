package cards

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"daybook/bot/chat"
)

// escape makes text inert within a line of markdown. A colon could start an emoji or a link.
func escape(content string) string {
	var out strings.Builder
	for i, r := range strings.TrimSpace(printable(content)) {
		switch {
		case r == '\n':
			out.WriteString("<br>")
		case strings.ContainsRune("&<>*_~`[]\\|#:$!", r), i == 0 && strings.ContainsRune("-+=0123456789", r):
			out.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func bold(content string) string { return wrap("**", content, "**") }

func muted(content string) string { return wrap("<font color='grey'>", content, "</font>") }

func wrap(before, content, after string) string {
	content = escape(content)
	if content == "" {
		return ""
	}
	return before + content + after
}

func listItem(item chat.Item) string {
	parts := []string{bold(item.Lead), escape(item.Text), muted(item.Aside)}
	for _, link := range item.Links {
		if address, ok := webAddress(link.URL); ok {
			parts = append(parts, wrap("[", link.Label, "]("+address+")"))
		} else {
			parts = append(parts, muted(link.Label))
		}
	}
	line := "-"
	if item.Number > 0 {
		line = strconv.Itoa(item.Number) + "."
	}
	for _, part := range parts {
		if part != "" {
			line += " " + part
		}
	}
	return line
}

// webAddress accepts http and https only, and encodes what could end a markdown link.
func webAddress(raw string) (string, bool) {
	parsed, err := url.Parse(raw)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", false
	}
	var out strings.Builder
	for _, b := range []byte(raw) {
		if b <= ' ' || b > '~' || strings.IndexByte("()<>\"'`\\|", b) >= 0 {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String(), true
}
