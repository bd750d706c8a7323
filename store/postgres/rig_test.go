package postgres

import (
	"context"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/postgres/pgtest"
)

var server pgtest.Server

func TestMain(m *testing.M) {
	defer server.Stop()
	m.Run()
}

const counts store.Table[int] = "counts"

// brisk notices a silent replica within a second.
var brisk = timing{beat: 100 * time.Millisecond, silence: time.Second, idle: time.Second}

func replica(t testing.TB, address string) *Store {
	return replicaWith(t, address, defaultTiming())
}

func replicaWith(t testing.TB, address string, timing timing) *Store {
	t.Helper()
	s, err := open(t.Context(), address, time.Now, timing, false)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func update(t testing.TB, s store.Store, key store.Key, fn func(store.Tx)) {
	t.Helper()
	assert.NoError(t, s.Update(t.Context(), key, func(tx store.Tx) error { fn(tx); return nil }))
}

func enqueue(t testing.TB, s store.Store, id string) {
	t.Helper()
	update(t, s, "mei", func(tx store.Tx) { tx.Enqueue(store.Job{ID: id, Queue: "q", Key: "mei"}) })
}

func increment(tx store.Tx, id string) {
	n, _ := counts.Get(tx, tx.Key(), id)
	counts.Put(tx, id, n+1)
}

func count(t *testing.T, s *Store, key store.Key, id string) (n int) {
	t.Helper()
	require.NoError(t, s.View(t.Context(), func(r store.Reader) error { n, _ = counts.Get(r, key, id); return nil }))
	return n
}

func execute(t *testing.T, s *Store, sql string) {
	t.Helper()
	_, err := s.pool.Exec(t.Context(), sql)
	require.NoError(t, err)
}

func work(t testing.TB, s store.Store, workers int, handle store.Handler) {
	stopped := make(chan error, 1)
	go func() { stopped <- s.Work(t.Context(), "q", workers, handle) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
}

// call is a handler that waits for its context to end, or for an answer.
type call struct {
	store.Claim
	ctx    context.Context
	answer chan error
}

func hold(t testing.TB, s *Store) <-chan call {
	calls := make(chan call, 10)
	work(t, s, 2, func(ctx context.Context, claim store.Claim) (err error) {
		c := call{claim, ctx, make(chan error, 1)}
		calls <- c
		select {
		case err = <-c.answer:
		case <-ctx.Done():
		case <-t.Context().Done():
		}
		return err
	})
	return calls
}

func receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(2 * time.Minute):
		t.Fatal("waited in vain")
	}
	return value
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 10*time.Millisecond)
}

// link stands between a replica and the server. While a direction is locked
// nothing passes and nothing closes, as if the replica were frozen.
type link struct {
	address  string
	up, down sync.RWMutex

	mu    sync.Mutex
	conns []net.Conn
}

func newLink(t testing.TB, address string) *link {
	const socket = ".s.PGSQL.5432"
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	dir, err := os.MkdirTemp("/tmp", "link")
	require.NoError(t, err)
	listener, err := net.Listen("unix", filepath.Join(dir, socket))
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close(); os.Remove(dir) })
	l := &link{address: "postgres://daybook@" + parsed.Path + "?port=5432&host=" + dir}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("unix", filepath.Join(parsed.Query().Get("host"), socket))
			if err != nil {
				near.Close()
				continue
			}
			l.mu.Lock()
			l.conns = append(l.conns, near)
			l.mu.Unlock()
			go pass(far, near, &l.up)
			go pass(near, far, &l.down)
		}
	}()
	return l
}

func pass(to io.WriteCloser, from io.Reader, gate *sync.RWMutex) {
	defer to.Close()
	for buffer := make([]byte, 8192); ; {
		n, err := from.Read(buffer)
		gate.RLock()
		_, _ = to.Write(buffer[:n])
		gate.RUnlock()
		if err != nil {
			return
		}
	}
}

func (l *link) freeze() { l.up.Lock(); l.down.Lock() }
func (l *link) thaw()   { l.up.Unlock(); l.down.Unlock() }

func (l *link) cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		conn.Close()
	}
}

func issue(t *testing.T, s *Store) {
	_, err := s.issueTickets(t.Context())
	require.NoError(t, err)
}
