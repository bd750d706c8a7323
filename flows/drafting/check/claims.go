package check

import (
	"regexp"
	"slices"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

// An outcome is something that a sentence may say only if its evidence could show it.
// The patterns take only the wordings that can mean nothing else: "merged two helpers" is no claim.
type outcome struct {
	said, hinted func() *regexp.Regexp
	shown        func(Source) bool
}

var outcomes = []outcome{
	{
		said: textutil.Pattern(`(\b(and|now|was|were|is|been|got)|[,;(]|[#!]\d+) ?(merged|landed)( it| them)?($|[.,;)])|\b(merged|landed) (in |as |the )?([#!]\d|(prs?|mrs?|pull requests?|branch)\b)` +
			`|\b(merged|landed)\b.*\b(in|on)?to (main|master|trunk)\b|(已经?|并|完成)合[并入]($|[,;。)])|合[并入进]到?至? ?(主干|主分支|main|master|pr\b|#\d)`),
		hinted: textutil.Pattern(`\bmerge|\blanded|合[并入]`),
		shown:  func(s Source) bool { return s.Merged },
	},
	{
		said: textutil.Pattern(`^(shipped|deployed|rolled out)\b|^(released|published|launched) (v?\d|version|it\b)|(\b(and|now|was|were|is|been)|[,;(]) ?(released|shipped|deployed|launched|published)( it| them)?($|[.,;)]| v?\d)` +
			`|\b(went|is|now) live\b|\b(released|shipped|deployed|rolled out)\b.*\bto prod|(已经?|并|正式|成功)(发布|上线|部署|发版)($|[,;。)到至])|^(发布|上线)了? ?(v?\d|版本|新版)|完成.*(上线|发版)$`),
		hinted: textutil.Pattern(`releas|\bship|deploy|launch|publish|\blive\b|roll(ed)? ?out|\bcut\b|发布|上线|部署|发版`),
		shown:  func(Source) bool { return false },
	},
	{
		said:   textutil.Pattern(`^(reverted|rolled back)\b|\b(and|then|later) (reverted|rolled back)\b|^回滚|(已|后|并)回滚($|[,;。)])`),
		hinted: tellsOfUndoing,
		shown:  func(s Source) bool { return s.Reverts },
	},
}

var (
	tellsOfUndoing = textutil.Pattern(`revert|roll(ed)? ?(\w+ )?back|\bback(ed)?\b|\bund(o|id)|restor|remov|drop|disabl|withdr[ae]w|no longer|回滚|撤[销回下]|回退|还原|恢复|移除|去掉|删除|取消|改回|不再`)
	tellsOfReview  = textutil.Pattern(`review|approv|feedback|评审|审查|审核|审阅|走查`)
)

// strangeClaim returns an outcome that no source shows. Reading or discussing a release is not making one.
func strangeClaim(text string, sources []Source) string {
	for _, o := range outcomes {
		claim := o.said().FindString(text)
		if claim != "" && !slices.ContainsFunc(sources, func(s Source) bool {
			message := textutil.Fold(s.Message)
			return o.shown(s) || o.said().MatchString(message) || s.Kind != work.Meeting && s.Kind != work.Review && o.hinted().MatchString(message)
		}) {
			return claim
		}
	}
	return ""
}

// lostRole returns what a sentence must say, or it would take credit for more.
func lostRole(text string, sources []Source) string {
	all := func(is func(Source) bool) bool {
		return len(sources) > 0 && !slices.ContainsFunc(sources, func(s Source) bool { return !is(s) })
	}
	switch {
	case all(func(s Source) bool { return s.Kind == work.Review }) && !tellsOfReview().MatchString(text):
		return "reviewed"
	case all(func(s Source) bool { return s.Reverts }) && !tellsOfUndoing().MatchString(text):
		return "reverted"
	}
	return ""
}
