package git

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"daybook/bot/work"
)

// fileChange is what a commit did to one file.
type fileChange struct {
	path, oldPath  string // the same, unless it was moved
	added, deleted int
}

func (c fileChange) lines() int { return c.added + c.deleted }

// diffstat sums up what a commit changed. It needs the files' contents, so it is read only for commits that a query returns.
type diffstat struct {
	paths  []string
	size   work.Size
	diff   string
	masked bool
}

func readDiffstats(ctx context.Context, f folder, hashes []string, withDiffs bool) map[string]diffstat {
	changed := readFileChanges(ctx, f, hashes)
	marks := readAttributes(ctx, f, changed)
	stats := make(map[string]diffstat, len(hashes))
	mainFiles := map[string][]fileChange{}
	for hash, files := range changed {
		slices.SortStableFunc(files, func(a, b fileChange) int { return cmp.Compare(b.lines(), a.lines()) })
		written := slices.DeleteFunc(slices.Clone(files), func(c fileChange) bool { return marks.generated(hash, c.path) })
		var stat diffstat
		for _, c := range written {
			stat.size.Files++
			stat.size.Added += c.added
			stat.size.Deleted += c.deleted
		}
		if len(written) > 0 {
			files = written
			mainFiles[hash] = written[:min(len(written), work.MaxPaths)]
		}
		for _, c := range files[:min(len(files), work.MaxPaths)] {
			stat.paths = append(stat.paths, oneLine(c.path, maxName))
		}
		stats[hash] = stat
	}
	if withDiffs {
		for hash, patches := range readDiffs(ctx, f, mainFiles) {
			stat := stats[hash]
			stat.diff, stat.masked = excerpt(patches)
			stats[hash] = stat
		}
	}
	return stats
}

// diffTree are the arguments that diff each commit on standard input with its parent.
// Files over a megabyte are data, and count as binary.
func diffTree(more ...string) []string {
	return append([]string{
		"-c", "core.bigFileThreshold=1m", "-c", "core.quotePath=false", "--literal-pathspecs",
		"diff-tree", "--stdin", "--root", "-r", "-M", "-l200", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none",
	}, more...)
}

// maxAttempts bounds the processes spent on commits whose contents a partial clone lacks.
const maxAttempts = 4

// readFileChanges counts each file's lines. Git stops at a commit whose contents are missing,
// and nothing is fetched, so that commit gets its paths alone.
func readFileChanges(ctx context.Context, f folder, hashes []string) map[string][]fileChange {
	changed := make(map[string][]fileChange, len(hashes))
	uncounted := func(hashes []string) []string {
		return slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return changed[hash] != nil })
	}
	if readNumstat(ctx, f, hashes, changed) == nil {
		return changed
	}
	left := uncounted(hashes)
	for attempt := 1; attempt < maxAttempts && len(left) > 1; attempt++ {
		_ = readNumstat(ctx, f, left[1:], changed)
		left = uncounted(left[1:])
	}
	eachCommitsPaths(ctx, f, uncounted(hashes), func(hash string, paths []string) {
		for _, p := range paths {
			changed[hash] = append(changed[hash], fileChange{path: p, oldPath: p})
		}
	})
	return changed
}

func readNumstat(ctx context.Context, f folder, hashes []string, changed map[string][]fileChange) error {
	var hash string
	var file fileChange
	moved := false // then the two paths are the next two records
	return f.stream(ctx, hashes, 0, func(record string) {
		fields := strings.SplitN(record, "\t", 3)
		switch {
		case moved && file.oldPath == "":
			file.oldPath = record
			return
		case moved:
			file.path = record
		case len(fields) == 3:
			file = fileChange{path: fields[2], oldPath: fields[2]}
			file.added, _ = strconv.Atoi(fields[0]) // "-" for a binary file
			file.deleted, _ = strconv.Atoi(fields[1])
		default:
			hash = record
			return
		}
		moved = file.path == ""
		if !moved {
			changed[hash] = append(changed[hash], file)
		}
	}, diffTree("-z", "--numstat")...)
}
