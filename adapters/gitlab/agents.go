package gitlab

import (
	"regexp"
	"sync"

	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"daybook/adapters/feed"
)

var agents = sync.OnceValue(func() (p struct{ user, branch, requestedBy *regexp.Regexp }) {
	p.user = regexp.MustCompile(`^(?:GitLabDuo|duo-developer(?:-.+)?)$`)
	p.branch = regexp.MustCompile(`^(?:claude|codex|copilot|cursor|devin|duo)/`)
	p.requestedBy = regexp.MustCompile(`(?m)^\W*Requested by\b(?:[^@\n]*[ (])?@([\w.-]*\w)`)
	return p
})

// authorOf is whose work a request is. A coding agent's belongs to the person that its description
// names, or else to its only human assignee, or else to no one. Agents from outside GitLab use an
// access token's account, as Renovate does, so only the branch tells them apart.
func authorOf(r *gl.BasicMergeRequest) feed.Account {
	by := value(r.Author)
	byAgent := agents().user.MatchString(by.Username) || bots().MatchString(by.Username) && agents().branch.MatchString(r.SourceBranch)
	if !byAgent {
		return accountOf(by.Username, by.Name)
	}
	if named := agents().requestedBy.FindAllStringSubmatch(r.Description, -1); named != nil {
		return accountOf(named[len(named)-1][1], "")
	}
	var people []feed.Account
	for _, assignee := range r.Assignees {
		if account := accountOf(value(assignee).Username, value(assignee).Name); account.Handle != "" {
			people = append(people, account)
		}
	}
	if len(people) == 1 {
		return people[0]
	}
	return feed.Account{}
}
