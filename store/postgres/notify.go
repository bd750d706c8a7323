package postgres

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"daybook/store/internal/engine"
	"daybook/store/retry"
)

// A notification tells every replica to look now at what it would otherwise find by polling.
// It is sent after its commit, because NOTIFY inside transactions makes them commit one at a time.
type notification string

const (
	jobMoved notification = "moved"
	jobDue   notification = "due" // now or soon
)

func fenced(token int64) notification { return notification(strconv.FormatInt(token, 10)) }

// notifier gathers the notifications of many commits, each once.
type notifier struct {
	mu      sync.Mutex
	pending map[notification]bool
	filled  engine.Signal
}

func (n *notifier) add(what notification) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.pending == nil {
		n.pending = map[notification]bool{}
		n.filled.Send()
	}
	n.pending[what] = true
}

func (n *notifier) take() []notification {
	n.mu.Lock()
	defer n.mu.Unlock()
	taken := slices.Collect(maps.Keys(n.pending))
	n.pending = nil
	return taken
}

// notify passes on what a commit did. A replica gives its own jobs their tickets; a command asks one to.
func (s *Store) notify(all []notification) {
	for _, what := range all {
		if what == jobDue && s.dispatching.Load() {
			s.due.Send()
		} else {
			s.notifier.add(what)
		}
	}
}

func (s *Store) channel() string { return s.schema + ".daybook" }

func (s *Store) sendNotifications() {
	for {
		filled := s.notifier.filled.Next()
		s.flushNotifications(s.open)
		if !retry.SleepOrWake(s.open, time.Hour, filled) {
			return
		}
	}
}

func (s *Store) flushNotifications(ctx context.Context) {
	if pending := s.notifier.take(); pending != nil {
		// A lost notification costs one round of polling.
		_, _ = s.pool.Exec(ctx, `SELECT pg_notify($1, unnest($2::text[]))`, s.channel(), pending)
	}
}

// listen acts on notifications until its connection fails.
func (s *Store) listen() {
	conn, err := pgx.ConnectConfig(s.open, s.pool.Config().ConnConfig)
	if err != nil {
		return
	}
	defer conn.Close(s.open)
	if _, err := conn.Exec(s.open, "LISTEN "+pgx.Identifier{s.channel()}.Sanitize()); err != nil {
		return
	}
	s.due.Send()
	s.interruptFenced(s.open)
	for {
		heard, err := conn.WaitForNotification(s.open)
		if err != nil {
			return
		}
		switch notification(heard.Payload) {
		case jobMoved:
			s.progress.Send()
		case jobDue:
			s.due.Send()
		default:
			token, _ := strconv.ParseInt(heard.Payload, 10, 64)
			s.live.interrupt(token)
		}
	}
}
