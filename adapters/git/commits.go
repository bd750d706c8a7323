package git

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// commit is a commit's message and files, which the graph does not hold.
type commit struct {
	message
	files []uint32 // sorted digests of file names, without folders so that they survive a move
	tags  []string
}

// maxFiles bounds the file names kept of one commit.
const maxFiles = 256

// commitCache holds what never changes about commits, from one snapshot to the next.
type commitCache struct {
	byHash    cache[string, commit]
	patches   cache[change, string]
	diffstats cache[string, diffstat]
}

// read returns the wanted commits, asking git only for those that it has not seen.
func (c *commitCache) read(ctx context.Context, s *snapshot, wanted []index) (map[index]commit, error) {
	commits := make(map[index]commit, len(wanted))
	missing := map[string]index{}
	var diffable []string
	for _, i := range wanted {
		hash := s.hash(i)
		if known, ok := c.byHash.get(hash); ok {
			commits[i] = known
			continue
		}
		missing[hash] = i
		if !s.isMerge(i) && !s.isShallowBoundary(i) {
			diffable = append(diffable, hash)
		}
	}
	if len(missing) == 0 {
		return commits, nil
	}
	var touched map[string]commit
	var group sync.WaitGroup
	group.Go(func() { touched = readPaths(ctx, s.folder, diffable) })
	messages, err := readMessages(ctx, s.folder, slices.Collect(maps.Keys(missing)))
	group.Wait()
	if err != nil {
		return nil, err
	}
	for hash, i := range missing {
		m, ok := messages[hash]
		if !ok {
			return nil, fmt.Errorf("git: commit %s cannot be read", hash)
		}
		commits[i] = commit{m, touched[hash].files, touched[hash].tags}
		c.byHash.put(hash, commits[i], 1)
	}
	return commits, nil
}

func readMessages(ctx context.Context, f folder, hashes []string) (map[string]message, error) {
	messages := make(map[string]message, len(hashes))
	err := f.stream(ctx, hashes, 0, func(record string) {
		header, text, _ := strings.Cut(strings.TrimPrefix(record, "\n"), "\n")
		if hash, ok := strings.CutPrefix(header, "commit "); ok {
			messages[strings.Clone(hash)] = parseMessage(text)
		}
	}, "rev-list", "--no-walk=unsorted", "--stdin", "--encoding=UTF-8", "--format=%B%x00")
	return messages, err
}

// readPaths finds what each commit touches.
func readPaths(ctx context.Context, f folder, hashes []string) map[string]commit {
	touched := make(map[string]commit, len(hashes))
	eachCommitsPaths(ctx, f, hashes, func(hash string, paths []string) {
		touched[hash] = commit{files: fileDigests(paths), tags: mainFolders(paths)}
	})
	return touched
}

// eachCommitsPaths lists changed paths without reading any file. A partial clone may lack
// even the trees; its commits are still work, so a failure is no error.
func eachCommitsPaths(ctx context.Context, f folder, hashes []string, each func(hash string, paths []string)) {
	var hash string
	var paths []string
	pathIsNext := false
	_ = f.stream(ctx, hashes, 0, func(record string) {
		switch {
		case pathIsNext:
			paths, pathIsNext = append(paths, record), false
		case strings.HasPrefix(record, ":"):
			pathIsNext = true
		default:
			each(hash, paths)
			hash, paths = record, nil
		}
	}, "diff-tree", "--stdin", "--root", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
	each(hash, paths)
}

func fileDigests(paths []string) []uint32 {
	digests := make([]uint32, len(paths))
	for i, p := range paths {
		digests[i] = crc32.ChecksumIEEE([]byte(path.Base(p)))
	}
	slices.Sort(digests)
	digests = slices.Compact(digests)
	return slices.Clone(digests[:min(len(digests), maxFiles)])
}

// mainFolders are the one or two folders that each hold at least a third of the paths.
func mainFolders(paths []string) []string {
	counts := map[string]int{}
	for _, p := range paths {
		if name := topic(p); name != "" {
			counts[name]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return 3*count < len(paths) })
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	names = names[:min(len(names), 2)]
	for i, name := range names {
		names[i] = oneLine(name, maxName)
	}
	return names
}

// topic is the first folder of a path that says more than where code is usually kept.
func topic(file string) string {
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		switch name {
		case ".", "src", "lib", "pkg", "internal", "app", "apps", "packages", "services", "modules":
		default:
			return name
		}
	}
	return ""
}
