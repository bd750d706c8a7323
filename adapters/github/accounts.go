package github

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"daybook/adapters/feed"
)

func accountOf(user *gh.User) feed.Account {
	if user.GetType() == "Bot" || user.GetLogin() == "ghost" {
		return feed.Account{}
	}
	return feed.Account{Handle: user.GetLogin(), Name: user.GetName()}
}

// Find knows the private addresses that GitHub hands out: [ID+]LOGIN@users.noreply.HOST.
func (s *Service) Find(_ context.Context, email string) (string, error) {
	name, ok := strings.CutSuffix(email, "@users.noreply."+s.host)
	if !ok {
		return "", nil
	}
	return name[strings.Index(name, "+")+1:], nil
}

// Profiles takes the addresses by which GitHub credits the repository's latest commits, which
// tells of most accounts in one call, and the public address of each of the others.
func (s *Service) Profiles(ctx context.Context, p feed.Project, handles []string) (accounts []feed.Account, _ error) {
	var commits []*gh.RepositoryCommit
	_, err := s.get(ctx, "repos/"+p.Path+"/commits?per_page=100", "", &commits)
	if err != nil && !feed.HasStatus(err, http.StatusConflict, http.StatusForbidden, http.StatusNotFound) { // empty, or its code is closed to the token
		return nil, err
	}
	known := map[string]bool{}
	for _, commit := range commits {
		account, email := accountOf(commit.Author), commit.GetCommit().GetAuthor().GetEmail()
		if !strings.Contains(email, "@users.noreply.") {
			account.Emails = []string{email}
			accounts, known[strings.ToLower(account.Handle)] = append(accounts, account), true
		}
	}
	for _, handle := range handles {
		if known[handle] {
			continue
		}
		var user gh.User
		if _, err := s.get(ctx, "users/"+url.PathEscape(handle), "", &user); err != nil && !feed.Gone(err) {
			return accounts, err
		}
		accounts = append(accounts, feed.Account{Handle: handle, Name: user.GetName(), Emails: []string{user.GetEmail()}})
	}
	return accounts, nil
}
