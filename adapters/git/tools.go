package git

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

func lazyPattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + strings.Join(alternatives, "|") + `)$`) })
}

// toolBranch matches the branches on which only a tool commits, though under a person's name.
var toolBranch = lazyPattern(
	`entire/(?:[0-9a-f]{7,}(?:-[0-9a-f]+)?|sessions|(?:checkpoints|trails)/v\d.*)`,
	`(?:synced/)?git-annex`,
	`beads-(?:sync|metadata)`,
	`dura/[0-9a-f]{40}`,
	`gh-readonly-queue/.+`, // trial merges
)

// toolSubject matches whole subjects that a tool writes, on any branch.
var toolSubject = lazyPattern(
	`GitButler (?:Workspace|Integration|WIP) Commit`,
	`Checkpoint before follow-up message`,                                             // Cursor
	`Saved (?:your changes before starting work|progress at the end of the loop)`,     // Replit
	`(?:index|untracked files|WIP) on \S+: [0-9a-f]{7,} .*`,                           // a stash that a branch or tag keeps
	`(?:vault backup|bd sync|bd daemon sync|Site updated): \d{4}-\d\d-\d\d[ T][\d:]+`, // Obsidian, Beads, Hexo
	`\[maven-release-plugin\] prepare for next development iteration`,
	`Deployed [0-9a-f]{7,} (?:to \S+ (?:in \S+ )?)?with MkDocs .*`,
	`Deploy website - based on [0-9a-f]{7,}`, // Docusaurus
	`Deploying to \S+ from @ .*`,
	`deploy: (?:\S+@)?[0-9a-f]{40}`,
)

var (
	siteBranch = lazyPattern(`(?:g[hl]-)?pages`)
	// deploySubject matches what deploy scripts write. It counts only on a site's branch.
	deploySubject = lazyPattern(`(?i)updates|update documentation|built site for .*`,
		`(?:auto[- ]?)?(?:deploy|publish|rebuil[dt]|buil[dt])\w*(?: to)?(?: site| docs| (?:github |gh-)?pages)?(?:\W+|.*(?:\b[0-9a-f]{7,40}\b|\d{4}-\d\d-\d\d).*)?`)
)

// isBookkeeping reports whether a tool made the commit for its own ends: a checkpoint, a backup or a site's deploy.
func (sp span) isBookkeeping(i index) bool {
	c, branch := sp.commits[i], sp.names[sp.rank[i]]
	switch {
	case toolSubject().MatchString(c.title):
		return true
	case siteBranch().MatchString(branch):
		return deploySubject().MatchString(c.title)
	case sp.signedBy(i).isAgent():
		return c.title == "Initial plan" // Copilot's empty first commit
	}
	// Entire's checkpoints, if a tag or another branch keeps them. People's own commits get only Entire-Checkpoint.
	return !sp.isTrunk(branch) && slices.Contains(c.trailers, "entire-session")
}

// agentAddress matches the whole addresses that coding agents commit under. Their names and domains are people's too.
var agentAddress = lazyPattern(
	`(?:198982749|223556219|175728472)\+copilot@users\.noreply\.github\.com`,
	`(?:\d+\+)?(?:copilot-swe-agent|claude|cursor|chatgpt-codex-connector|devin-ai-integration|google-labs-jules)\[bot\]@users\.noreply\.github\.com`,
	`copilot@github\.com`, `noreply@anthropic\.com`, `(?:codex|noreply)@openai\.com`, `cursoragent@cursor\.com`, `duo\.workflow\.agent@gitlab\.com`,
)

func (s signature) isAgent() bool { return agentAddress().MatchString(s.email) }

// gitHubLogin is the login in one of GitHub's private addresses, [ID+]LOGIN@users.noreply.github.com.
func (s signature) gitHubLogin() string {
	name, private := strings.CutSuffix(s.email, "@users.noreply.github.com")
	if !private {
		return ""
	}
	return name[strings.Index(name, "+")+1:]
}
