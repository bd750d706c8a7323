package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/work"
)

const (
	// recentDays is how far back to look for authors who match no member.
	recentDays = 30
	maxNamed   = 10
)

// people compares each team's members with the authors of its repositories, and with its configuration.
func (e *examination) people(ctx context.Context) (checks []work.Check) {
	known := map[string]bool{} // a repository may be shared, so any team's member matches an author
	for _, members := range e.members {
		for _, m := range members {
			for _, address := range m.Identity.Emails {
				known[strings.ToLower(address)] = true
			}
		}
	}
	for _, team := range e.config.Org.Teams {
		members, listed := e.members[team.Name]
		if !listed {
			continue
		}
		if len(team.Pilot) > 0 {
			checks = append(checks, e.pilot(team, members))
		}
		if authors, ok := e.authors(ctx, team); ok {
			checks = append(checks, e.unmatchedAuthors(team, authors, known), e.unmatchedMembers(team, authors, members))
		}
	}
	return checks
}

// authors is ok if the team has repositories and all could be read. Their own checks report any that could not.
func (e *examination) authors(ctx context.Context, team work.Team) (all []work.Author, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	for _, listing := range e.catalog {
		if lister, lists := listing.Source.(work.AuthorLister); lists && listing.Teams.Includes(team.Name) {
			authors, err := lister.Authors(ctx)
			if err != nil {
				return nil, false
			}
			all, ok = append(all, authors...), ok || len(authors) > 0
		}
	}
	return all, ok
}

func (e *examination) unmatchedAuthors(team work.Team, authors []work.Author, known map[string]bool) work.Check {
	var strangers []string
	for _, author := range authors {
		matched := slices.ContainsFunc(author.Emails, func(address string) bool { return known[strings.ToLower(address)] })
		if !matched && len(author.Emails) > 0 && author.Last.After(e.Now.AddDate(0, 0, -recentDays)) {
			strangers = append(strangers, author.Emails[0])
		}
	}
	return warning("authors of team "+team.Name, strangers,
		fmt.Sprintf("these committed in the last %d days and match no member", recentDays), e.matchFix("for a member's address"))
}

func (e *examination) unmatchedMembers(team work.Team, authors []work.Author, members []work.Member) work.Check {
	var unseen []string
	for _, m := range members {
		wrote := slices.ContainsFunc(authors, m.Identity.Wrote)
		if !wrote && len(m.Teams) > 0 {
			unseen = append(unseen, fmt.Sprintf("%s (%s)", m.Name, m.ID))
		}
	}
	return warning("members of team "+team.Name, unseen, "no commit matches these", e.matchFix("for someone who commits"))
}

func (e *examination) matchFix(when string) string {
	fix := when + ", add it as people: {PLATFORM_ID: {emails: [ADDRESS]}}, or to the repository's .mailmap"
	if e.serving {
		fix += "; addresses approved in chat are not counted while serve runs"
	}
	return fix
}

func (e *examination) pilot(team work.Team, members []work.Member) work.Check {
	absent := slices.DeleteFunc(slices.Clone(team.Pilot), func(name string) bool {
		return slices.ContainsFunc(members, func(m work.Member) bool { return work.Names{name}.Include(m.Identity) })
	})
	return warning("pilot of team "+team.Name, absent, "these match nobody in the channel", "invite them, or name them by platform id")
}

// warning passes if there is nobody to name.
func warning(subject string, names []string, problem, fix string) work.Check {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) == 0 {
		return work.Check{Subject: subject}
	}
	if more := len(names) - maxNamed; more > 0 {
		names = append(names[:maxNamed], fmt.Sprintf("and %d more", more))
	}
	return work.Check{Subject: subject, Problem: problem + ": " + strings.Join(names, ", "), Fix: fix, Warning: true}
}
