package outline

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

// subject is the title of a commit or request, taken apart.
type subject struct {
	text    string // less its prefixes, ticket keys and request number
	area    string // the conventional scope or "area:" prefix
	change  string // the conventional type: fix, feat, docs
	request string // #12, from a squash commit's suffix
	fixup   bool   // it amends the commit that text names
	revert  bool   // it undoes the commit that text names
	wip     bool
	issue   string // #12, from "fix #12"
	empty   bool   // it changes no file, and says so

	vague    bool // it tells a reader nothing
	terse    bool // it tells a reader little
	feedback bool // it answers a review
	minor    bool // it only tends other work

	isBump bool   // it updates dependencies
	bumped string // the dependency, if it names one
}

func subjectOf(e *work.Evidence) subject {
	switch e.Kind {
	case work.Commit:
		return commitSubject(e)
	case work.RequestOpened, work.RequestMerged, work.Review, work.OpenWork:
		return parseSubject(e.Title)
	}
	return subject{text: withoutTickets(textutil.OneLine(e.Title))}
}

var (
	sentenceEnd = textutil.Pattern(`\. |[。；]| [-*] `)
	// advisoryMerge matches the title that a forge gives to the fix of a security advisory.
	advisoryMerge = textutil.Pattern(`^Merge pull request from (GHSA-[\w-]+)$`)
)

// commitSubject turns to the body where the title says nothing.
func commitSubject(e *work.Evidence) subject {
	const largestBump = 60 // lines; beyond that an upgrade is work of its own
	s := parseSubject(e.Title)
	if len(e.Paths) == 0 && opensWith(strings.ToLower(s.area+s.text), "empty commit", "空提交") {
		s = subject{empty: true, vague: true, minor: true, request: s.request}
	}
	if m := advisoryMerge().FindStringSubmatch(s.text); m != nil {
		s = parseSubject("fix: " + m[1])
	}
	if s.vague && !s.revert {
		if body := parseSubject(sentenceEnd().Split(strings.TrimLeft(e.Detail, "-* "), 2)[0]); !body.minor {
			s.text = body.text
			s.classify()
		}
	}
	s.request = cmp.Or(e.Request.Ref, s.request)
	s.isBump = s.isBump && (e.Size.Lines() <= largestBump || isDependencyArea(s.area))
	if strings.EqualFold(s.area, path.Base(e.Project)) || isHomeMadeType(s.area, e) {
		s.area = ""
	}
	return s
}

// isHomeMadeType reports whether a lower-case word before a full-width colon names none of the commit's files, and so no area.
func isHomeMadeType(label string, e *work.Evidence) bool {
	return strings.HasPrefix(e.Title, label+"：") && strings.Trim(label, "abcdefghijklmnopqrstuvwxyz") == "" && changeType(label) == "" &&
		len(e.Paths) > 0 && !strings.Contains(strings.ToLower(strings.Join(e.Paths, " ")), label)
}

var (
	fixupPrefix  = textutil.Pattern(`^(?i)(fixup|squash|amend)! *`)
	revertPrefix = textutil.Pattern(`^(?i)(revert|reapply|回滚|撤销)(?: *["“「](.+)["”」]$|[:：] *(.+))`)
	wipMark      = textutil.Pattern(`^(?i)(\[(wip|draft)\]|\(wip\)|wip\b|draft:)[:： -]*|[ ,，(（\[-]+(wip|未完成)[)）\]]?$`)
	decoration   = textutil.Pattern(`^(:[a-z_]+:|[\p{So}\x{FE0F}\x{200D}]|[-*] |[ :：,，])+`)
	trailing     = textutil.Pattern(`(?i)(?: *--(?:story|bug|task|user)=\S+)+|[ ,，:：]*https?://\S+$|^(?:signed-off|co-authored)-by:.*`)
	issuePrefix  = textutil.Pattern(`^(?i)(?:[\[【]issues?[/#]+\w+[\]】]|issues?[/#]+\w+\b)[:： ]*`)
	numberPrefix = textutil.Pattern(`^(?:(![0-9]+) +|(#[0-9]+) +([a-z]+(?:\([^()]*\))?[:：]))`)
	typePrefix   = textutil.Pattern(`^([A-Za-z]+|\p{Han}{2,4})!? ?[:：] *`)
	issueNumber  = textutil.Pattern(`#\d+$`)
	skipCI       = textutil.Pattern(`(?i) *\[(skip ci|ci skip)\]`)
	squashSuffix = textutil.Pattern(` *[(（]([#!]\d+)[)）]$`)
	conventional = textutil.Pattern(`^([A-Za-z]+) *[(（]([^()（）]{0,60})[)）](?:\[\w+\])?!? *[:：] *(.*)`)
	areaPrefix   = textutil.Pattern(`^(?:([\w./,*+-]{1,40}(?:, [\w./-]{1,30}){0,3})!?(?:: +|： *)|([\w./-]{1,40}):(\p{Han})|(\p{Han}[\p{Han}\w]{1,7})[:：] *)`)
	numbering    = textutil.Pattern(`(?:^|[ ;；，,。]+)\d[.、)）] ?(\p{Han})`)
	bracketed    = textutil.Pattern(`^[\[【]([^\[\]【】]{1,30})[\]】][:： ]*`)

	changeTypes = map[string]string{
		"fix": "fix", "bugfix": "fix", "hotfix": "fix", "bug": "fix", "修复": "fix",
		"feat": "feat", "feature": "feat", "新增": "feat", "功能": "feat",
		"chore": "chore", "style": "chore", "enhancement": "chore", "change": "chore", "misc": "chore", "nit": "chore",
		"refactor": "refactor", "重构": "refactor", "perf": "perf", "optimization": "perf", "优化": "perf",
		"功能修复": "fix", "缺陷修复": "fix", "问题修复": "fix", "功能新增": "feat", "新增功能": "feat", "功能优化": "perf", "代码优化": "perf", "代码重构": "refactor",
		"doc": "docs", "docs": "docs", "test": "tests", "tests": "tests", "ci": "ci", "build": "build",
	}
)

