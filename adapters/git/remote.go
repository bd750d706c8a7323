package git

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"strings"
)

// remote is the address of a repository, with any credentials in it set apart.
type remote struct {
	url          string // safe to show and to pass to git
	scheme       string
	host, port   string
	path         string // without slashes at its ends, or .git
	user, secret string
}

// tokenLength is the length from which a lone user name in a URL is taken for a token.
const tokenLength = 20

// parseRemote reads a URL, or git's short form host:path. Anything else is a local path.
func parseRemote(location string) (remote, bool) {
	location = strings.TrimSpace(location)
	scheme, rest, isURL := strings.Cut(location, "://")
	if !isURL {
		authority, repo, ok := strings.Cut(location, ":")
		if !ok || len(authority) < 2 || strings.ContainsAny(authority, `/\ `) || authority[0] == '-' || strings.HasPrefix(repo, ":") || strings.Contains(repo, "@") {
			return remote{}, false
		}
		return remote{url: location, scheme: "ssh", host: strings.ToLower(authority[strings.LastIndex(authority, "@")+1:]), path: repoPath(repo)}, true
	}
	r := remote{scheme: strings.TrimPrefix(strings.ToLower(scheme), "git+")}
	// A password may hold characters that should have been escaped.
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		if _, err := url.Parse("x://" + rest); err != nil || !strings.Contains(rest[:at], "/") {
			user, secret, _ := strings.Cut(rest[:at], ":")
			r.user, r.secret, rest = unescape(user), unescape(secret), rest[at+1:]
		}
	}
	u, err := url.Parse("x://" + rest)
	if err != nil {
		return remote{}, true
	}
	u.Scheme, u.User, u.RawQuery, u.Fragment = r.scheme, nil, "", ""
	if r.scheme == "ssh" && r.user != "" {
		u.User = url.User(r.user)
	}
	r.url, r.host, r.port, r.path = u.String(), strings.ToLower(u.Hostname()), u.Port(), repoPath(u.Path)
	return r, true
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func repoPath(p string) string {
	return strings.Trim(strings.TrimSuffix(strings.Trim(p, "/"), ".git"), "/")
}

func (r remote) name() string {
	return oneLine(path.Base(cmp.Or(r.path, r.host, "repository")), maxName)
}

func (r remote) overHTTP() bool { return r.scheme == "https" || r.scheme == "http" }

func (r remote) authority() string {
	return strings.TrimSuffix(r.host+":"+r.port, ":")
}

// commitPage is the commit's page on the forge, or empty if the address tells of none.
func (r remote) commitPage(hash string) string {
	site := url.URL{Scheme: r.scheme, Host: r.authority()}
	if !r.overHTTP() {
		if !strings.Contains(r.host, ".") || !strings.Contains(r.path, "/") || strings.Contains(r.url, r.host+":/") { // an ssh alias, or a plain server
			return ""
		}
		site = url.URL{Scheme: "https", Host: strings.TrimPrefix(strings.TrimPrefix(r.host, "ssh."), "altssh.")}
	}
	parts := strings.Split(r.path, "/")
	last := len(parts) - 1
	switch {
	case r.host == "bitbucket.org":
		site.Path = path.Join(r.path, "commits", hash)
	case last >= 2 && parts[last-2] == "scm", last == 1 && r.port == "7999": // Bitbucket Data Center
		site.Path = path.Join(path.Join(parts[:max(last-2, 0)]...), "projects", strings.ToUpper(parts[last-1]), "repos", parts[last], "commits", hash)
	case r.host == "ssh.dev.azure.com" && last == 3:
		site.Path = path.Join(parts[1], parts[2], "_git", parts[3], "commit", hash)
	case strings.Contains(r.host, "gitlab"):
		site.Path = path.Join(r.path, "-/commit", hash)
	default:
		site.Path = path.Join(r.path, "commit", hash)
	}
	return site.String()
}

// readOrigin returns the remote called origin, or else the first, without its credentials.
func readOrigin(ctx context.Context, f folder) remote {
	var address string
	// Git fails here when there is no remote.
	_ = f.stream(ctx, nil, 0, func(entry string) {
		if key, value, _ := strings.Cut(entry, "\n"); address == "" || key == "remote.origin.url" {
			address = value
		}
	}, "config", "--local", "--null", "--get-regexp", `^remote\..*\.url$`)
	r, _ := parseRemote(address)
	r.user, r.secret = "", ""
	return r
}
