package mask

import (
	"net/url"
	"slices"

	"daybook/bot/work"
)

// Evidence masks every text of a piece but its ID and Person, which are keys, and sets Masked if it took anything out.
func Evidence(e work.Evidence) work.Evidence {
	if link, err := url.Parse(e.URL); err == nil && link.User != nil {
		link.User = nil
		e.URL, e.Masked = link.String(), true
	}
	if _, changed := Text(e.URL); changed {
		e.URL, e.Masked = withoutSecret(e.URL), true
	}
	e.Tags, e.Ties = slices.Clone(e.Tags), slices.Clone(e.Ties)
	texts := []*string{&e.Source, &e.Title, &e.Detail, &e.Ref, &e.Project, &e.Branch, &e.Status}
	for _, list := range [][]string{e.Tags, e.Ties} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for _, text := range texts {
		if masked, changed := Text(*text); changed {
			*text, e.Masked = masked, true
		}
	}
	return e
}

// withoutSecret drops a link's query, or the whole link, since one with a mark in it leads nowhere.
func withoutSecret(address string) string {
	link, err := url.Parse(address)
	if err != nil {
		return ""
	}
	link.RawQuery, link.Fragment = "", ""
	if _, changed := Text(link.String()); changed {
		return ""
	}
	return link.String()
}
