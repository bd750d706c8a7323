package git

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCommitPages(t *testing.T) {
	for address, want := range map[string]string{
		"git@github.com:acme/shop.git":                    "https://github.com/acme/shop/commit/H",
		"ssh://git@ssh.github.com:443/acme/shop.git":      "https://github.com/acme/shop/commit/H",
		"https://TOKEN@GitHub.com/acme/shop.git/?token=x": "https://github.com/acme/shop/commit/H",
		"ssh://git@gitlab.example.com:2222/a/b/shop.git":  "https://gitlab.example.com/a/b/shop/-/commit/H",
		"http://git.example.com:3000/acme/shop":           "http://git.example.com:3000/acme/shop/commit/H",
		"git@bitbucket.org:acme/shop.git":                 "https://bitbucket.org/acme/shop/commits/H",
		"https://example.com/git/scm/acme/shop.git":       "https://example.com/git/projects/ACME/repos/shop/commits/H",
		"ssh://git@example.com:7999/acme/shop.git":        "https://example.com/projects/ACME/repos/shop/commits/H",
		"git@ssh.dev.azure.com:v3/acme/web/shop":          "https://dev.azure.com/acme/web/_git/shop/commit/H",
		"work:acme/shop.git":                              "",
		"li@example.com:/srv/git/shop.git":                "",
		"file:///srv/git/shop.git":                        "",
		"/srv/git/shop.git":                               "",
		`C:\git\shop`:                                     "",
	} {
		r, _ := parseRemote(address)
		assert.Equal(t, want, r.commitPage("H"), address)
	}
}
