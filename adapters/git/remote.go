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
	fork         bool // the clone also has a remote called upstream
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

// readOrigin returns the remote called origin, or else the first, without its credentials.
func readOrigin(ctx context.Context, f folder) remote {
	var address string
	fork := false
	// Git fails here when there is no remote.
	_ = f.stream(ctx, nil, 0, func(entry string) {
		key, value, _ := strings.Cut(entry, "\n")
		if address == "" || key == "remote.origin.url" {
			address = value
		}
		fork = fork || key == "remote.upstream.url"
	}, "config", "--local", "--null", "--get-regexp", `^remote\..*\.url$`)
	r, _ := parseRemote(address)
	r.user, r.secret, r.fork = "", "", fork
	return r
}
