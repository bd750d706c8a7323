package assistant

import (
	"regexp"
	"strings"

	"daybook/bot/textutil"
)

// A cue is a pattern over lower-case, half-width text, compiled when first used.
type cue struct{ pattern func() *regexp.Regexp }

func cueOf(alternatives ...string) *cue {
	return &cue{textutil.Pattern(strings.Join(alternatives, "|"))}
}

func (c *cue) in(text string) bool { return c.pattern().MatchString(plain(text)) }

func plain(text string) string {
	return strings.ReplaceAll(textutil.Fold(strings.TrimSpace(text)), "’", "'")
}

// The cues err towards matching: the model still has to choose the tool. They spare it the plain
// notes, and stop a confused one from acting on a message that asks for nothing of the kind.
var (
	removal = cueOf(`\b(drop|remove|delete|del|rm|cut|scrap|strike|scratch|kill|lose|omit|skip|hide|ditch|erase|clear|exclude|forget|nix|rid of|duplicates?|no need|cancell?ed)\b`,
		`\b(take|leave)\b.*\b(out|off)\b|\b(only keep|keep only|keep just|(don't|do not) (need|want|mention|include|list)|(didn't|did not|never) (do|go|attend|happen)|(isn't|not) (mine|needed))\b`,
		`[删刪](?:[^除了]|$|除[^了])|[删刪]除?了?$|去掉|去除|移除|拿掉|划掉|撤掉|清空|不要|不用|不必|不需要|别写|别提|不写|省略|隐藏|只留|只保留|重复了|没做|没参加|没去|不是我|取消了`)
	moving = cueOf(`\b(move|put|belongs?|should|under|is a|as an?|is (done|finished)|make|mark|not|tomorrow)\b|n't\b`, `移|挪|放|归|算|属于|应该|改[到成为]|是|完`)
	adding = cueOf(`\b(add|append|include|mention|put|insert|write|say|note|also|plus|forgot|missing|missed|split)\b`, `加|补|添|写|记|还|另外|漏|忘|提一|拆`)
	// wording asks for a change of style, which needs none of the message's words in the line.
	wording = cueOf(`\b(short(en|er)?|brief(er)?|concise|terse|trim|tighten|condense|long(er)?|wordy|expand|detail(s|ed)?|simpl(e|er|ify)|clear(er)?|clarify|formal|casual|polish|rewrite|reword|rephrase|merge|combine|split|translate|typo|grammar|spelling|tense|change|replace|instead|should (be|say|read)|correct|drop|remove|delete|without)\b`,
		`短|简[短洁单化略练]|精简|精炼|啰嗦|太长|详细|具体|润色|改[成为一得写下]|换[成为个]|重写|合[并成]|拆[成开分]|正式|口语|通俗|清楚|翻译|写错|错别?字|去掉|删掉|不要|应该[是写]`)
	translating = cueOf(`\b(translate|english|chinese)\b|翻译|英文|中文`)
	summary     = cueOf(`\b(summary|headline|overview|intro|top|opening)\b`, `总结|摘要|概述|概要|小结|开头`)
	question    = cueOf(`\?|^(please |can you |could you )?(what|when|which|where|how|did i|have i|had i|was i|show|find|search|list|look|tell me|remind me (what|when)|summari[sz]e|recap|anything)\b|\b(what|when) (did|have|was) i\b`,
		`什么|什麼|哪|啥|吗|嗎|多少|几次|几号|有没有|何时|查一?下|查查|查看我|搜一?下|找一?下|找找|列一?下|列出|回顾一?下|看看我|看一?下我|^(帮我|请)?(查|搜|找)[^到出了]`)
	more  = cueOf(`^(and |show |show me |any )?(more|next( page)?|older|the rest|go on|continue)( please)?\W*$`, `^(还有(吗|呢)|更多|下一页|继续|再来)\PL*$`)
	leave = cueOf(`\b(leave|vacation|holidays?|pto|ooo|off|away|sick|absent|out of (the )?office|not (working|in)|won't be (in|working)|(i'm|am|be) out)\b`,
		`[请請休年病事婚产丧放度].{0,4}假|调休|休息|不上班|不在|不来`)
	timing = cueOf(`\b(reports?|drafts?|remind\w*|nudges?|ping|check-?ins?|morning card|schedule|weekly|monthly)\b.*(\d|\b(noon|midnight|off|every|o'?clock|at|to)\b)`,
		`\b(stop|turn off|disable|no more|don't)\b.*\b(reports?|drafts?|remind\w*|nudg\w+|cards?|weekly|monthly)\b`,
		`([日周月早晨晚]报|提醒|草稿).*([点點:]|关|停|不要|别|取消|每)|([点點:]|关|停|不要|别|取消|每).*([日周月早晨晚]报|提醒|草稿)`)
	stopping = cueOf(`\b(stop|off|disable|no more|don't|never|cancel)\b`, `关|停|不要|别|不用|取消`)
	lasting  = cueOf(`(^|[,.;:] |\b(and|please|you|i|should) )(always|never|prefer|remember|keep|skip|omit|be|use|no|leave out|(don't|do not|stop) (mention|include|including|list)\w*)\b`,
		`\b(from now on|in (the )?future|going forward|by default|every (time|report|draft)|my (reports|drafts)|any ?more)\b`,
		`以后|以後|今后|往后|^(请|日报)?(总是|永远|一律|始终|每次|默认|尽量)|记住|都不|都用|都要|不要再?[写提列]|[别不]用?再?[写提列]|我(更)?喜欢`)
)
