package git

import (
	"cmp"
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tip is a place where history is entered.
type tip struct {
	hash   string
	branch string // without its remote's name; empty for a tag or a detached HEAD
}

// refs is all that decides which commits count, and for whom.
type refs struct {
	tips    []tip
	trunk   string // the default branch
	shallow string // the commits at which a shallow clone is cut off
	mailmap string // the working tree's copy
}

func (r refs) equal(other refs) bool {
	return slices.Equal(r.tips, other.tips) && r.trunk == other.trunk && r.shallow == other.shallow && r.mailmap == other.mailmap
}

// readRefs lists branches, tags and detached HEADs. Stashes, notes, tools' own branches
// and a forge's refs/pull are left out: they hold no work, or strangers' work.
func readRefs(ctx context.Context, f folder) (refs, error) {
	r := refs{shallow: readText(f.path("shallow")), mailmap: readText(filepath.Join(f.root, ".mailmap"))}
	var originHead, checkedOut string
	err := f.stream(ctx, nil, '\n', func(line string) {
		fields := strings.Split(line, "\t")
		if len(fields) != 5 {
			return
		}
		name, target, hash := fields[0], fields[1], cmp.Or(fields[2], fields[3])
		if name == "refs/remotes/origin/HEAD" {
			originHead = branchOf(target)
		}
		if fields[4] == "*" {
			checkedOut = branchOf(name)
		}
		if target == "" && !toolBranch().MatchString(branchOf(name)) {
			r.tips = append(r.tips, tip{hash, branchOf(name)})
		}
	}, "for-each-ref", "--format=%(refname)\t%(symref)\t%(*objectname)\t%(objectname)\t%(HEAD)", "refs/heads", "refs/remotes", "refs/tags")
	for _, head := range f.heads() {
		content := readText(head)
		if raw, notHex := hex.DecodeString(content); notHex == nil && len(raw) >= 20 {
			r.tips = append(r.tips, tip{hash: content})
		}
	}
	candidates := []string{originHead, "main", "master", "trunk", "develop", checkedOut}
	if f.bare() {
		candidates = slices.Insert(candidates, 0, checkedOut)
	}
	for _, name := range candidates {
		if name != "" && slices.ContainsFunc(r.tips, func(t tip) bool { return t.branch == name }) {
			r.trunk = name
			break
		}
	}
	return r, err
}

// heads are the HEAD files of all the repository's working trees.
func (f folder) heads() []string {
	heads := []string{f.path("HEAD")}
	linked, _ := os.ReadDir(f.path("worktrees"))
	for _, entry := range linked {
		heads = append(heads, f.path(filepath.Join("worktrees", entry.Name(), "HEAD")))
	}
	return heads
}

func branchOf(ref string) string {
	if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return name
	}
	if name, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
		_, name, _ = strings.Cut(name, "/")
		return name
	}
	return ""
}
