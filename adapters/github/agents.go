package github

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	gh "github.com/google/go-github/v93/github"

	"daybook/adapters/feed"
)

// isAgent reports whether an account is a coding agent, which opens requests when a person asks it to.
func isAgent(user *gh.User) bool {
	return user.GetType() == "Bot" && slices.Contains([]string{
		"Copilot", "copilot-swe-agent", "claude", "cursor", "chatgpt-codex-connector", "devin-ai-integration", "google-labs-jules",
	}, strings.TrimSuffix(user.GetLogin(), "[bot]"))
}

var (
	// requestedBy matches the last line of a description by Devin or Jules.
	requestedBy = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^\W*Requested by\b|^\W*PR created automatically by Jules .* started by)(?:[^@\n]*[ (])?@([\w-]+)`)
	})
	agentAddress = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\[bot\]|\+Copilot)@users\.noreply\.|^(?:cursoragent@cursor\.com|noreply@anthropic\.com)$`)
	})
	coauthor = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^co-authored-by:[^<\n]*<(?:\d+\+)?([\w-]+)@users\.noreply\.`)
	})
)

// authorOf is whose work a request or issue is. An agent's request belongs to the person that its
// description names, or else to its only human assignee, or else to no one.
func authorOf(issue *gh.Issue) feed.Account {
	if !issue.IsPullRequest() || !isAgent(issue.User) {
		return accountOf(issue.User)
	}
	if named := requestedBy().FindAllStringSubmatch(issue.GetBody(), -1); named != nil {
		return feed.Account{Handle: named[len(named)-1][1]}
	}
	people := slices.DeleteFunc(slices.Clone(issue.Assignees), func(user *gh.User) bool { return accountOf(user).Handle == "" })
	if len(people) == 1 {
		return accountOf(people[0])
	}
	return feed.Account{}
}

// firstCoauthor is the first person whom an agent's own commits name as co-author: whoever asked for them.
func firstCoauthor(events []*gh.Timeline) (_ feed.Account, found bool) {
	for _, event := range events {
		if !agentAddress().MatchString(event.GetAuthor().GetEmail()) {
			continue
		}
		for _, match := range coauthor().FindAllStringSubmatch(event.GetMessage(), -1) {
			if !strings.EqualFold(match[1], "Copilot") {
				return feed.Account{Handle: match[1]}, true
			}
		}
	}
	return feed.Account{}, false
}

// reassign gives a request to another author. It is called before reviews and comments are added.
func reassign(item *feed.Item, author feed.Account) {
	for i := range item.Acts {
		item.Acts[i].By = author
	}
	if item.Status == "open" || item.Status == "draft" {
		item.Owners = []feed.Account{author}
	}
}
