package feed

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"daybook/bot/mask"
	"daybook/bot/work"
)

// Limits on what is kept of a text, in characters.
const (
	maxTitle  = 300
	maxDetail = 600
)

// record is what is kept of an item: masked evidence whose Person is an account's handle.
type record struct {
	Updated time.Time       `json:"updated"`
	Read    time.Time       `json:"read,omitzero"` // when its history was last read; zero if never
	Branch  string          `json:"branch,omitempty"`
	Acts    []work.Evidence `json:"acts,omitempty"`
	Open    []work.Evidence `json:"open,omitempty"`
}

// recordOf keeps the acts since a time.
func (s *Instance) recordOf(p Project, item Item, since time.Time) record {
	if item.Confidential {
		item.Title, item.Body = item.Ref, ""
	}
	title, hidTitle := excerpt(item.Title, maxTitle)
	body, hidBody := excerpt(item.Body, maxDetail)
	project := path.Base(p.Path)
	base := mask.Evidence(work.Evidence{
		Title: title, Detail: body, URL: item.URL, Ref: item.Ref, Project: project, Branch: item.Branch, Status: item.Status,
		Ties: s.ties(project, item), Masked: hidTitle || hidBody,
	})
	newEvidence := func(id string, kind work.Kind, by Account, at time.Time) work.Evidence {
		e := base
		e.ID, e.Kind, e.Person, e.At = s.kind+":"+item.ID+":"+id, kind, strings.ToLower(by.Handle), at.UTC()
		return e
	}
	r := record{Updated: item.Updated.UTC(), Branch: base.Branch}
	if work.IsTrunk(base.Branch) {
		base.Branch = ""
	}
	for _, owner := range item.Owners {
		if owner.Handle != "" {
			r.Open = append(r.Open, newEvidence("open:"+strings.ToLower(owner.Handle), work.OpenWork, owner, item.Updated))
		}
	}
	seen := map[string]bool{} // a list that shifts while it is paged repeats rows
	for _, act := range item.Acts {
		if act.By.Handle == "" || act.At.Before(since) || seen[act.ID] {
			continue
		}
		seen[act.ID] = true
		e := newEvidence(act.ID, act.Kind, act.By, act.At)
		own := mask.Evidence(work.Evidence{URL: act.URL, Status: act.Status})
		e.URL, e.Status = cmp.Or(own.URL, e.URL), cmp.Or(own.Status, e.Status)
		if act.Kind == work.RequestOpened || act.Kind == work.IssueOpened {
			e.Status = "" // it may have changed on another day
		}
		if act.Kind == work.Review || act.Kind == work.Comment {
			// A reviewer or commenter is not tied to the request's branch, commits or tickets.
			e.Status, e.Branch, e.Ties = own.Status, "", e.Ties[:1]
			if !item.Confidential {
				e.Detail, e.Masked = excerpt(act.Body, maxDetail)
				e.Masked = e.Masked || hidTitle
			}
		}
		r.Acts = append(r.Acts, e)
	}
	return r
}

// since returns the record without its acts before a time.
func (r record) since(t time.Time) record {
	r.Acts = slices.DeleteFunc(slices.Clone(r.Acts), func(e work.Evidence) bool { return e.At.Before(t) })
	return r
}

// excerpt gives the start of a text on one line. It masks first, since half a secret
// would not be recognised.
func excerpt(text string, limit int) (_ string, masked bool) {
	text, masked = mask.Text(stripQuoted(text))
	var kept []rune
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}) {
		kept = append(append(kept, ' '), []rune(word)...)
		if len(kept) > limit+1 {
			return strings.TrimSpace(string(kept[:limit])) + "…", masked
		}
	}
	return strings.TrimSpace(string(kept)), masked
}

// stripQuoted leaves out a template's hidden hints and what a reply quotes.
func stripQuoted(text string) string {
	return patterns().quoted.ReplaceAllString(text, "")
}
