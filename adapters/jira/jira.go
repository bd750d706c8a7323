// Package jira reads transitions, comments and work in progress from Jira Cloud and Data Center.
package jira

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	gojira "github.com/andygrunwald/go-jira"

	"daybook/adapters/feed"
)

// Service is one Jira installation, to be read through package feed.
type Service struct {
	client  *gojira.Client
	baseURL *url.URL
	cloud   bool
}

// New connects to Cloud if given the address of the token's owner, and else to Data Center. It makes no call.
func New(access feed.Access, email string) (*Service, error) {
	baseURL, err := access.Address()
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(baseURL.Host, ".atlassian.net") {
		baseURL.Path = "" // people paste the address of a board
	}
	if email == "" && (strings.HasSuffix(baseURL.Host, ".atlassian.net") || baseURL.Host == "api.atlassian.com") {
		return nil, errors.New("email: Jira Cloud needs the address of the token's owner")
	}
	transport, err := access.Client(baseURL)
	if err != nil {
		return nil, err
	}
	if email != "" {
		transport.Transport = &gojira.BasicAuthTransport{Username: email, Password: access.Token, Transport: transport.Transport}
	} else {
		transport.Transport = &gojira.BearerAuthTransport{Token: access.Token, Transport: transport.Transport}
	}
	client, err := gojira.NewClient(transport, baseURL.String())
	return &Service{client: client, baseURL: baseURL, cloud: email != ""}, err
}

// Name is Jira.
func (*Service) Name() string { return "Jira" }

// Host is that of the site.
func (s *Service) Host() string { return s.baseURL.Host }

// Projects finds a project by its key.
func (s *Service) Projects(ctx context.Context, name string) ([]feed.Project, error) {
	var project struct{ Key string }
	var server struct{ BaseURL string } // differs from the API's address for a scoped token
	if err := s.signedIn(ctx); err != nil {
		return nil, err
	}
	if err := s.get(ctx, "project/"+url.PathEscape(strings.ToUpper(name)), nil, &project); err != nil {
		return nil, err
	}
	err := s.get(ctx, "serverInfo", nil, &server)
	return []feed.Project{{Path: project.Key, URL: strings.TrimRight(cmp.Or(server.BaseURL, s.baseURL.String()), "/")}}, err
}

// signedIn checks the token. Other endpoints treat an expired one as an anonymous visitor,
// and just find nothing.
func (s *Service) signedIn(ctx context.Context) error { return s.get(ctx, "myself", nil, &user{}) }

// get calls version 2 of the API, whose bodies are text in Cloud too.
func (s *Service) get(ctx context.Context, path string, query url.Values, into any) error {
	req, err := s.client.NewRequestWithContext(ctx, http.MethodGet, "rest/api/2/"+path+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	resp, err := s.client.Do(req, into)
	if resp != nil && strings.Contains(resp.Header.Get("X-Seraph-LoginReason"), "AUTHENTICAT") {
		return feed.Refused()
	}
	return err
}

type user struct {
	AccountID, AccountType string // Cloud
	Name                   string // Data Center
	DisplayName            string
	EmailAddress           string
}

func (u user) account() feed.Account {
	if u.AccountType == "app" {
		return feed.Account{}
	}
	return feed.Account{Handle: cmp.Or(u.AccountID, u.Name), Name: u.DisplayName, Emails: []string{u.EmailAddress}}
}

// Find searches Cloud, which hides most addresses but still finds their accounts.
// The search also matches prefixes, so only a lone answer counts.
func (s *Service) Find(ctx context.Context, email string) (string, error) {
	if !s.cloud {
		return "", nil
	}
	var users []user
	if err := s.get(ctx, "user/search", url.Values{"query": {email}}, &users); err != nil && !feed.HasStatus(err, http.StatusForbidden) {
		return "", err
	}
	if len(users) != 1 || users[0].EmailAddress != "" && !strings.EqualFold(users[0].EmailAddress, email) {
		return "", nil
	}
	return users[0].account().Handle, nil
}
