package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"daybook/store/retry"
)

// problem is an error that someone can fix.
type problem struct{ what, fix string }

func (p problem) Error() string { return p.what }

func needsOperator(what, fix string) error { return retry.NeedsOperator(problem{what, fix}) }

// environment is the process's, less every GIT_ variable that does not start with a kept prefix.
func environment(kept ...string) []string {
	kept = append(kept, "GIT_EXEC_PATH=")
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") &&
			!slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	return append(env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0")
}

// userConfig are the variables that say where the user's git configuration is.
func userConfig() []string {
	return []string{"GIT_CONFIG_GLOBAL=", "GIT_CONFIG_SYSTEM=", "GIT_CONFIG_NOSYSTEM=", "GIT_CONFIG_COUNT=", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_"}
}

// command prepares a plumbing command that reads the repository. Plumbing ignores most
// configuration; the rest, which could rewrite history or run a program, is switched off here.
// Naming the folder outright also lets git read a repository that another user owns.
func (f folder) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--git-dir=" + f.gitDir, "-c", "core.fsmonitor=false", "-c", "core.useReplaceRefs=false", "-c", "core.warnAmbiguousRefs=false",
	}, args...)...)
	cmd.Dir = f.gitDir
	cmd.Env = append(environment(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE="+os.DevNull, "GIT_INDEX_FILE="+f.path("no-index"),
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_FLUSH=0")
	return cmd
}

// stream runs a command on the input lines and hands each record of its output to each.
func (f folder) stream(ctx context.Context, input []string, end byte, each func(record string), args ...string) error {
	var stderr bytes.Buffer
	cmd := f.command(ctx, args...)
	cmd.Stderr = &stderr
	if len(input) > 0 {
		cmd.Stdin = strings.NewReader(strings.Join(input, "\n") + "\n")
	}
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return failure(err, "")
	}
	for out := bufio.NewReaderSize(pipe, 64<<10); err == nil; {
		var record string
		record, err = out.ReadString(end)
		if record != "" {
			each(strings.TrimSuffix(record, string(end)))
		}
	}
	if waitErr := cmd.Wait(); waitErr != nil || !errors.Is(err, io.EOF) {
		return failure(cmp.Or(ctx.Err(), waitErr, err), stderr.String())
	}
	return nil
}

// failure turns a failed command into one line.
func failure(err error, stderr string) error {
	if errors.Is(err, exec.ErrNotFound) {
		return needsOperator("git is not installed", "Install git 2.32 or later.")
	}
	for line := range strings.Lines(stderr) {
		if reason, ok := strings.CutPrefix(line, "fatal: "); ok {
			return fmt.Errorf("git: %s", oneLine(reason, maxTitle))
		}
	}
	return fmt.Errorf("git: %w", err)
}

// timeout bounds a clone or a scan that nobody can cancel.
const timeout = time.Hour

// share runs do once for concurrent callers with the same key. A caller
// whose context ends stops waiting, and the work goes on for the others.
func share[T any](ctx context.Context, group *singleflight.Group, key string, do func(context.Context) (T, error)) (T, error) {
	var zero T
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	outcome := group.DoChan(key, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
		defer cancel()
		return do(ctx)
	})
	select {
	case result := <-outcome:
		return result.Val.(T), result.Err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}
