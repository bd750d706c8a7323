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
	Read    time.Time       `json:"read,omitzero"` // when its history was; zero if it never was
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
	whole := mask.Evidence(work.Evidence{
		Title: title, Detail: body, URL: item.URL, Ref: item.Ref, Project: project, Branch: item.Branch, Status: item.Status,
		Ties: s.ties(project, item), Masked: hidTitle || hidBody,
	})
	piece := func(id string, kind work.Kind, by Account, at time.Time) work.Evidence {
		e := whole
		e.ID, e.Kind, e.Person, e.At = s.kind+":"+item.ID+":"+id, kind, strings.ToLower(by.Handle), at.UTC()
		return e
	}
	r := record{Updated: item.Updated.UTC(), Branch: whole.Branch}
	for _, owner := range item.Owners {
		if owner.Handle != "" {
			r.Open = append(r.Open, piece("open:"+strings.ToLower(owner.Handle), work.OpenWork, owner, item.Updated))
		}
	}
	seen := map[string]bool{} // a list that shifts while it is paged repeats rows
	for _, act := range item.Acts {
		if act.By.Handle == "" || act.At.Before(since) || seen[act.ID] {
			continue
		}
		seen[act.ID] = true
		e := piece(act.ID, act.Kind, act.By, act.At)
		own := mask.Evidence(work.Evidence{URL: act.URL, Status: act.Status})
		e.URL, e.Status = cmp.Or(own.URL, e.URL), cmp.Or(own.Status, e.Status)
		if act.Kind == work.RequestOpened || act.Kind == work.IssueOpened {
			e.Status = "" // what became of it may be another day's news
		}
		if act.Kind == work.Review || act.Kind == work.Comment {
			// Having a say in a request is no part in its branch, commits or tickets.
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
// would no longer be known for one.
func excerpt(text string, limit int) (_ string, masked bool) {
	text, masked = mask.Text(ownWords(text))
	var kept []rune
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}) {
		if kept = append(append(kept, ' '), []rune(word)...); len(kept) > limit+1 {
			return strings.TrimSpace(string(kept[:limit])) + "…", masked
		}
	}
	return strings.TrimSpace(string(kept)), masked
}

// ownWords leaves out a template's hidden hints and what a reply quotes.
func ownWords(text string) string {
	return patterns().borrowed.ReplaceAllString(text, "")
}
