package ics

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"daybook/store/retry"
)

const (
	maxBytes = 32 << 20
	loadTime = 30 * time.Second
)

var errTooLarge = retry.Permanent(fmt.Errorf("it is larger than %d MiB", maxBytes>>20))

// A snapshot is a feed, and what tells whether it has changed since.
type snapshot struct {
	feed           *feed
	etag, modified string
}

// load returns the calendar as it is now. Callers at the same time share one read.
func (c *Calendar) load(ctx context.Context) (*feed, error) {
	loaded := c.loading.DoChan("", func() (_ any, err error) {
		// No caller could recover this goroutine's panic, and anyone may have written the file.
		defer func() {
			if recover() != nil {
				err = retry.Permanent(errors.New("the calendar could not be parsed"))
			}
		}()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTime)
		defer cancel()
		now, err := c.read(ctx)
		if err == nil {
			c.last = now
		}
		return now.feed, err
	})
	select {
	case result := <-loaded:
		feed, _ := result.Val.(*feed)
		return feed, result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *Calendar) read(ctx context.Context) (snapshot, error) {
	if c.options.Untrusted || strings.Contains(c.location, "://") {
		return c.download(ctx)
	}
	info, err := os.Stat(c.location)
	if err != nil {
		return snapshot{}, c.fileError(err)
	}
	if !info.Mode().IsRegular() {
		return snapshot{}, c.fileError(errors.New("not a file"))
	}
	now := snapshot{feed: c.last.feed, modified: fmt.Sprint(info.ModTime().UnixNano(), info.Size())}
	if now.modified == c.last.modified {
		return now, nil
	}
	file, err := os.Open(c.location)
	if err != nil {
		return snapshot{}, c.fileError(err)
	}
	defer file.Close()
	content, err := readAll(file)
	if err == nil {
		now.feed, err = parseFeed(content)
	}
	return now, err
}

// fileError names the path only if its folder exists: it may be a secret URL that lacks its scheme.
func (c *Calendar) fileError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if _, missing := os.Stat(filepath.Dir(c.location)); missing != nil {
		return retry.NeedsOperator(fmt.Errorf("the calendar's folder cannot be opened (a URL must start with https://): %w", err))
	}
	return retry.NeedsOperator(fmt.Errorf("%s: %w", c.location, err))
}

func readAll(r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(content) > maxBytes {
		return nil, errTooLarge
	}
	return content, err
}
