package outline

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/flows/drafting/terms"
	"daybook/flows/words"
)

// clause says what one lead did. For a listed genre it is only a name.
func (o *Outline) clause(p *Piece, a *act) string {
	const longestTitle, longestMessage = 200, 90
	title := cmp.Or(terms.Clip(a.text, longestTitle), a.Ref)
	switch p.genre {
	case code:
		return o.codeClause(p, a, title)
	case dependencies:
		name, _ := a.bump()
		return name
	case meeting:
		return cmp.Or(title, o.say("private_meeting", ""))
	case open:
		return title
	case ticket:
		if a.Kind == work.Transition && a.Status != "" {
			return o.loc.T("drafting.moved", words.Arg("Text", title), words.Arg("Status", terms.OneLine(a.Status)))
		}
		if a.Kind == work.IssueOpened || a.Kind == work.IssueClosed || a.Kind == work.TaskDone {
			return o.say(string(a.Kind), title)
		}
		return o.say("updated", title)
	case chat:
		if !a.hasSubject() {
			return ""
		}
		title = terms.Clip(title, longestMessage)
	}
	if title == "" {
		return ""
	}
	return o.say("quoted", title)
}

// hasSubject tells a message about something from "ok, thanks".
func (a *act) hasSubject() bool { return len(terms.Specific(a.text)) > 2 }

func (o *Outline) codeClause(p *Piece, a *act, title string) string {
	if kind, place := p.upkeep(); kind != "" {
		return o.upkeepClause(kind, place)
	}
	switch {
	case a.revert && slices.ContainsFunc(p.acts, func(b *act) bool { return !b.revert && b.text == a.text }):
		return o.say("tried", title)
	case a.revert:
		return o.say("reverted", title)
	case a.vague:
		return o.upkeepClause("changes", cmp.Or(a.ownBranch(), p.directory()))
	case a.fixup:
		return o.say("followed_up", title)
	case a.wip:
		return o.say("in_progress", midSentence(title))
	case version().MatchString(title): // the commit that a release is cut from does not show that it went out
		return o.say("prepared", version().FindStringSubmatch(title)[1])
	case a.needsType():
		return o.remarked(midSentence(title), []string{o.say("change."+a.change, "")})
	}
	return midSentence(title) // in its author's words: a change of tense can be a change of meaning
}

// remarks are the facts that follow a piece in brackets: its request, its ticket, joint work.
func (o *Outline) remarks(p *Piece) []string {
	if p.genre == meeting {
		return nil
	}
	const most = 3
	var names []string
	news := map[string]string{} // the last thing that happened to each name
	for _, a := range p.acts {
		if !p.genre.listed() {
			for _, key := range a.tickets() {
				names = append(names, strings.Replace(key, a.Project+"#", "#", 1))
			}
		}
		if a.Kind == work.Commit || a.Kind == work.Chat || a.Kind == work.Document || p.genre == dependencies {
			continue
		}
		name := a.Ref
		if a.isRequest() {
			name = cmp.Or(name, "PR")
		}
		names = append(names, name)
		if p.genre == code && a.newsworthy() && (a.Kind != work.Review || news[name] == "") {
			news[name] = o.loc.T("drafting.remark."+string(a.Kind), words.Arg("Ref", name), words.Arg("Status", terms.OneLine(a.Status)))
		}
	}
	names = slices.DeleteFunc(distinct(names), func(name string) bool { return news[name] == "" && strings.Contains(p.leads[0].text, name) })
	names = names[:min(len(names), most)]
	for i, name := range names {
		names[i] = cmp.Or(news[name], name)
	}
	if p.genre == code && !p.minor && p.Size() > mostClauses {
		names = distinct(append(names, p.whence()))
	}
	if p.joint() {
		names = append(names, o.say("joint", ""))
	}
	return names
}

// newsworthy reports whether the act changed the state of a request or ticket.
func (a *act) newsworthy() bool {
	return a.isRequest() || a.Kind == work.Review || a.Kind == work.IssueClosed || a.Kind == work.TaskDone || a.Kind == work.Transition && a.Status != ""
}
