package outline

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/words"
)

// longestLine is in characters.
const longestLine = 140

// Describe words one act by itself.
func (o *Outline) Describe(a *Act) string {
	if a.Kind == work.Reported {
		return textutil.OneLine(a.Title)
	}
	return o.text(pieceOf(a, a))
}

// text words a piece. Only its title is ever shortened.
func (o *Outline) text(p *piece) string {
	sentence := func(title string) string { return o.remarked(o.clause(p, title), o.remarks(p)...) }
	title := p.title.text
	if p.lead.Kind == work.Commit {
		title = firstIdea(title)
	}
	whole := sentence(title)
	if over := utf8.RuneCountInString(whole) - longestLine; over > 0 {
		whole = sentence(shortened(title, utf8.RuneCountInString(title)-over))
	}
	return textutil.Clip(whole, longestLine)
}

func (o *Outline) clause(p *piece, title string) string {
	a := p.lead
	switch title = cmp.Or(title, a.Ref); {
	case a.isCode():
		return o.changeClause(p, title)
	case a.Kind == work.Meeting:
		return o.say("meeting", cmp.Or(title, o.say("private_meeting", "")))
	case a.Kind == work.OpenWork:
		return capitalised(title)
	case a.Kind == work.Transition && a.Status != "":
		return o.loc.T("drafting.moved", words.Arg("Text", title), words.Arg("Status", textutil.OneLine(a.Status)))
	case a.Kind == work.Transition:
		return o.say("updated", title)
	case title == "" || a.Trivial():
		return o.say("bare."+string(p.genre), "")
	}
	return o.say(string(a.Kind), title)
}

// changeClause keeps its author's words, since a change of tense can be a change of meaning.
func (o *Outline) changeClause(p *piece, title string) string {
	s := p.title
	switch label := p.label(); {
	case p.lead.undone && !s.vague:
		return o.say("tried", title)
	case s.revert:
		return o.say("reverted", title)
	case s.fixup:
		return o.say("followed_up", title)
	case s.feedback:
		return o.upkeepClause("feedback", cmp.Or(o.workName(p), o.files(p)))
	case s.vague:
		return o.silentClause(p)
	case p.nits, s.minor && !s.wip && len(p.lead.topics) <= 3 && o.workName(p) != "":
		return o.upkeepClause("touch_ups", o.workName(p))
	case version().MatchString(title): // the commit that a release is cut from does not show that it went out
		return o.say("prepared", version().FindStringSubmatch(title)[1])
	case s.needsType() && label != "":
		return o.loc.T("drafting.change_in."+s.change, words.Arg("Label", label), words.Arg("Text", title))
	case s.needsType():
		return o.say("change."+s.change, title)
	case label != "":
		return o.loc.T("drafting.labelled", words.Arg("Label", label), words.Arg("Text", midSentence(title)))
	}
	return capitalised(title)
}

// silentClause names work whose message says nothing by its branch, or else by its files.
func (o *Outline) silentClause(p *piece) string {
	if name := cmp.Or(o.workName(p), p.title.area); name != "" {
		return o.say("worked_on", name)
	}
	if files := o.files(p); files != "" {
		return o.say("edited", files)
	}
	return o.upkeepClause("changes", cmp.Or(p.lead.place(), p.lead.projectName()))
}

func (o *Outline) upkeepClause(kind, place string) string {
	if place == "" {
		return o.say("upkeep."+kind, "")
	}
	return o.say("upkeep."+kind+"_on", place)
}

// together words several pieces of one genre as one line. Each is behind its link.
func (o *Outline) together(pieces []*piece) string {
	const mostNames = 4
	kind := string(pieces[0].genre)
	var names []string
	for _, p := range pieces {
		switch p.genre {
		case dependencies:
			names = append(names, p.title.bumped)
		case upkeep:
			names = append(names, cmp.Or(p.lead.branchTitle(), p.lead.place()))
		case code:
			names = append(names, p.lead.place())
		}
	}
	if kind == string(upkeep) && !slices.ContainsFunc(pieces, func(p *piece) bool { return !p.title.feedback }) {
		kind = "feedback"
	}
	if named := distinct(slices.Clone(names)); len(named) > 0 && len(named) <= mostNames && !slices.Contains(names, "") {
		if text := o.loc.T("drafting.named."+kind, words.Arg("Text", o.loc.List(named)), words.Count(len(pieces))); utf8.RuneCountInString(text) <= longestLine {
			return text
		}
	}
	return o.loc.T("drafting.counted."+kind, words.Count(len(pieces)))
}

// remarks are the facts that follow a piece in brackets: its request, its ticket, joint work.
func (o *Outline) remarks(p *piece) []string {
	const most = 2
	var names []string
	news := map[string]string{} // the last thing that happened to each name
	for _, a := range slices.SortedFunc(slices.Values(p.acts), inTimeOrder) {
		if p.genre.rank() <= upkeep.rank() {
			for _, key := range a.tickets() {
				names = append(names, strings.Replace(key, a.Project+"#", "#", 1))
			}
		}
		switch a.Kind {
		case work.Commit:
			names = append(names, a.request, a.issue)
		case work.Chat, work.Document, work.Meeting:
		default:
			name := a.Ref
			if a.isRequest() {
				name = cmp.Or(name, "PR")
			}
			names = append(names, name)
			if p.lead.isCode() && a.newsworthy() {
				news[name] = o.loc.T("drafting.remark."+string(a.Kind), words.Arg("Ref", name), words.Arg("Status", textutil.OneLine(a.Status)))
			}
		}
	}
	names = slices.DeleteFunc(distinct(names), func(name string) bool { return news[name] == "" && strings.Contains(p.title.text, name) })
	slices.SortStableFunc(names, func(a, b string) int { return min(len(news[b]), 1) - min(len(news[a]), 1) })
	names = names[:min(len(names), most)]
	for i, name := range names {
		names[i] = cmp.Or(news[name], name)
	}
	if p.title.wip {
		names = append(names, o.say("in_progress", ""))
	}
	if p.acts.joint() {
		names = append(names, o.say("joint", ""))
	}
	return names
}

// newsworthy reports whether the act changed the state of a request or ticket.
func (a *Act) newsworthy() bool {
	return a.isRequest() || a.Kind == work.IssueClosed || a.Kind == work.TaskDone || a.Kind == work.Transition && a.Status != ""
}

func (o *Outline) remarked(text string, remarks ...string) string {
	if len(remarks) == 0 {
		return text
	}
	return o.loc.T("drafting.remarked", words.Arg("Text", text), words.Arg("Remarks", strings.Join(remarks, o.say("comma", ""))))
}

func (o *Outline) say(id, text string) string {
	return o.loc.T("drafting."+id, words.Arg("Text", text))
}
