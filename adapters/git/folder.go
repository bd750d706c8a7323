package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// folder is where a repository keeps its files.
type folder struct {
	root   string // the top of the working tree, or gitDir if there is none
	gitDir string // holds HEAD
	common string // holds refs and objects; not gitDir in a linked worktree
	name   string
}

// Root returns the top folder of the repository that dir stands in.
func Root(_ context.Context, dir string) (string, error) {
	f, err := findFolder(dir)
	return f.root, err
}

// UserEmail returns git's user.email as it applies in dir, which need not be a repository.
func UserEmail(ctx context.Context, dir string) (string, error) {
	f, err := findFolder(dir)
	if err != nil {
		f = folder{gitDir: os.DevNull}
	}
	cmd := f.command(ctx, "config", "--default=", "--get", "user.email")
	cmd.Dir, cmd.Env = f.root, environment(userConfig()...)
	out, err := cmd.Output()
	if err != nil {
		return "", failure(err, "")
	}
	if email := newSignature("", string(out)).email; email != "" {
		return email, nil
	}
	return "", errors.New("git has no user.email")
}

// Tracks reports whether a file is committed to the repository that it stands in.
func Tracks(ctx context.Context, path string) bool {
	path, err := filepath.Abs(path)
	if err != nil {
		return false
	}
	dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
	f, err := findFolder(dir)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(f.tracked(ctx, dir), func(name string) bool { return strings.EqualFold(name, filepath.Base(path)) })
}

// tracked lists the names that HEAD has in a folder of the working tree.
func (f folder) tracked(ctx context.Context, dir string) []string {
	inside, _ := filepath.Rel(f.root, dir)
	listed, _ := f.command(ctx, "ls-tree", "-z", "--name-only", "HEAD:"+strings.TrimSuffix(filepath.ToSlash(inside), ".")).Output()
	return strings.FieldsFunc(string(listed), func(r rune) bool { return r == 0 })
}

// findFolder looks for a repository at dir and then above it, as git does.
func findFolder(dir string) (folder, error) {
	const fix = "Give the path of a repository, or its https or ssh address."
	start, err := filepath.Abs(expandHome(dir))
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	shown := oneLine(dir[strings.LastIndex(dir, "@")+1:], maxTitle) // it may be a mistyped address with a password
	if errors.Is(err, fs.ErrNotExist) {
		return folder{}, needsOperator(shown+" does not exist", fix)
	}
	for at := start; err == nil; at = filepath.Dir(at) {
		if f, ok := folderAt(at); ok {
			return f, nil
		}
		_, err = os.Lstat(filepath.Join(at, ".git"))
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
		err = nil
		if at == filepath.Dir(at) {
			return folder{}, needsOperator(fmt.Sprintf("%s is not in a git repository", start), fix)
		}
	}
	return folder{}, needsOperator(shown+" cannot be read as a git repository", "Check that it is whole, and that Daybook's user may read it.")
}

func folderAt(root string) (folder, bool) {
	dotGit := filepath.Join(root, ".git")
	for _, gitDir := range []string{cmp.Or(pointer(dotGit, "gitdir: "), dotGit), root} {
		f := folder{root: root, gitDir: gitDir, common: cmp.Or(pointer(filepath.Join(gitDir, "commondir"), ""), gitDir)}
		if exists(filepath.Join(gitDir, "HEAD")) && exists(f.path("objects")) && exists(f.path("refs")) {
			f.name = folderName(f.common)
			return f, true
		}
	}
	return folder{}, false
}

// pointer follows a file that holds a path after a prefix. It is empty if there is no such file.
func pointer(file, prefix string) string {
	target, ok := strings.CutPrefix(readText(file), prefix)
	if !ok || target == "" {
		return ""
	}
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

func (f folder) path(name string) string { return filepath.Join(f.common, name) }

func (f folder) bare() bool { return f.root == f.gitDir && filepath.Base(f.gitDir) != ".git" }

// folderName is "shop" for shop, shop.git and shop/.git.
func folderName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	name := filepath.Base(strings.TrimSuffix(path, ".git"))
	return oneLine(name[strings.LastIndex(name, "@")+1:], maxName)
}

// expandHome does for a path from a configuration file what a shell would have done.
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// readText is the trimmed content of a regular file, or empty if there is none.
func readText(file string) string {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(file)
	return strings.TrimSpace(string(content))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
