package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/store"
)

// Why a name gives no person.
var (
	ErrNobody  = errors.New("nobody has that id, address or name")
	ErrSeveral = errors.New("several people have that address or name; give one of their ids")
)

// Lookup finds the one person with an id, or else an address, or else a name.
func (e *Engine) Lookup(r store.Reader, typed string) (work.Member, error) {
	typed = textutil.Fold(strings.TrimSpace(typed))
	is := func(text string) bool { return textutil.Fold(text) == typed }
	var byAddress, byName []work.Member
	for _, id := range e.Everyone(r) {
		switch m := e.Member(r, id); {
		case is(string(m.ID)):
			return m, nil
		case slices.ContainsFunc(m.Identity.Emails, is) || textutil.Fold(string(id)) == id.Platform()+":"+typed:
			byAddress = append(byAddress, m)
		case is(m.Name) || is("@"+m.Name):
			byName = append(byName, m)
		}
	}
	found := byAddress
	if len(found) == 0 {
		found = byName
	}
	var ids []string
	for _, m := range found {
		ids = append(ids, string(m.ID))
	}
	switch len(found) {
	case 0:
		return work.Member{}, ErrNobody
	case 1:
		return found[0], nil
	}
	return work.Member{}, fmt.Errorf("%w: %s", ErrSeveral, strings.Join(ids, ", "))
}

// Everyone lists the people known.
func (e *Engine) Everyone(r store.Reader) (ids []work.PersonID) {
	for row := range r.Scan(string(work.People), "", store.Range{}) {
		ids = append(ids, work.PersonID(row.Key))
	}
	return ids
}

// Member returns a person with the configuration applied. Someone unknown gets the defaults.
func (e *Engine) Member(r store.Reader, id work.PersonID) work.Member {
	person, _ := work.People.Get(r, store.Key(id), "")
	person.ID = id
	return e.Roles(person)
}
