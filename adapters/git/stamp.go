package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// stamp tells, without running git, that a repository's refs have not moved. Git changes a
// ref by renaming a file into place, which changes the time of the folder that holds it.
type stamp struct {
	files    map[string]fs.FileInfo // nil for a file that was absent
	reliable bool
}

func takeStamp(f folder) stamp {
	s := stamp{files: map[string]fs.FileInfo{}, reliable: true}
	now := time.Now()
	note := func(path string) {
		info, _ := os.Stat(path)
		s.files[path] = info
		if info != nil && now.Sub(info.ModTime()) < clockTick(info) {
			s.reliable = false // a second change in the same tick would leave the same time
		}
	}
	note(filepath.Join(f.root, ".mailmap"))
	for _, name := range []string{"HEAD", "config", "packed-refs", "shallow", "reftable", "worktrees"} {
		note(f.path(name))
	}
	for _, head := range f.heads() {
		note(head)
	}
	for _, name := range []string{"refs/heads", "refs/remotes", "refs/tags"} {
		note(f.path(name))
		_ = filepath.WalkDir(f.path(name), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				note(path)
			}
			return nil
		})
	}
	return s
}

// clockTick is a safe bound on how coarsely the file's system keeps time.
func clockTick(info fs.FileInfo) time.Duration {
	if info.ModTime().Nanosecond() == 0 {
		return 3 * time.Second
	}
	return 50 * time.Millisecond
}

// unchanged is true only if no ref can have moved.
func (s stamp) unchanged() bool {
	if !s.reliable {
		return false
	}
	for path, was := range s.files {
		is, _ := os.Stat(path)
		if was == nil && is == nil {
			continue
		}
		if !os.SameFile(was, is) || !was.ModTime().Equal(is.ModTime()) || was.Size() != is.Size() {
			return false
		}
	}
	return true
}