// parseSubject reads the conventions that people write titles in.
func parseSubject(title string) subject {
	s := subject{text: textutil.OneLine(title)}
	const mostPrefixes = 8
	for range mostPrefixes {
		if !s.peel() {
			break
		}
	}
	s.typeAsArea()
	s.translateVerb()
	if strings.IndexFunc(s.text, unicode.IsDigit) == 0 && slices.Index(numbering().FindStringIndex(s.text), 0) == 0 { // "1.增加验证码 2.修复登录"
		s.text = strings.TrimPrefix(numbering().ReplaceAllString(s.text, "，$1"), "，")
	}
	s.text = strings.TrimRight(s.text, ".。;； ")
	s.classify()
	if s.vague {
		s.issue = issueNumber().FindString(s.text)
	}
	return s
}

// peel takes off one prefix or suffix, and reports whether there was one.
func (s *subject) peel() bool {
	before := s.text
	lower := strings.ToLower(s.text)
	if mentions(lower, "skip") {
		s.text = skipCI().ReplaceAllString(s.text, "")
	}
	s.text = issuePrefix().ReplaceAllString(s.text, "")
	if mentions(lower, "--", "http", "-by:") {
		s.text = strings.TrimSpace(trailing().ReplaceAllString(s.text, ""))
	}
	s.text = withoutTickets(s.text[len(decoration().FindString(s.text)):])
	if mentions(lower, "#", "!") {
		if m := numberPrefix().FindStringSubmatch(s.text); m != nil {
			s.text, s.request = m[3]+s.text[len(m[0]):], cmp.Or(s.request, m[1], m[2])
		}
		if m := squashSuffix().FindStringSubmatch(s.text); m != nil {
			s.text, s.request = strings.TrimSuffix(s.text, m[0]), cmp.Or(s.request, m[1])
		}
	}
	if prefix := fixupPrefix().FindString(s.text); prefix != "" {
		s.text, s.fixup = s.text[len(prefix):], true
	} else if m := revertPrefix().FindStringSubmatch(s.text); m != nil {
		s.text, s.revert = m[2]+m[3], s.revert == strings.EqualFold(m[1], "reapply")
	} else if mentions(lower, "wip", "draft", "未完成") && wipMark().MatchString(s.text) {
		s.text, s.wip = wipMark().ReplaceAllString(s.text, ""), true
	} else if m := conventional().FindStringSubmatch(s.text); m != nil && s.area == "" {
		s.text = m[3]
		s.label(m[2])
		s.typeAsArea() // chore(ci)
		s.label(m[1])
	} else if m := bracketed().FindStringSubmatch(s.text); m != nil && s.area == "" && m[0] != s.text {
		s.text = s.text[len(m[0]):]
		s.label(m[1])
	} else if label, rest := splitLabel(s.text); label != "" && s.area == "" {
		s.text = rest
		s.label(label)
	}
	return s.text != before
}

func (s *subject) label(label string) {
	label = withoutTickets(label)
	if change := changeType(strings.ToLower(label)); change != "" {
		s.change = change
	} else if s.area == "" && strings.ContainsFunc(label, unicode.IsLetter) { // "(02-01)" names no area
		s.area = label
	} else if s.area != "" {
		s.area = label + "/" + s.area // tsdb(wal):
	}
}

// changeType knows a type even with one letter dropped, added or swapped: "refacor", "feta".
func changeType(label string) string {
	if change := changeTypes[label]; change != "" || len(label) < len("feat") {
		return change
	}
	for _, known := range []string{"refactor", "feature", "feat", "chore", "perf"} {
		for i := 1; i < len(known); i++ {
			dropped, doubled := known[:i]+known[i+1:], known[:i+1]+known[i:]
			swapped := known[:i-1] + known[i:i+1] + known[i-1:i] + known[i+1:]
			if label == doubled || label == swapped || label == dropped && label != "core" {
				return changeTypes[known]
			}
		}
	}
	return ""
}

// typeAsArea lets a type that says where the work was stand for a missing area.
func (s *subject) typeAsArea() {
	if s.area == "" && listed("docs tests ci build", s.change) {
		s.area = s.change
	}
}

// splitLabel splits "tsdb: fixed a leak" into its area and the rest. Text with no area is all rest.
func splitLabel(text string) (label, rest string) {
	if !mentions(text, ":", "：") {
		return "", text
	}
	if m := typePrefix().FindStringSubmatch(text); m != nil && changeType(strings.ToLower(m[1])) != "" && !strings.HasPrefix(text[len(m[0]):], ":") {
		return m[1], text[len(m[0]):]
	}
	m := areaPrefix().FindStringSubmatch(text)
	if m == nil || m[0] == text {
		return "", text
	}
	return m[1] + m[2] + m[4], m[3] + text[len(m[0]):]
}

// withoutTickets takes ticket keys off both ends of text; a line names them in its remarks.
func withoutTickets(text string) string {
	for _, key := range textutil.Tickets(text) {
		for _, form := range []string{"[" + key + "]", "(" + key + ")", "【" + key + "】", "（" + key + "）"} {
			text = strings.TrimSpace(strings.TrimSuffix(text, form))
			text = strings.TrimLeft(strings.TrimPrefix(text, form), " :：")
		}
		if rest, ok := strings.CutPrefix(text, key); ok && strings.IndexAny(rest, "0123456789") != 0 {
			text = strings.TrimLeft(rest, " :：-,，")
		}
	}
	return text
}
