//go:build unix

package pgtest

import (
	"os"
	"syscall"
)

// handOver says how to run the server's programs in dir: out of reach of
// Ctrl-C, so that they can clear up, and not as root, which PostgreSQL refuses.
func handOver(dir string) (*syscall.SysProcAttr, error) {
	if os.Geteuid() != 0 {
		return &syscall.SysProcAttr{Setpgid: true}, nil
	}
	const nobody = 65534
	return &syscall.SysProcAttr{Setpgid: true, Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}, os.Chown(dir, nobody, nobody)
}
