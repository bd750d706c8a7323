package git

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Limits on the search of a folder of repositories.
const (
	maxDepth   = 3 // enough for ~/src/github.com/acme/api
	maxFolders = 20_000
)

// Roots returns the top folders of the repositories that a path stands for: the one that it is,
// or else those under it, or else the one that it lies in.
func Roots(ctx context.Context, dir string) ([]string, error) {
	if below, err := repositoriesUnder(ctx, dir); len(below) > 0 || err != nil {
		return below, err
	}
	root, err := Root(ctx, dir)
	if err != nil {
		return nil, err
	}
	return []string{root}, nil
}

// repositoriesUnder finds none if dir is a repository or a part of one's code.
func repositoriesUnder(ctx context.Context, dir string) (roots []string, err error) {
	top, _ := filepath.Abs(expandHome(dir))
	top, _ = filepath.EvalSymlinks(top)
	if top == "" || exists(filepath.Join(top, ".git")) {
		return nil, nil
	}
	outer, outside := findFolder(top)
	if outside == nil && (outer.root == top || outer.hasCodeIn(ctx, top)) {
		return nil, nil
	}
	seen, visited := map[string]bool{}, 0
	err = filepath.WalkDir(top, func(at string, entry fs.DirEntry, unreadable error) error {
		if unreadable != nil || at == top || !entry.IsDir() {
			return ctx.Err()
		}
		visited++
		if visited > maxFolders {
			return needsOperator(fmt.Sprintf("%s holds more than %d folders", top, maxFolders), "Name the folder inside it that has the repositories.")
		}
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		f, isRepo := folderAt(at)
		if isRepo && !seen[f.common] { // linked worktrees are one repository
			seen[f.common] = true
			roots = append(roots, at)
		}
		if isRepo || strings.Count(at[len(top):], string(os.PathSeparator)) >= maxDepth {
			return fs.SkipDir
		}
		return nil
	})
	return roots, err
}

// hasCodeIn reports whether the repository tracks anything in dir but hidden files, such as a dotfiles repository's .envrc.
func (f folder) hasCodeIn(ctx context.Context, dir string) bool {
	return slices.ContainsFunc(f.tracked(ctx, dir), func(name string) bool { return !strings.HasPrefix(name, ".") })
}
