package feed

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"daybook/bot/work"
)

// patterns are compiled on first use, to keep start-up quick.
var patterns = sync.OnceValue(func() (p struct{ quoted, closes, ticket *regexp.Regexp }) {
	p.quoted = regexp.MustCompile(`(?s:<!--.*?-->)|(?m:^> .*$)`)
	p.closes = regexp.MustCompile(`(?i)\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?):? +\[?(#\d+|[a-z][a-z0-9_]+-\d+)\b`)
	p.ticket = regexp.MustCompile(`(?i)([a-z][a-z0-9]+)-\d+`)
	return p
})

// ties names the item itself first, then what a request carries and closes.
func (s *Instance) ties(project string, item Item) []string {
	switch {
	case !item.Request && item.Key == item.Ref:
		return []string{"ticket:" + item.Key}
	case !item.Request:
		return []string{"ticket:" + project + "#" + item.Key}
	}
	var ties []string
	commits, named := item.Merges, []string{item.Title}
	// A request from a long-lived branch carries unrelated work, which must not be tied together.
	if !work.IsTrunk(item.Branch) {
		commits, named = slices.Concat(commits, item.Commits), append(named, item.Branch)
		for _, match := range patterns().closes.FindAllStringSubmatch(item.Title+"\n"+stripQuoted(item.Body), -1) {
			named = append(named, match[1])
			if match[1][0] == '#' {
				ties = append(ties, "ticket:"+project+match[1])
			}
		}
	}
	for _, hash := range commits {
		if hash != "" {
			ties = append(ties, "commit:"+hash)
		}
	}
	for _, match := range patterns().ticket.FindAllStringSubmatch(strings.Join(named, " "), -1) {
		if slices.ContainsFunc(s.opts.Tickets, func(key string) bool { return strings.EqualFold(key, match[1]) }) {
			ties = append(ties, "ticket:"+strings.ToUpper(match[0]))
		}
	}
	slices.Sort(ties)
	return append([]string{"request:" + project + "#" + item.Key}, slices.Compact(ties)...)
}
