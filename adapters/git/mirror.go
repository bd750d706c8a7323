package git

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	defaultFetchEvery = 10 * time.Second
	// fetchWait is how long a query waits for a fetch before it makes do with the mirror.
	fetchWait = 20 * time.Second
	// fetchLimit ends a fetch over a connection that has died silently.
	fetchLimit = 10 * time.Minute
	// recloneEvery limits how often a broken mirror is cloned again, in case that does not help.
	recloneEvery = 10 * time.Minute
)

// mirror is a disposable bare copy of a remote repository.
type mirror struct {
	transport
	dir   string
	every time.Duration

	flights    singleflight.Group
	last       atomic.Pointer[fetch]
	reclonedAt time.Time // used only within a flight
}

// fetch is the outcome of the last clone or fetch.
type fetch struct {
	ended time.Time
	err   error
}

func newMirror(origin remote, opts Options, progress func(string)) *mirror {
	cache := cmp.Or(opts.Cache, filepath.Join(os.TempDir(), "daybook-"+rand.Text())) // for a user with no home
	if absolute, err := filepath.Abs(cache); err == nil {
		cache = absolute
	}
	digest := sha256.Sum256([]byte(origin.url))
	return &mirror{
		transport: newTransport(origin, opts.Hosts, progress),
		dir:       filepath.Join(cache, fmt.Sprintf("%x.git", digest[:12])),
		every:     cmp.Or(opts.FetchEvery, defaultFetchEvery),
	}
}

func (m *mirror) folder() (folder, error) {
	f, ok := folderAt(m.dir)
	if !ok {
		return f, errors.New("the mirror is missing")
	}
	f.name = m.origin.name()
	return f, nil
}

// update fetches, unless that was tried a moment ago: then it repeats that outcome.
func (m *mirror) update(ctx context.Context) error {
	if last := m.last.Load(); last != nil && time.Since(last.ended) < m.every {
		return last.err
	}
	wait := timeout
	if _, err := m.folder(); err == nil {
		wait = fetchWait
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	err := m.runShared(waiting, func(ctx context.Context) error {
		if _, err := m.folder(); err != nil {
			return m.clone(ctx)
		}
		ctx, cancel := context.WithTimeout(ctx, fetchLimit)
		defer cancel()
		err := m.run(ctx, "--git-dir="+m.dir, "fetch", "--quiet", "--prune", "--no-write-fetch-head", "--no-recurse-submodules",
			"--", m.origin.url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
		if _, remoteFault := errors.AsType[problem](err); err != nil && !remoteFault && ctx.Err() == nil {
			return m.cloneAgain(ctx, err)
		}
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return problem{m.origin.host + " is slow to answer, so the newest commits may be missing", "Check the network and the server."}
	}
	return err
}

// reclone replaces a mirror that cannot be read.
func (m *mirror) reclone(ctx context.Context) error {
	return m.runShared(ctx, func(ctx context.Context) error { return m.cloneAgain(ctx, nil) })
}

func (m *mirror) runShared(ctx context.Context, do func(context.Context) error) error {
	_, err := share(ctx, &m.flights, "", func(ctx context.Context) (struct{}, error) {
		err := do(ctx)
		m.last.Store(&fetch{time.Now(), err})
		return struct{}{}, err
	})
	return err
}

// cloneAgain clones, or returns cause if that was done lately and has not helped.
func (m *mirror) cloneAgain(ctx context.Context, cause error) error {
	if time.Since(m.reclonedAt) < recloneEvery && exists(m.dir) {
		return cause
	}
	err := m.clone(ctx)
	if err == nil {
		m.reclonedAt = time.Now()
	}
	return err
}

// clone works beside the mirror and takes its place only when whole.
func (m *mirror) clone(ctx context.Context) error {
	if err := m.origin.supported(); err != nil {
		return err
	}
	scratch, err := m.scratch()
	if err != nil {
		return needsOperator("the mirror cannot be made: "+err.Error(), "Let Daybook write to its cache folder.")
	}
	defer os.RemoveAll(scratch)
	m.progress("cloning")
	defer m.progress("")
	fresh := filepath.Join(scratch, "new")
	if err := m.run(ctx, "clone", "--bare", "--progress", "--template=", "--", m.origin.url, fresh); err != nil {
		return err
	}
	_ = os.Rename(m.dir, filepath.Join(scratch, "old"))
	if err := os.Rename(fresh, m.dir); err != nil && !exists(m.dir) { // another process may have been quicker
		return err
	}
	return nil
}

// scratch makes a private folder for a clone, and clears away those of clones that were killed.
func (m *mirror) scratch() (string, error) {
	cache := filepath.Dir(m.dir)
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	pattern := filepath.Base(m.dir) + ".part*"
	abandoned, _ := filepath.Glob(filepath.Join(cache, pattern))
	for _, dir := range abandoned {
		if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > timeout {
			_ = os.RemoveAll(dir)
		}
	}
	return os.MkdirTemp(cache, pattern)
}
