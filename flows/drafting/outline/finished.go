package outline

import (
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/flows/drafting/terms"
)

var (
	doneStatus = terms.Pattern(`(?i)^(done|closed|resolved|completed?|released|fixed|已?(完成|关闭|解决|上线|发布))$`)
	numbered   = terms.Pattern(`[#!]\d+\b`)
	ongoing    = terms.Pattern(`(?i)\b(continu\w+|still|start\w*|began|working|progress|part\w*|half|almost|nearly|will|to ?do)\b|继续|开始|进行中|推进|部分|一半|还|在做|待`)
	completion = terms.Pattern(`(?i)\b(finished|completed|done)\b|完成|做完|写完|搞定`)
)

// concludes reports whether the act ends its request, ticket or task.
func (a *act) concludes() bool {
	return a.Kind == work.RequestMerged || a.Kind == work.IssueClosed || a.Kind == work.TaskDone ||
		a.Kind == work.Transition && doneStatus().MatchString(strings.TrimSpace(a.Status))
}

// proof is an act that could show a plan item done.
type proof struct {
	*act
	own []terms.Term // of its title
	all terms.Set    // with those of its area, project and kind
}

type proofs []proof

// proofsOf leaves out work that is unfinished: undone again, still open or marked wip.
func proofsOf(acts []*act) proofs {
	doubtful := map[string]bool{}
	for _, a := range acts {
		if a.revert || a.Kind == work.OpenWork || a.Kind == work.RequestOpened {
			for _, name := range a.names() {
				doubtful[name] = true
			}
		}
		if a.Kind == work.Transition { // the last move counts
			doubtful[a.name()] = !a.concludes()
		}
	}
	var found proofs
	for _, a := range acts {
		var verbs string
		switch {
		case a.revert || a.underWay || a.Kind == work.Transition && doubtful[a.name()]:
		case a.concludes():
			verbs = "merge close fix add"
		case a.Kind == work.Commit && !a.minor && !slices.ContainsFunc(a.names(), func(name string) bool { return doubtful[name] }):
			verbs = a.change + " commit"
		case a.Kind == work.Review:
			verbs = "review"
		case a.Kind == work.Meeting:
			verbs = "attend meeting"
		case a.Kind == work.Note && a.shelf.Section == work.Done && completion().MatchString(a.Title) && !ongoing().MatchString(a.Title):
			verbs = "task"
		}
		if verbs != "" {
			found = append(found, proof{a, terms.Of(a.text), terms.SetOf(strings.Join([]string{a.text, a.area, a.Project, verbs, "PR ticket"}, " "))})
		}
	}
	return found
}

// finishing finds the acts that say all that the plan says, and little more.
// A plan that names a ticket or request is only finished by an act on that very one.
func (all proofs) finishing(plan string) []*act {
	refs := distinct(append(terms.Tickets(plan), numbered().FindAllString(plan, -1)...))
	for _, ref := range refs {
		plan = strings.ReplaceAll(plan, ref, " ")
	}
	wanted, planned, specific := terms.Of(plan), terms.SetOf(plan), terms.Specific(plan)
	var found []*act
	for _, p := range all {
		if !p.all.HasAll(wanted) || p.Kind == work.Review && !planned.HasAll(terms.Of("review")) ||
			p.Kind == work.Meeting && !planned.HasAll(terms.Of("meeting")) && !planned.HasAll(terms.Of("attend")) {
			continue
		}
		byName := slices.Contains(refs, p.Ref) && !slices.ContainsFunc(refs, func(ref string) bool { return ref != p.Ref && !slices.Contains(p.tickets(), ref) })
		said := planned.Count(p.own)
		byWords := len(refs) == 0 && len(specific) > 0 && (said == len(p.own) || len(specific) > 1 && p.Kind != work.Note && 4*said >= 3*len(p.own))
		if byName || byWords {
			found = append(found, p.act)
		}
	}
	return found
}
