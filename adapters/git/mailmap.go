package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// signature is a name and an address as a commit gives them.
type signature struct{ name, email string }

func newSignature(name, email string) signature {
	return signature{oneLine(name, maxName), strings.ToLower(oneLine(email, maxName))}
}

// cutSignature reads "Name <address>" from the start of text.
func cutSignature(text string) (s signature, rest string, ok bool) {
	name, rest, _ := strings.Cut(text, "<")
	email, rest, ok := strings.Cut(rest, ">")
	return newSignature(name, email), rest, ok
}

// mailmap gives the proper signature for an address, or for a lower-case name and an address.
// Git's own reading of .mailmap is not used: configuration steers it, and it skips co-authors.
type mailmap map[signature]signature

// readMailmap reads the default branch's .mailmap, and the working tree's over it.
func readMailmap(ctx context.Context, f folder, r refs) mailmap {
	var committed []byte
	if at := slices.IndexFunc(r.tips, func(t tip) bool { return t.branch == r.trunk }); at >= 0 {
		committed, _ = f.command(ctx, "cat-file", "blob", r.tips[at].hash+":.mailmap").Output() // most have none
	}
	m := mailmap{}
	for line := range strings.Lines(string(committed) + "\n" + r.mailmap) {
		proper, rest, ok := cutSignature(line)
		if !ok || strings.HasPrefix(proper.name, "#") {
			continue
		}
		signed, _, ok := cutSignature(rest)
		if !ok || strings.HasPrefix(signed.name, "#") {
			signed, proper = signature{email: proper.email}, signature{name: proper.name}
		}
		signed.name = strings.ToLower(signed.name)
		m[signed] = signature{cmp.Or(proper.name, m[signed].name), cmp.Or(proper.email, m[signed].email)}
	}
	return m
}

func (m mailmap) resolve(s signature) signature {
	proper, ok := m[signature{strings.ToLower(s.name), s.email}]
	if !ok {
		proper = m[signature{email: s.email}]
	}
	return signature{cmp.Or(proper.name, s.name), cmp.Or(proper.email, s.email)}
}
