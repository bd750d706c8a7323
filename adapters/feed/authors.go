package feed

import (
	"cmp"
	"context"
	"slices"

	"daybook/bot/work"
)

// Authors lists those who have committed to its repositories, most recently active first.
func (s *Source) Authors(ctx context.Context) ([]work.Author, error) {
	projects, err := s.projects(ctx)
	found, errs := make([][]work.Author, len(projects)), make([]error, len(projects))
	forEachProject(projects, maxCalls/2, func(i int, p *project) {
		if p.commits == nil {
			return
		}
		if repo, ok := p.commits().(work.AuthorLister); ok {
			found[i], errs[i] = repo.Authors(ctx)
		}
	})
	all := slices.Concat(found...)
	slices.SortStableFunc(all, func(a, b work.Author) int { return b.Last.Compare(a.Last) })
	var authors []work.Author
	place := map[string]int{} // by main address
	for _, author := range all {
		if len(author.Emails) == 0 {
			continue
		}
		i, seen := place[author.Emails[0]]
		if !seen {
			i, place[author.Emails[0]] = len(authors), len(authors)
			authors = append(authors, work.Author{Name: author.Name, Last: author.Last})
		}
		for _, email := range author.Emails {
			if !slices.Contains(authors[i].Emails, email) {
				authors[i].Emails = append(authors[i].Emails, email)
			}
		}
	}
	return authors, cmp.Or(explain(err, s.instance.opts.Now()), summary(projects, errs))
}
