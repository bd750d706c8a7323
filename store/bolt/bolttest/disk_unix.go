//go:build unix

package bolttest

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// RanAlone runs the test again in a process of its own, and is false only there.
// A test that calls LimitFiles needs it, or the limit would also stop go test's own log.
func RanAlone(t *testing.T) bool {
	if os.Getenv("DAYBOOK_TEST_ALONE") != "" {
		return false
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "DAYBOOK_TEST_ALONE=1")
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return true
}

// LimitFiles stands in for a full disk: until lift is called, this process can write no file beyond size.
func LimitFiles(t *testing.T, size uint64) (lift func()) {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	var usual syscall.Rlimit
	must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: usual.Max}))
	return func() { must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }
}
