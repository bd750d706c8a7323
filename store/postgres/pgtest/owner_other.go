//go:build !unix

package pgtest

import (
	"fmt"
	"syscall"
)

func handOver(string) (*syscall.SysProcAttr, error) {
	return nil, fmt.Errorf("%w that tests can start on this system", errAbsent)
}
