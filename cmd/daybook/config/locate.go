package config

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"daybook/adapters/git"
)

// IsRemote reports whether a location is a URL, or git's short form host:path.
func IsRemote(location string) bool {
	head, _, found := strings.Cut(location, ":")
	return found && len(head) > 1 && !strings.ContainsAny(head, `/\ `)
}

// Locate reads a path as relative to dir, and ~ as the home folder. It leaves a remote location alone.
func Locate(dir, location string) string {
	if location == "" || IsRemote(location) {
		return location
	}
	if home, err := os.UserHomeDir(); err == nil && (location == "~" || strings.HasPrefix(location, "~/")) {
		return filepath.Join(home, location[1:])
	}
	if filepath.IsAbs(location) {
		return filepath.Clean(location)
	}
	return filepath.Join(dir, location)
}

// IsRepository reports whether a path exists and is in a git repository, or is a folder of them.
func IsRepository(ctx context.Context, path string) bool {
	_, missing := os.Stat(path)
	_, err := git.Roots(ctx, path)
	return missing == nil && err == nil
}
