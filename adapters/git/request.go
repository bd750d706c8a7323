package git

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"daybook/bot/work"
)

// request is what a merge's or a squash's message says of where its work came from.
// A plain "git merge" gives a branch and no ref.
type request struct {
	ref    string // #12 or !12
	title  string
	branch string
	owner  string // of the repository that holds the branch
	forge  forge  // whose wording the message has
}

// mergeSubject is one forge's wording of a merge or a squash. The pattern's groups are named after request's fields.
type mergeSubject struct {
	forge   forge
	pattern *regexp.Regexp
}

var mergeSubjects = sync.OnceValue(func() (all []mergeSubject) {
	add := func(f forge, pattern string) { all = append(all, mergeSubject{f, regexp.MustCompile(pattern)}) }
	add(gitHub, `^Merge pull request (?P<ref>#\d{1,9}) from (?P<owner>[^/\s]+)/(?P<branch>\S+)$`)
	add(gitea, `^Merge pull request '(?P<title>.*)' \((?P<ref>#\d{1,9})\) from (?:(?P<owner>[^/\s]+)/\S+:)?(?P<branch>\S+) into `)
	add(unknownForge, `^Merge pull request (?P<ref>#\d{1,9})\b(?:.* from (?P<branch>\S+) (?:in)?to \S)?`)
	add(bitbucketServer, `^Pull request (?P<ref>#\d{1,9})\b:?(?P<title>.*)`)
	add(bitbucket, `^Merged in (?P<branch>\S+) \(pull request (?P<ref>#\d{1,9})\)`)
	add(azure, `^Merged PR (?P<ref>\d{1,9})\b:?(?P<title>.*)`)
	add(gitee, `^(?P<ref>!\d{1,9})\b(?P<title>.*)`)
	add(unknownForge, `^Merge branch '(?P<branch>[^'\s]+)'`)
	add(unknownForge, `^Merge remote-tracking branch '(?:refs/remotes/)?[^/']+/(?P<branch>[^'\s]+)'`)
	add(unknownForge, `^(?P<title>.*?)`+numberSuffix)
	return all
})

const numberSuffix = `\s*\((?:pull request )?(?P<ref>[#!]\d{1,9})\)$`

var (
	squashNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(numberSuffix) })
	gitLabFooter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^See merge request \S*(!\d{1,9})\b`) })
)

func withoutNumber(subject string) string { return squashNumber().ReplaceAllString(subject, "") }

func parseRequest(subject string, prose []string, body string) (r request) {
	for _, form := range mergeSubjects() {
		match := form.pattern.FindStringSubmatch(subject)
		if match == nil {
			continue
		}
		group := func(name string) string {
			if at := form.pattern.SubexpIndex(name); at >= 0 {
				return strings.TrimSpace(match[at])
			}
			return ""
		}
		r = request{group("ref"), group("title"), group("branch"), group("owner"), form.forge}
		break
	}
	if footer := gitLabFooter().FindStringSubmatch(body); footer != nil {
		r.ref, r.forge = strings.Clone(footer[1]), gitLab
	}
	switch {
	case r.forge == azure:
		r.ref = "!" + r.ref
	case r.forge == gitLab && r.branch == "": // a squash
		r.title = withoutNumber(subject)
	case (r.forge == gitHub || r.forge == gitLab || r.forge == bitbucket) && len(prose) > 0:
		r.title = oneLine(prose[0], maxTitle)
	}
	return r
}

func (r request) number() string { return r.ref[1:] }

// requestOf finds the request that a commit came in by and the branch that it was written on,
// as far as its own message and those of the merges above it tell.
func (sp span) requestOf(i index) (found request, branch string) {
	own := sp.commits[i].request
	if own.forge == unknownForge && strings.HasPrefix(own.ref, "#") && sp.origin.forge() == gitLab {
		own.ref = "" // on GitLab that is an issue
	}
	for depth, m := range sp.mergesAbove(i) {
		merge := sp.commits[m].request
		if sp.promotes(merge) || depth == 0 && own.ref != "" && merge.ref == "" {
			break
		}
		if sp.isTrunk(merge.branch) { // a pull, or a request from a fork's trunk
			merge.branch = ""
			return merge, branch
		}
		if merge.ref != "" {
			return merge, cmp.Or(merge.branch, branch)
		}
		branch = cmp.Or(branch, merge.branch)
	}
	if own.ref == "" {
		return request{}, branch
	}
	return own, cmp.Or(own.branch, branch)
}

// promotes reports whether a merge takes one of the repository's trunks into another, as from
// develop to main. That carries many pieces of work, and is the request of none of them.
func (sp span) promotes(merge request) bool {
	if !sp.isTrunk(merge.branch) {
		return false
	}
	if owner, _, known := strings.Cut(sp.origin.path, "/"); known && merge.owner != "" {
		return strings.EqualFold(owner, merge.owner)
	}
	return merge.branch != sp.refs.trunk
}

func (s *snapshot) isTrunk(branch string) bool {
	return branch != "" && branch == s.refs.trunk || work.IsTrunk(branch)
}

// unlessTrunk is the branch's name if that says something about the work.
func (s *snapshot) unlessTrunk(branch string) string {
	if s.isTrunk(branch) {
		return ""
	}
	return branch
}
