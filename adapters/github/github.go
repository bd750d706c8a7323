// Package github reads pull requests, reviews, issues and comments from GitHub and GitHub Enterprise.
package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"daybook/adapters/feed"
)

// Service is one GitHub installation, to be read through package feed.
type Service struct {
	client *gh.Client
	scheme string
	host   string
}

// New takes the site's address or its API's, by default github.com. It makes no call.
func New(access feed.Access) (*Service, error) {
	access.URL = cmp.Or(access.URL, "https://github.com")
	site, err := access.Address()
	if err != nil {
		return nil, err
	}
	api, host := *site, site.Host
	if strings.HasSuffix(host, ".ghe.com") || strings.HasSuffix("."+host, ".github.com") {
		host = strings.TrimPrefix(strings.TrimPrefix(host, "api."), "www.")
		api.Host, api.Path = "api."+host, "/"
	} else {
		api.Path = strings.TrimSuffix(api.Path, "/api/v3") + "/api/v3/"
	}
	transport, err := access.Client(&api)
	if err != nil {
		return nil, err
	}
	client, err := gh.NewClient(gh.WithHTTPClient(transport), gh.WithURLs(new(api.String()), nil),
		gh.WithAuthToken(access.Token), gh.WithUserAgent("daybook"), gh.WithDisableRateLimitCheck())
	return &Service{client: client, scheme: site.Scheme, host: host}, err
}

// Name is GitHub.
func (*Service) Name() string { return "GitHub" }

// Host is that of the site, which also serves its repositories.
func (s *Service) Host() string { return s.host }

// Projects is owner/repository, taken on trust, or an organisation's repositories that are not archived.
func (s *Service) Projects(ctx context.Context, name string) (projects []feed.Project, err error) {
	if owner, repo, one := strings.Cut(name, "/"); one {
		path := url.PathEscape(owner) + "/" + url.PathEscape(repo)
		return []feed.Project{{Path: path, Clone: s.scheme + "://" + s.host + "/" + path + ".git"}}, nil
	}
	repos, err := feed.All(pages[*gh.Repository](ctx, s, "orgs/"+url.PathEscape(name)+"/repos?sort=full_name&", nil))
	for _, repo := range repos {
		if !repo.GetArchived() && !repo.GetDisabled() {
			projects = append(projects, feed.Project{Path: repo.GetFullName(), Clone: repo.GetCloneURL()})
		}
	}
	return projects, err
}

// Probe asks for pull requests, which the list of issues leaves out in silence if the token may not read them.
func (s *Service) Probe(ctx context.Context, p feed.Project) error {
	_, err := s.get(ctx, "repos/"+p.Path+"/pulls?per_page=1", "", nil)
	if feed.HasStatus(err, http.StatusForbidden) {
		return feed.Problem{Text: "the token may not read pull requests", Fix: "Give the token read access to pull requests."}
	}
	return err
}

// get leaves into as it is if etag still holds. Such an answer costs no quota.
func (s *Service) get(ctx context.Context, address, etag string, into any) (*gh.Response, error) {
	// Later versions of the API drop the merge commit.
	req, err := s.client.NewRequest(ctx, http.MethodGet, address, nil, gh.WithVersion("2022-11-28"))
	if err != nil {
		return nil, err
	}
	if etag != "" {
		req.Header.Set("If-None-Match", etag)
	}
	resp, err := s.client.Do(req, into)
	if resp != nil && resp.StatusCode == http.StatusNotModified {
		return resp, nil
	}
	return resp, err
}

// pages reads a list, whose address ends in ? or &. Given the ETag of its first page, it reads
// nothing if that still holds, and otherwise replaces it.
func pages[Row any](ctx context.Context, s *Service, list string, etag *string) func(string) ([]Row, string, error) {
	return func(position string) (rows []Row, next string, err error) {
		tag := new("")
		if position == "" && etag != nil {
			tag = etag
		}
		resp, err := s.get(ctx, fmt.Sprintf("%sper_page=100%s", list, position), *tag, &rows)
		if err != nil || resp.StatusCode == http.StatusNotModified {
			return nil, "", err
		}
		*tag = resp.Header.Get("ETag")
		if resp.NextPage != 0 {
			next = "&page=" + strconv.Itoa(resp.NextPage)
		}
		if resp.After != "" {
			next += "&after=" + url.QueryEscape(resp.After)
		}
		return rows, next, nil
	}
}
