package mask

import (
	"net/url"
	"slices"

	"daybook/bot/work"
)

// Evidence masks every text of a piece but its ID and Person, which are keys, and sets Masked if it took anything out.
func Evidence(e work.Evidence) work.Evidence {
	for _, link := range []*string{&e.URL, &e.Request.URL} {
		if safe := withoutSecret(*link); safe != *link {
			*link, e.Masked = safe, true
		}
	}
	e.Tags, e.Ties, e.Paths = slices.Clone(e.Tags), slices.Clone(e.Ties), slices.Clone(e.Paths)
	texts := []*string{
		&e.Source, &e.Title, &e.Detail, &e.Ref, &e.Project, &e.Branch, &e.Status,
		&e.Diff, &e.Request.Ref, &e.Request.Title, &e.Request.Branch,
	}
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
	// A long path often looks like a key, so masking one is nothing to warn its author of.
	for i, path := range e.Paths {
		e.Paths[i], _ = Text(path)
	}
	return e
}

// withoutSecret drops a link's user and password. If a secret remains it drops the query,
// and then the whole link, since a link with a mark in it leads nowhere.
func withoutSecret(address string) string {
	link, err := url.Parse(address)
	if err == nil && link.User != nil {
		link.User = nil
		address = link.String()
	}
	if _, changed := Text(address); !changed {
		return address
	}
	if err != nil {
		return ""
	}
	link.RawQuery, link.Fragment = "", ""
	if _, changed := Text(link.String()); changed {
		return ""
	}
	return link.String()
}
