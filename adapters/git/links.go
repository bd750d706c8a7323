package git

import (
	"cmp"
	"net/url"
	"path"
	"strings"
)

// forge is a product that hosts repositories.
type forge int

const (
	unknownForge forge = iota
	gitHub
	gitLab
	gitea
	gitee
	bitbucket
	bitbucketServer
	azure
)

// forge is the product that the address gives away, if any.
func (r remote) forge() forge {
	parts := strings.Split(r.path, "/")
	switch last := len(parts) - 1; {
	case r.host == "bitbucket.org":
		return bitbucket
	case last >= 2 && parts[last-2] == "scm", last == 1 && r.port == "7999":
		return bitbucketServer
	case strings.HasSuffix(r.host, "dev.azure.com"):
		return azure
	case strings.Contains(r.host, "gitlab"):
		return gitLab
	case strings.Contains(r.host, "github"):
		return gitHub
	case strings.Contains(r.host, "gitea"), r.host == "codeberg.org":
		return gitea
	case r.host == "gitee.com":
		return gitee
	}
	return unknownForge
}

// commitPage is the commit's page on the forge, or empty if the address tells of none.
func (r remote) commitPage(hash string) string {
	switch r.forge() {
	case bitbucket, bitbucketServer:
		return r.page("commits", hash)
	case gitLab:
		return r.page("-/commit", hash)
	default:
		return r.page("commit", hash)
	}
}

// requestPage is the request's page, or empty if the link could be wrong: the number may be
// that of the project that this one was forked or imported from.
func (r remote) requestPage(named request) string {
	host := cmp.Or(r.forge(), named.forge)
	usesBang := host == gitLab || host == gitee || host == azure
	if r.fork || cmp.Or(named.forge, host) != host || usesBang != strings.HasPrefix(named.ref, "!") {
		return ""
	}
	switch host {
	case gitHub:
		return r.page("pull", named.number())
	case gitLab:
		return r.page("-/merge_requests", named.number())
	case gitea, gitee:
		return r.page("pulls", named.number())
	case bitbucket, bitbucketServer:
		return r.page("pull-requests", named.number())
	case azure:
		return r.page("pullrequest", named.number())
	default:
		return ""
	}
}

// page is the address of a page under the repository's own.
func (r remote) page(section, name string) string {
	site := url.URL{Scheme: r.scheme, Host: r.authority()}
	if !r.overHTTP() {
		if !strings.Contains(r.host, ".") || !strings.Contains(r.path, "/") || strings.Contains(r.url, r.host+":/") { // an ssh alias, or a plain server
			return ""
		}
		site = url.URL{Scheme: "https", Host: strings.TrimPrefix(strings.TrimPrefix(r.host, "ssh."), "altssh.")}
	}
	home, parts := r.path, strings.Split(r.path, "/")
	switch last := len(parts) - 1; {
	case r.forge() == bitbucketServer:
		home = path.Join(path.Join(parts[:max(last-2, 0)]...), "projects", strings.ToUpper(parts[last-1]), "repos", parts[last])
	case r.host == "ssh.dev.azure.com" && last == 3:
		home = path.Join(parts[1], parts[2], "_git", parts[3])
	}
	site.Path = path.Join(home, section, name)
	return site.String()
}
