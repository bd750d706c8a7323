// Package notes reads meeting notes and documents from a folder of Markdown or text.
package notes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"daybook/bot/work"
	"daybook/store/retry"
)

const (
	maxFileBytes = 1 << 20
	maxEntries   = 100_000 // files and folders, of any kind
)

// Options say what a folder is called and whose it is.
type Options struct {
	// Name is what cards call it. The default is "notes".
	Name string
	// Personal marks the folder of whoever asks: a note that names nobody is theirs.
	Personal bool
}

// Folder is a work.Source and a work.Checker.
type Folder struct {
	dir     string
	options Options

	mu        sync.Mutex
	files     map[string]*file // by path, as last read
	templates []*file
	template  templateLines
}

// A file is never changed once read.
type file struct {
	path     string
	modified time.Time
	size     int64
	digest   [sha256.Size]byte
	original string // its name without a copy's suffix
	notes    []note
	problem  error
}

// New does no I/O.
func New(dir string, options Options) *Folder { return &Folder{dir: dir, options: options} }

// Name is what cards call the folder.
func (f *Folder) Name() string { return cmp.Or(f.options.Name, "notes") }

// scan lists the folder's files, and reads those that have changed. It follows no link.
func (f *Folder) scan(ctx context.Context) ([]*file, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return nil, retry.NeedsOperator(err)
	}
	defer root.Close()
	listed, err := list(ctx, root)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(listed.templates, f.templates, sameVersion) {
		f.templates, f.template, f.files = listed.templates, readTemplates(root, listed.templates), nil
	}
	known := map[string]*file{}
	files := listed.unreadable
	for _, found := range listed.notes {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		known[found.path] = f.current(root, found)
		files = append(files, known[found.path])
	}
	f.files = known
	return withoutCopies(files), nil
}

// A listing is a folder's files, not yet read.
type listing struct{ notes, templates, unreadable []*file }

func list(ctx context.Context, root *os.Root) (l listing, err error) {
	entries := 0
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		entries++
		switch {
		case entries > maxEntries:
			return retry.Permanent(fmt.Errorf("the folder holds more than %d files: name the one inside it that has the notes", maxEntries))
		case name == ".":
			return err
		case err != nil:
			l.unreadable = append(l.unreadable, &file{path: name, modified: time.Now(), problem: err})
		case entry.IsDir() && ignored(name):
			return fs.SkipDir
		case entry.Type().IsRegular() && isNote(name):
			if info, err := entry.Info(); err == nil {
				l.add(&file{path: name, modified: info.ModTime(), size: info.Size()})
			}
		}
		return ctx.Err()
	})
	return l, err
}

func (l *listing) add(f *file) {
	if isTemplate(f.path) {
		l.templates = append(l.templates, f)
	} else {
		l.notes = append(l.notes, f)
	}
}

func isNote(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(path.Ext(name))) && !ignored(name)
}

func sameVersion(a, b *file) bool {
	return a.path == b.path && a.modified.Equal(b.modified) && a.size == b.size
}

// current reads a listed file, unless it is as it was when last read.
func (f *Folder) current(root *os.Root, listed *file) *file {
	if last := f.files[listed.path]; last != nil && last.problem == nil && sameVersion(last, listed) {
		return last
	}
	// A file that cannot be read still has the date in its name.
	text, err := readText(root, listed.path)
	listed.notes, listed.digest, listed.problem = parse(listed.path, text, f.template), sha256.Sum256([]byte(text)), err
	listed.original = originalName(listed.path)
	return listed
}

func readText(root *os.Root, name string) (string, error) {
	in, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer in.Close()
	content, err := io.ReadAll(io.LimitReader(in, maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(content) > maxFileBytes {
		return "", errors.New("it is larger than 1 MiB")
	}
	text, _, err := transform.String(unicode.BOMOverride(encoding.UTF8Validator), string(content))
	if err != nil || strings.ContainsRune(text, 0) {
		return "", errors.New("it is not UTF-8 text: save it as UTF-8")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

// Check reads the folder, and names the files that no report can use.
func (f *Folder) Check(ctx context.Context) []work.Check {
	files, err := f.scan(ctx)
	if err != nil {
		return []work.Check{{Subject: f.Name(), Problem: err.Error(), Fix: "Give the path of a readable folder of notes."}}
	}
	var problems []error
	for _, file := range files {
		if err := f.problemWith(file); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", file.path, err))
		}
	}
	if len(files) == 0 {
		problems = append(problems, errors.New("the folder has no .md, .markdown or .txt file"))
	}
	if len(problems) == 0 {
		return []work.Check{{Subject: f.Name()}}
	}
	return []work.Check{{Subject: f.Name(), Problem: retry.PermanentIfAny(problems).Error(), Warning: true,
		Fix: `Name notes like "2026-03-10 Design review.md", and give each an "Attendees:" or "Author:" line.`}}
}

func (f *Folder) problemWith(file *file) error {
	for _, n := range file.notes {
		switch {
		case file.problem != nil:
		case n.when.ambiguous():
			return n.when.ambiguityError()
		case n.when.date == "":
			return errors.New("it has no date")
		case !n.named && !f.options.Personal:
			return errors.New("it names nobody")
		}
	}
	return file.problem
}
