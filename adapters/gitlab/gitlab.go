// Package gitlab reads merge requests, reviews, issues and comments from GitLab, hosted or self-managed.
package gitlab

import (
	"cmp"
	"context"
	"strings"

	gl "gitlab.com/gitlab-org/api/client-go/v3"
	"golang.org/x/time/rate"

	"daybook/adapters/feed"
)

// Service is one GitLab installation, to be read through package feed.
type Service struct {
	client *gl.Client
	host   string
}

// New takes the site's address or its API's, by default gitlab.com. It makes no call.
func New(access feed.Access) (*Service, error) {
	access.URL = cmp.Or(access.URL, "https://gitlab.com")
	site, err := access.Address()
	if err != nil {
		return nil, err
	}
	transport, err := access.Client(site)
	if err != nil {
		return nil, err
	}
	client, err := gl.NewClient(access.Token, gl.WithBaseURL(site.String()), gl.WithHTTPClient(transport),
		gl.WithUserAgent("daybook"), gl.WithoutRetries(), gl.WithCustomLimiter(rate.NewLimiter(rate.Inf, 0)))
	return &Service{client: client, host: site.Host}, err
}

// Name is GitLab.
func (*Service) Name() string { return "GitLab" }

// Host is that of the site, which also serves its repositories.
func (s *Service) Host() string { return s.host }

// Projects finds group/project, or the projects of a group and its subgroups that are not archived.
func (s *Service) Projects(ctx context.Context, name string) (projects []feed.Project, _ error) {
	if strings.Contains(name, "/") {
		found, _, err := s.client.Projects.GetProject(name, nil, gl.WithContext(ctx))
		if err == nil {
			return []feed.Project{projectOf(found)}, nil
		} else if !feed.Gone(err) {
			return nil, err
		}
	}
	all, err := list(func(page gl.ListOptions) ([]*gl.Project, *gl.Response, error) {
		return s.client.Groups.ListGroupProjects(name, &gl.ListGroupProjectsOptions{
			ListOptions: page, IncludeSubGroups: new(true), WithShared: new(false), Archived: new(false), Simple: new(true),
		}, gl.WithContext(ctx))
	})
	for _, found := range all {
		projects = append(projects, projectOf(found))
	}
	return projects, err
}

func projectOf(p *gl.Project) feed.Project {
	return feed.Project{Path: p.PathWithNamespace, Clone: p.HTTPURLToRepo}
}

// Find knows the private commit addresses that GitLab hands out: ID-USERNAME@users.noreply.HOST.
func (s *Service) Find(_ context.Context, email string) (string, error) {
	host, _, _ := strings.Cut(s.host, ":")
	if name, ok := strings.CutSuffix(email, "@users.noreply."+host); ok {
		_, handle, _ := strings.Cut(name, "-")
		return handle, nil
	}
	return "", nil
}

// Profiles takes each account's public address, which GitLab has verified, and the
// confirmed main one, which it shows to an administrator's token.
func (s *Service) Profiles(ctx context.Context, _ feed.Project, handles []string) (accounts []feed.Account, _ error) {
	for _, handle := range handles {
		users, _, err := s.client.Users.ListUsers(&gl.ListUsersOptions{Username: &handle}, gl.WithContext(ctx))
		if err != nil {
			return accounts, err
		}
		account := feed.Account{Handle: handle}
		for _, user := range users {
			account.Emails = []string{user.PublicEmail}
			if user.ConfirmedAt != nil {
				account.Emails = []string{user.Email, user.PublicEmail}
			}
		}
		accounts = append(accounts, account)
	}
	return accounts, nil
}

func list[Row any](get func(gl.ListOptions) ([]Row, *gl.Response, error)) ([]Row, error) {
	return feed.All(func(page int64) ([]Row, int64, error) {
		rows, resp, err := get(gl.ListOptions{Page: page, PerPage: 100})
		if err != nil {
			return nil, 0, err
		}
		return rows, resp.NextPage, nil
	})
}
