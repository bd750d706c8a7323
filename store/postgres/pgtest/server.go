// Package pgtest runs a real PostgreSQL server for tests, in a temporary
// folder and reachable only by a socket there. A test binary shares one:
//
//	var server pgtest.Server
//
//	func TestMain(m *testing.M) { defer server.Stop(); m.Run() }
//	func TestX(t *testing.T)    { url := server.Database(t); … }
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Server starts when it is first asked for a database.
type Server struct {
	// Durable leaves fsync on, for benchmarks.
	Durable bool

	once      sync.Once
	err       error
	bin, dir  string
	owner     *syscall.SysProcAttr
	undertake func()
	databases atomic.Int64
}

var errAbsent = errors.New("no PostgreSQL server is installed (Debian: apt-get install postgresql)")

// Database makes an empty database and returns its address. Where PostgreSQL is
// not installed it skips the test, or fails it if DAYBOOK_REQUIRE_POSTGRES is set.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	s.once.Do(func() { s.err = s.create() })
	if errors.Is(s.err, errAbsent) && os.Getenv("DAYBOOK_REQUIRE_POSTGRES") == "" {
		t.Skip(s.err)
	}
	if s.err != nil {
		t.Fatal(s.err)
	}
	name := fmt.Sprint("test", s.databases.Add(1))
	conn, err := pgx.Connect(t.Context(), s.address("postgres"))
	if err == nil {
		defer conn.Close(context.Background())
		_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s.address(name)
}

// Crash stops the server with no checkpoint and no goodbye, as a power cut would.
func (s *Server) Crash() error { return s.run("pg_ctl", "stop", "--mode=immediate") }

// Start starts the server again after Crash, and waits until it answers.
func (s *Server) Start() error {
	options := fmt.Sprintf("-k '%s' -c listen_addresses= -c max_connections=300 -c fsync=%t", s.dir, s.Durable)
	return s.run("pg_ctl", "start", "--log=log", "--options="+options)
}

// Restart is Crash, then Start.
func (s *Server) Restart() error { return errors.Join(s.Crash(), s.Start()) }

// Stop ends the server and removes its folder. That also happens if the test binary dies.
func (s *Server) Stop() {
	if s.undertake != nil {
		s.undertake()
	}
}

func (s *Server) address(database string) string {
	return "postgres://daybook@/" + database + "?sslmode=disable&port=5432&host=" + url.QueryEscape(s.dir)
}

func (s *Server) create() (err error) {
	s.bin, err = findPrograms()
	if err != nil {
		return err
	}
	// Not in TMPDIR, which may be closed to the server's user or too long for a socket's name.
	s.dir, err = os.MkdirTemp("/tmp", "daybook-pg-")
	if err != nil {
		return err
	}
	s.owner, err = handOver(s.dir)
	if err != nil {
		return errors.Join(err, os.Remove(s.dir))
	}
	if err := s.hireUndertaker(); err != nil {
		return err
	}
	if err := s.run("initdb", "--username=daybook", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"); err != nil {
		return err
	}
	return s.Start()
}

// hireUndertaker starts a shell that clears up once our end of its input closes, however that comes about.
func (s *Server) hireUndertaker() error {
	shell := s.command("/bin/sh", "-c", `read _; "$0" stop --mode=immediate; rm -rf "$1"`, filepath.Join(s.bin, "pg_ctl"), s.dir)
	input, err := shell.StdinPipe()
	if err != nil {
		return err
	}
	s.undertake = func() { input.Close(); _ = shell.Wait() }
	return shell.Start()
}

func (s *Server) run(program string, args ...string) error {
	if output, err := s.command(filepath.Join(s.bin, program), args...).CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, log[max(len(log)-2000, 0):])
	}
	return nil
}

func (s *Server) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.SysProcAttr = s.dir, s.owner
	cmd.Env = []string{"PGDATA=" + filepath.Join(s.dir, "data"), "PATH=/usr/bin:/bin", "LC_ALL=C"}
	return cmd
}

// findPrograms looks on PATH, then where Debian keeps them.
func findPrograms() (string, error) {
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	for _, name := range append([]string{"initdb"}, debian...) {
		if path, err := exec.LookPath(name); err == nil {
			path, err = filepath.EvalSymlinks(path)
			return filepath.Dir(path), err
		}
	}
	return "", errAbsent
}
