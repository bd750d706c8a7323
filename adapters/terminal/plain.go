package terminal

import (
	"strings"
	"unicode/utf8"

	"daybook/bot/chat"
)

// Text is all that a card says in plain text, without its buttons and URLs.
func Text(card chat.Card) string { return join(plainStyle().rows(card)) }

// Links lists the URLs that a card's items lead to.
func Links(card chat.Card) []string {
	var addresses []string
	for _, section := range card.Sections {
		for _, item := range section.Items {
			for _, link := range item.Links {
				if address := webURL(link.URL); address != "" {
					addresses = append(addresses, address)
				}
			}
		}
	}
	return addresses
}

// plain is a card as line mode prints it.
func plain(card chat.Card) string {
	l := plainStyle()
	l.addresses = true
	l.button = func(c choice) string { return strings.TrimSpace("[" + c.name() + "] " + webURL(c.URL)) }
	return join(l.rows(card))
}

func plainStyle() style {
	return style{
		strong: unmarked, muted: unmarked,
		link:   func(label, _ string) string { return label },
		button: func(choice) string { return "" },
	}
}

func join(rows []row) string {
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.marker + strings.ReplaceAll(r.text, "\n", "\n"+r.indent())
	}
	return strings.Join(lines, "\n")
}

func (r row) indent() string { return strings.Repeat(" ", utf8.RuneCountInString(r.marker)) }
