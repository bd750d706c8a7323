package outline

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/work"
)

// genre is the sort of work, which decides how it is worded. Lines come in this order.
type genre string

const (
	code         genre = "code"
	ticket       genre = "tickets"
	document     genre = "documents"
	dependencies genre = "dependencies"
	review       genre = "reviews"
	comment      genre = "comments"
	chat         genre = "chat"
	meeting      genre = "meetings"
	open         genre = "open"
	reported     genre = "reported"
)

// rank is -1 for a tag that names no genre.
func (g genre) rank() int {
	return slices.Index([]genre{reported, code, ticket, open, document, dependencies, review, comment, chat, meeting}, g)
}

// listed reports whether the genre's line is a list of names after one verb.
func (g genre) listed() bool { return g.rank() >= document.rank() }

func genreOf(kind work.Kind) genre {
	switch kind {
	case work.Commit, work.RequestOpened, work.RequestMerged:
		return code
	case work.Document:
		return document
	case work.Review:
		return review
	case work.Comment:
		return comment
	case work.Chat:
		return chat
	case work.Meeting:
		return meeting
	case work.OpenWork:
		return open
	case work.Reported:
		return reported
	}
	return ticket
}

// Piece is one piece of work with all its evidence: commits, their request, its ticket.
type Piece struct {
	Shelf Group

	acts    []*act
	leads   []*act // the acts that get a clause
	genre   genre
	project string
	area    string
	minor   bool // nothing but fixups and the like
	named   bool // it has a branch, request or ticket of its own
}

func (o *Outline) piece(thread []*act) *Piece {
	top := slices.MinFunc(thread, func(a, b *act) int { return genreOf(a.Kind).rank() - genreOf(b.Kind).rank() })
	p := &Piece{Shelf: top.shelf, acts: thread, genre: genreOf(top.Kind), project: top.Project}
	p.leads = filter(thread, func(a *act) bool { return genreOf(a.Kind) == p.genre })
	switch p.genre {
	case code:
		p.chooseCodeLeads()
	case chat:
		at := max(slices.IndexFunc(p.leads, (*act).hasSubject), 0)
		p.leads = p.leads[at : at+1]
	case reported:
		p.leads = latestOfEach(p.leads, func(a *act) string { return a.Title })
	default:
		p.leads = latestOfEach(p.leads, func(a *act) string { return a.text })
	}
	if p.genre != reported || !slices.ContainsFunc(p.leads, func(a *act) bool { return a.area != p.leads[0].area }) {
		p.area = p.leads[0].area
		for _, a := range p.leads {
			p.area = sharedArea(p.area, cmp.Or(a.area, p.area))
		}
	}
	p.named = slices.ContainsFunc(thread, func(a *act) bool {
		return !sharedBranch().MatchString(a.Branch) || a.isRequest() || len(a.tickets()) > 0
	})
	return p
}

// chooseCodeLeads lets a request speak for its commits, and real commits for their fixups.
func (p *Piece) chooseCodeLeads() {
	inRequest := map[string]bool{}
	for _, a := range filter(p.leads, (*act).isRequest) {
		for _, tie := range a.requestTies() {
			inRequest[tie] = true
		}
	}
	leads := filter(p.leads, func(a *act) bool {
		return a.isRequest() || len(inRequest) == 0 || a.revert && a.request == "" && sharedBranch().MatchString(a.Branch) ||
			!slices.ContainsFunc(a.requestTies(), func(tie string) bool { return inRequest[tie] })
	})
	if major := filter(leads, func(a *act) bool { return a.isRequest() || a.revert || !a.minor }); len(major) > 0 {
		leads = major
	} else if p.minor = true; slices.ContainsFunc(leads, func(a *act) bool { return !a.vague }) {
		leads = filter(leads, func(a *act) bool { return !a.vague })
	}
	p.leads = latestOfEach(leads, func(a *act) string { return strings.ToLower(a.area + ":" + a.text) })
	if len(p.leads) > mostClauses { // some may go unsaid
		slices.SortStableFunc(p.leads, func(a, b *act) int { return a.chore() - b.chore() })
	}
	if !slices.ContainsFunc(p.leads, func(a *act) bool { _, ok := a.bump(); return !ok }) {
		p.genre, p.minor = dependencies, false
	}
}

// joint reports whether the person shared the work with others.
func (p *Piece) joint() bool {
	return p.genre == code && slices.ContainsFunc(p.acts, func(a *act) bool { return a.Joint && a.isCode() && (p.minor || !a.minor) })
}

// IDs lists the piece's evidence.
func (p *Piece) IDs() []string {
	ids := make([]string, len(p.acts))
	for i, a := range p.acts {
		ids[i] = a.ID
	}
	return ids
}

// Size is how many separate things the piece says.
func (p *Piece) Size() int { return len(p.leads) }

// topic is the top of the piece's area: tsdb for tsdb/wlog.
func (p *Piece) topic() string {
	top, _, _ := strings.Cut(strings.ToLower(p.area), "/")
	return top
}

// directory is the piece's first tag that says where the work was.
func (p *Piece) directory() string {
	for _, tag := range p.leads[0].Tags {
		if !listed("src lib internal pkg app apps main packages .", tag) {
			return strings.ToLower(tag)
		}
	}
	return ""
}

// sharedArea is the path that two areas have in common.
func sharedArea(a, b string) string {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	same := 0
	for same < min(len(as), len(bs)) && strings.EqualFold(as[same], bs[same]) {
		same++
	}
	return strings.Join(as[:same], "/")
}

// latestOfEach keeps the last item for each key, in the place of the first.
func latestOfEach[T any](items []T, key func(T) string) []T {
	var latest []T
	for _, same := range groupBy(items, key) {
		latest = append(latest, same[len(same)-1])
	}
	return latest
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
