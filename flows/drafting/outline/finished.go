package outline

import (
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

var (
	doneStatus = textutil.Pattern(`(?i)^(done|closed|resolved|completed?|released|fixed|已?(完成|关闭|解决|上线|发布))$`)
	numbered   = textutil.Pattern(`[#!]\d+\b`)
	ongoing    = textutil.Pattern(`(?i)\b(continu\w+|still|start\w*|began|working|progress|part\w*|half|almost|nearly|will|to ?do|not)\b|\b\d\d?%|继续|开始|进行中|推进|部分|一半|还|在做|待|未|没`)
	completion = textutil.Pattern(`(?i)\b(finished|completed|done)\b|完成|做完|写完|搞定`)
)

// The verbs with which people plan each kind of act.
const (
	makeVerbs   = "add implement build write 新增 实现 开发 编写"
	fixVerbs    = "fix resolve 修复 解决"
	closeVerbs  = "merge close PR ticket 合并 关闭"
	reviewVerbs = "review 评审 审查"
	attendVerbs = "attend meeting 参加 会议"
)

// unfinished returns the carried items that still need a line. A finished plan item needs none:
// the work that finished it cites it. Only where that work is for other readers does the item itself move to Done.
func unfinished(carried, acts []*Act, kept []work.Line) []*Act {
	if len(carried) == 0 {
		return nil
	}
	for _, line := range work.In(work.Done, kept) {
		acts = append(acts, actOf(work.Evidence{Kind: work.Note, Title: line.Text, Audience: line.Audience}, Brief{}))
	}
	proofs := proofsOf(acts)
	return slices.DeleteFunc(carried, func(item *Act) bool {
		if item.Group.Section != work.Plan {
			return false
		}
		for _, by := range proofs.finishing(item.Title) {
			item.Group.Section = work.Done
			if by.Group.Readers == item.Group.Readers {
				by.cites = append(by.cites, item.ID)
				return true
			}
		}
		return false
	})
}

// concludes reports whether the act ends its request, ticket or task.
func (a *Act) concludes() bool {
	return a.Kind == work.RequestMerged || a.Kind == work.IssueClosed || a.Kind == work.TaskDone ||
		a.Kind == work.Transition && doneStatus().MatchString(strings.TrimSpace(a.Status))
}

// proof is an act that could show a plan item done.
type proof struct {
	*Act
	words textutil.Words // of its title, area, project and kind
}

type proofs []proof

// proofsOf leaves out work that is unfinished: undone again, still open or marked wip.
func proofsOf(acts []*Act) (found proofs) {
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
	for _, a := range acts {
		var verbs string
		switch {
		case a.Group.Section != work.Done || a.Reverts() || a.underWay || a.Kind == work.Transition && doubtful[a.name()]:
		case a.concludes():
			verbs = closeVerbs + " " + fixVerbs + " " + makeVerbs
		case a.Kind == work.Commit && (a.minor || slices.ContainsFunc(a.names(), func(name string) bool { return doubtful[name] })):
		case a.Kind == work.Commit && (a.change == "fix" || textutil.Keywords(fixVerbs).Count(textutil.Keywords(a.text)) > 0):
			verbs = fixVerbs
		case a.Kind == work.Commit:
			verbs = makeVerbs
		case a.Kind == work.Review:
			verbs = reviewVerbs
		case a.Kind == work.Meeting:
			verbs = attendVerbs
		case (a.Kind == work.Note || a.Kind == work.Reported) && completion().MatchString(a.Title) && !ongoing().MatchString(a.Title):
			verbs = makeVerbs
		}
		if verbs != "" {
			found = append(found, proof{a, textutil.Keywords(strings.Join([]string{a.text, a.area, a.Project, verbs}, " "))})
		}
	}
	return found
}

var planVerb = textutil.Pattern(strings.Join(strings.Fields("新增 实现 开发 编写 修复 解决 合并 关闭 评审 审查 参加"), "|"))

// finishing finds the acts that say all that the plan says, and little more.
// A plan that names a ticket or request is only finished by an act on that very one.
func (all proofs) finishing(plan string) (found []*Act) {
	refs := distinct(append(textutil.Tickets(plan), numbered().FindAllString(plan, -1)...))
	for _, ref := range refs {
		plan = strings.ReplaceAll(plan, ref, " ")
	}
	plan = planVerb().ReplaceAllString(plan, " $0 ") // Chinese has no spaces to set the verb apart
	wanted, topics := textutil.Keywords(plan), textutil.Topics(plan)
	for _, p := range all {
		if !p.words.HasAll(wanted) || p.Kind == work.Review && wanted.Count(textutil.Keywords(reviewVerbs)) == 0 ||
			p.Kind == work.Meeting && wanted.Count(textutil.Keywords(attendVerbs)) == 0 {
			continue
		}
		byName := slices.Contains(refs, p.Ref) && !slices.ContainsFunc(refs, func(ref string) bool { return ref != p.Ref && !slices.Contains(p.tickets(), ref) })
		said := topics.Count(p.topics)
		byWords := len(refs) == 0 && said > 0 && (said == len(p.topics) || len(topics) > 1 && p.Kind != work.Note && 4*said >= 3*len(p.topics))
		if byName || byWords {
			found = append(found, p.Act)
		}
	}
	return found
}
