package git_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/git"
	"daybook/bot/work"
)

func lines(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, "line", i)
	}
	return text.String()
}

func TestSizeLeavesOutGeneratedFiles(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Commits(
		commit{At: march(9, 9), Files: files{
			".gitattributes":     "*.sql linguist-generated\n/third_party/ours/** -linguist-vendored\n",
			"web/.gitattributes": "client/**/*.ts linguist-generated=true\nseed.sql linguist-generated=false\n",
		}},
		commit{At: march(10, 9), Files: files{
			"pay.go": lines(30), "web/seed.sql": lines(20), "third_party/ours/a.c": lines(10), "list.txt": "a\nb\n", "logo.png": "\x00", "支付 a\tb": "",
			"pnpm-lock.yaml": lines(900), "vendor/x/x.go": lines(900), "web/app.min.js": lines(900), "a/__snapshots__/b": lines(900),
			"db/schema.sql": lines(900), "web/client/api.ts": lines(900),
		}},
		commit{At: march(10, 10), Files: files{"go.sum": lines(50)}},
	)
	r.Git("reset", "--hard")
	r.Git("mv", "pay.go", "card.go")
	r.GitAt(march(10, 11), "commit", "-m", "Move")
	found := ask(t, open(r.Dir), tenth(li))
	require.Len(t, found, 3)
	assert.Equal(t, work.Size{Files: 6, Added: 60, Deleted: 2}, found[0].Size)
	assert.Equal(t, []string{"pay.go", "web/seed.sql", "third_party/ours/a.c", "list.txt", "logo.png"}, found[0].Paths)
	assert.Empty(t, found[0].Diff, "it was not asked for")
	assert.Zero(t, found[1].Size)
	assert.Equal(t, []string{"go.sum"}, found[1].Paths)
	assert.Equal(t, work.Size{Files: 1}, found[2].Size)
	assert.Equal(t, []string{"card.go"}, found[2].Paths)
}

func TestAPartialCloneFetchesNothing(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Commits(commit{At: march(10, 9), Files: files{"list.txt": "x\n"}}, commit{At: march(10, 10), Files: files{"list.txt": "y\n"}},
		commit{At: march(10, 11), Files: files{"new.txt": lines(3)}})
	r.Git("config", "uploadpack.allowFilter", "true")
	r.Git("clone", "--filter=blob:none", "file://"+r.Dir, "../partial")
	objects := r.Git("-C", "../partial", "count-objects", "-v")
	found := ask(t, git.New(filepath.Join(r.Dir, "../partial"), git.Options{Diffs: true}), tenth(li))
	require.Len(t, found, 3)
	assert.Equal(t, []string{"list.txt"}, found[0].Paths)
	assert.Equal(t, work.Size{Files: 1}, found[0].Size)
	assert.Equal(t, work.Size{Files: 1, Added: 3}, found[2].Size)
	assert.Equal(t, objects, r.Git("-C", "../partial", "count-objects", "-v"))
}

func TestADiffIsShortAndHoldsNoSecret(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Commits(
		commit{At: march(10, 9), Files: files{"list.txt": "a\nB\nc\nd\n", "支付/db.py": "password = \"tr0ub4dor-and-3\"\n", "go.sum": "sum\n"}},
		commit{At: march(10, 10), Files: files{
			".env.local": lines(9), "src/application-prod.yml": "x: opaque\n", "deploy/db.yaml": "kind: Secret\ndata:\n  a: b3BhcXVl\n",
			"signer.go": "-----BEGIN " + "PRIVATE KEY-----\nopaque\n",
		}},
		commit{At: march(10, 11), Files: files{"a.go": lines(5000), "b.go": strings.Repeat("wide ", 5000), "c.go": "last\n"}},
	)
	r.Git("reset", "--hard")
	r.Git("mv", ".env.local", "notes.md")
	write(t, filepath.Join(r.Dir, "notes.md"), lines(10))
	r.GitAt(march(10, 12), "commit", "-am", "Move")
	found := ask(t, git.New(r.Dir, git.Options{Diffs: true}), tenth(li))
	require.Len(t, found, 4)
	assert.Equal(t, "+++ list.txt\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n+++ 支付/db.py\n@@ -0,0 +1 @@\n+password = \"[masked]\"", found[0].Diff)
	assert.True(t, found[0].Masked)
	assert.Empty(t, found[1].Diff)
	assert.Less(t, len(found[2].Diff), 2500)
	assert.Contains(t, found[2].Diff, "\n…\n+++ b.go\n")
	assert.Contains(t, found[2].Diff, "+last")
	assert.Empty(t, found[3].Diff, "it was a file of secrets")
}
