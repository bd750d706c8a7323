package outline

import (
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

// branchPieces lets a request speak for its commits. Without one the largest commits speak.
func (t Thread) branchPieces() []*piece {
	const mostPieces = 4
	if requests := filter(t, func(a *Act) bool { return a.isRequest() && !a.vague && !a.echoesBranch(a.Title) }); len(requests) > 0 {
		return t.requestPieces(requests)
	}
	var pieces []*piece
	for _, a := range t {
		pieces = append(pieces, pieceOf(a, a))
	}
	pieces = joinRelated(pieces)
	main := pieces[0]
	main.takeRequestTitle(t)
	own := []*piece{main}
	for _, p := range pieces[1:] {
		if (len(own) < mostPieces || p.isNews()) && p.standsBeside(main) {
			own = append(own, p)
		} else {
			main.acts = append(main.acts, p.acts...)
		}
	}
	main.series = len(filter(main.acts, func(a *Act) bool { return !a.minor })) > 1
	return own
}

// requestPieces is one piece, or two if the request was reverted.
func (t Thread) requestPieces(requests Thread) (pieces []*piece) {
	revertsRequest := func(a *Act) bool {
		return a.revert && slices.ContainsFunc(requests, func(r *Act) bool { return r.text == a.text })
	}
	for _, same := range groupBy(t, revertsRequest) {
		told := filter(same, func(a *Act) bool { return slices.Contains(requests, a) })
		if len(told) == 0 {
			told = same
		}
		pieces = append(pieces, pieceOf(told[len(told)-1], same...))
	}
	return pieces
}

// standsBeside reports whether a piece needs a line beside the main one of its branch: it is large, a feature, or other work.
func (p *piece) standsBeside(main *piece) bool {
	const small, share = 30, 4
	a, weight := p.lead, p.acts.Weight()
	if p.title.silence() > 0 || p.genre != code || a.supports && !main.lead.supports {
		return false
	}
	about := textutil.Topics(main.title.area + " " + main.title.text + " " + branchName(a.branch()))
	related := about.Count(a.topics) > 0 || a.area != "" && about.HasAll(textutil.Topics(a.area))
	if main.title != main.lead.subject && (related || !a.tellsFeature() && main.overlaps(a)) { // the request's title covers it
		return false
	}
	// A branch with no request may be one that all work goes through, so a word in common proves little.
	if a.request == "" && !about.HasHalf(a.topics) && (a.tellsFeature() || !main.lead.shares(a) && a.tellsNews() && (a.area == "" || !related)) {
		return true
	}
	return weight >= small && (a.change == "feat" || weight >= main.lead.Weight()/share) ||
		!related && a.tellsFeature() ||
		!related && (listed("fix perf", a.change) && !main.lead.shares(a) || a.change == "" && weight >= small/2 && !main.touches(a))
}

// takeRequestTitle names the piece by the request that git says it was merged in, if that describes the day's commits.
// A request can span weeks, so commits that say something else keep their own words.
func (p *piece) takeRequestTitle(t Thread) {
	title, ok := p.lead.requestTitle()
	told := filter(t, func(a *Act) bool { return !a.minor })
	switch weak := p.lead.vague || !p.lead.minor && len(p.lead.topics) <= 2; {
	case !ok, p.lead.empty:
	case weak, len(told) > 1 && textutil.Topics(title.text).Count(p.lead.topics) > 0:
		p.title = title
	case textutil.Topics(title.text).Count(p.lead.topics) == 0 && !slices.ContainsFunc(t, func(a *Act) bool { return !a.isNit() }):
		p.nits = true
	}
}

// isNit reports whether the commit changes a few lines and claims no feature or fix.
func (a *Act) isNit() bool {
	return a.Size.Files > 0 && max(a.Size.Added, a.Size.Deleted) <= fewLines && !a.tellsNews() && !a.revert && !a.isBump
}

// requestTitle is the title of the commit's request, unless a forge made it up from a branch's name or cut it short.
func (a *Act) requestTitle() (subject, bool) {
	title := parseSubject(a.Request.Title)
	return title, !title.minor && !a.echoesBranch(a.Request.Title) && !strings.HasSuffix(title.text, "…")
}

var announcesRelease = textutil.Pattern(`(?i)^\W*(release|发布|发版)(版本)?[ :：]*v?\d+\.\d|^v?\d+\.\d\S* ?(release|(正式)?版本?发布|发布)`)

func isReleaseRequest(r work.Request) bool {
	if r.Title == "" || r.Branch != "" {
		return false
	}
	title := parseSubject(r.Title).text
	return version().MatchString(title) || announcesRelease().MatchString(title)
}

var typeFolder = textutil.Pattern(`^(?i)(feat(ure)?|(bug|hot)?fix|chore|refactor)/`)

// echoesBranch reports whether a title is a branch's name with its noise: "Feat/add sso", "1004 network conflict".
func (a *Act) echoesBranch(title string) bool {
	return typeFolder().MatchString(title) ||
		strings.EqualFold(strings.NewReplacer("-", " ", "_", " ").Replace(a.branch()), title) && !strings.EqualFold(branchName(a.branch()), title)
}
