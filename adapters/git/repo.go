// Package git reads people's commits from local repositories and from mirrors of remote ones.
//
// The commit graph (graph.go) is read once and then extended as refs move
// (snapshot.go). Messages and paths are read only for the spans that someone asks about (span.go),
// once for the whole team. Sizes and diffs are read last, for the commits that people ask for (size.go).
package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
)

// Options say how remote repositories are reached. The zero value works.
type Options struct {
	// Cache is the folder for mirrors and the saved graphs of long histories;
	// by default, daybook/git in the user's cache folder.
	Cache string
	// Hosts holds credentials by lower-case host name, with or without a port.
	Hosts map[string]Credential
	// FetchEvery is the least time between two fetches of a remote; by default, ten seconds.
	FetchEvery time.Duration
	// Diffs adds a short, masked diff to each commit, for "model_input: diffs".
	Diffs bool
	// Progress hears of a first clone or a long scan, such as "cloning 45%", and then an
	// empty status when that is over. It is called from other goroutines.
	Progress func(repo, status string)
}

// Credential opens the repositories of one host over HTTP(S).
type Credential struct {
	User   string // by default, one that GitHub and GitLab accept with any token
	Token  string
	CAFile string
}

// repository is one local repository, or the mirror of a remote one.
type repository struct {
	name   string
	mirror *mirror // nil for a local path
	reader *reader
}

func newRepository(location string, opts Options) *repository {
	if opts.Cache == "" {
		if base, err := os.UserCacheDir(); err == nil {
			opts.Cache = filepath.Join(base, "daybook", "git")
		}
	}
	r := &repository{name: folderName(location)}
	progress := func(status string) {
		if opts.Progress != nil {
			opts.Progress(r.name, status)
		}
	}
	find := func() (folder, error) { return findFolder(location) }
	if origin, ok := parseRemote(location); ok {
		r.name = origin.name()
		r.mirror = newMirror(origin, opts, progress)
		find = r.mirror.folder
	}
	r.reader = &reader{source: r.name, cache: opts.Cache, diffs: opts.Diffs, find: find, progress: progress}
	return r
}

func (r *repository) evidence(ctx context.Context, q work.Query) ([]work.Evidence, error) {
	r.reader.asking.Add(1)
	defer r.reader.asking.Add(-1)
	var found []work.Evidence
	err := r.read(ctx, func(s *snapshot) error {
		pieces, err := r.reader.pieces(ctx, s, q.Span)
		if err != nil {
			return err
		}
		chosen := selectPieces(pieces, q, s.mailmap)
		err = r.reader.addDiffstats(ctx, s.folder, chosen, pieces)
		for _, p := range chosen {
			found = append(found, p.Evidence)
		}
		return err
	})
	return found, err
}

// authors returns a slice that is shared and must not be changed.
func (r *repository) authors(ctx context.Context) ([]work.Author, error) {
	var authors []work.Author
	err := r.read(ctx, func(s *snapshot) error {
		authors = s.authors()
		return nil
	})
	return authors, err
}

func (r *repository) check(ctx context.Context) work.Check {
	check := work.Check{Subject: "git " + r.name}
	err := r.read(ctx, func(s *snapshot) error {
		switch {
		case len(s.byTime) == 0:
			check.Problem, check.Fix = "it has no commits yet", "Check that this is the repository you meant."
		case s.refs.shallow != "":
			check.Problem, check.Fix = "it is a shallow clone, so older commits are missing", "Run git fetch --unshallow in it."
		}
		check.Warning = check.Problem != ""
		return nil
	})
	if err != nil {
		return failedCheck(r.name, err)
	}
	return check
}

func failedCheck(name string, err error) work.Check {
	check := work.Check{Subject: "git " + name, Problem: err.Error(), Fix: "Check that git can read it as the user who runs Daybook."}
	if known, ok := errors.AsType[problem](err); ok {
		check.Fix = known.fix
	}
	return check
}

// read calls use with the repository as it is now. A mirror that cannot be read is made anew.
func (r *repository) read(ctx context.Context, use func(*snapshot) error) error {
	attempt := func() error {
		s, err := r.reader.current(ctx)
		if err != nil {
			return err
		}
		return use(s)
	}
	if r.mirror == nil {
		return attempt()
	}
	fetchErr := r.mirror.update(ctx)
	err := attempt()
	if err != nil && fetchErr == nil && ctx.Err() == nil {
		fetchErr = r.mirror.reclone(ctx)
		err = attempt()
	}
	if fetchErr != nil {
		return fetchErr
	}
	return err
}

// selectPieces copies out what the query asks for. One person gets a piece once,
// even if it names them under two addresses, and gets their own commits instead of a squash of them.
func selectPieces(pieces []piece, q work.Query, names mailmap) []piece {
	own := work.Identity{Emails: slices.Clone(q.Who.Emails)}
	for _, address := range q.Who.Emails {
		own.Emails = append(own.Emails, names.resolve(newSignature("", address)).email)
	}
	var found []piece
	for i := range pieces {
		for _, c := range pieces[i].credits {
			samePerson := func(other credit) bool {
				if q.Everyone {
					return other.person == c.person
				}
				return own.Uses(other.person) || q.Who.Uses(other.signedAs) || other.login != "" && strings.EqualFold(other.login, q.Who.Accounts["github"])
			}
			if !samePerson(c) || slices.ContainsFunc(pieces[i].repeats, samePerson) {
				continue
			}
			e := pieces[i]
			e.ID, e.Person, e.Joint = c.id, c.person, c.joint
			e.At, e.Ties, e.Tags = e.At.In(q.Span.From.Location()), slices.Clone(e.Ties), slices.Clone(e.Tags)
			found = append(found, e)
			if !q.Everyone {
				break
			}
		}
	}
	return found
}
