//go:build !unix

package bolt

import "io/fs"

// keepOwner has nothing to do where a new file inherits its folder's rights.
func keepOwner(string, fs.FileInfo) error { return nil }

// roomForCopy is none where an open file cannot be replaced.
func roomForCopy(string) int64 { return 0 }
