package binary

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
)

// Timeout is how long a process may take to start, on a slow and busy machine.
const Timeout = time.Minute

// Process is one run of `daybook serve`. It is killed when the test ends.
type Process struct {
	Started time.Time

	command *exec.Cmd
	log     *log
	ended   chan struct{}
	err     error
}

// Start starts a process and does not wait for it.
func (in *Installation) Start() *Process {
	in.t.Helper()
	p := &Process{Started: time.Now(), command: in.Command("serve"), log: &log{serving: make(chan struct{})}, ended: make(chan struct{})}
	p.command.Stdout, p.command.Stderr = p.log, p.log
	p.command.WaitDelay = time.Second // a git that it started may hold the log open
	require.NoError(in.t, p.command.Start())
	go func() {
		defer close(p.ended)
		p.err = p.command.Wait()
	}()
	in.t.Cleanup(p.Kill)
	return p
}

// Serve starts a process and waits until it is serving. Its sockets connect a moment later, which the fakes' acts wait for.
func (in *Installation) Serve() *Process {
	in.t.Helper()
	p := in.Start()
	require.NoError(in.t, p.Ready())
	return p
}

// Ready waits until the process says that it is serving.
func (p *Process) Ready() error {
	select {
	case <-p.log.serving:
		return nil
	case <-p.ended:
		return fmt.Errorf("daybook ended before serving (%v):\n%s", p.command.ProcessState, p.Log())
	case <-time.After(Timeout):
		return fmt.Errorf("daybook is not serving yet:\n%s", p.Log())
	}
}

// URL is the address of a path, such as /slack/events, on a process that is Ready.
func (p *Process) URL(path string) string { return "http://" + p.log.address + path }

// ID is the process id.
func (p *Process) ID() int { return p.command.Process.Pid }

// Log is all that the process has printed.
func (p *Process) Log() string {
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	return p.log.text.String()
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.command.Process.Signal(signal) }

// Wait waits for the process to end, and returns an error unless its status was 0.
func (p *Process) Wait() error {
	<-p.ended
	return p.err
}

// Kill sends SIGKILL and waits.
func (p *Process) Kill() {
	p.Signal(os.Kill)
	<-p.ended
}

// Stop sends SIGTERM and waits.
func (p *Process) Stop() error {
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

type log struct {
	serving chan struct{}
	address string // set before serving closes

	mu   sync.Mutex
	text bytes.Buffer
}

var servingLine = regexp.MustCompile(`serving.* listen=(\S+)\s`)

func (l *log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text.Write(p)
	if l.address == "" {
		if found := servingLine.FindSubmatch(l.text.Bytes()); found != nil {
			l.address = string(found[1])
			close(l.serving)
		}
	}
	return len(p), nil
}
