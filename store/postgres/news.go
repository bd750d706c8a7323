package postgres

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"daybook/store"
	"daybook/store/internal/engine"
	"daybook/store/retry"
)

// notice tells every replica to look now at what it would otherwise find by polling.
// Notices follow their commit: NOTIFY inside transactions makes them commit one at a time.
type notice struct{ topic, text string }

const ourTopic = "daybook"

var (
	jobMoved = notice{ourTopic, "moved"}
	timerSet = notice{ourTopic, "timer"}
)

func fenced(token int64) notice { return notice{ourTopic, strconv.FormatInt(token, 10)} }

func ticketIn(queue store.Queue) notice {
	return notice{"river_insert", fmt.Sprintf(`{"queue": %q}`, queue)}
}

// outbox gathers the notices of many commits, each once.
type outbox struct {
	mu      sync.Mutex
	notices map[notice]bool
	filled  engine.Signal
}

func (o *outbox) add(notices ...notice) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, n := range notices {
		if o.notices == nil {
			o.notices = map[notice]bool{}
			o.filled.Send()
		}
		o.notices[n] = true
	}
}

func (o *outbox) take() (notices map[notice]bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	notices, o.notices = o.notices, nil
	return notices
}

func (s *Store) announce() {
	for {
		filled := s.outbox.filled.Next()
		s.sendNews(s.open)
		if !retry.SleepOrWake(s.open, time.Hour, filled) {
			return
		}
	}
}

func (s *Store) sendNews(ctx context.Context) {
	var channels, texts []string
	for n := range s.outbox.take() {
		channels, texts = append(channels, s.schema+"."+n.topic), append(texts, n.text)
	}
	if channels != nil {
		// A lost notice costs one round of polling.
		_, _ = s.pool.Exec(ctx, `SELECT pg_notify(channel, text) FROM unnest($1::text[], $2::text[]) AS n (channel, text)`, channels, texts)
	}
}

// listen acts on notices until its connection fails.
func (s *Store) listen() {
	conn, err := pgx.ConnectConfig(s.open, s.pool.Config().ConnConfig)
	if err != nil {
		return
	}
	defer conn.Close(s.open)
	if _, err := conn.Exec(s.open, "LISTEN "+pgx.Identifier{s.schema + "." + ourTopic}.Sanitize()); err != nil {
		return
	}
	s.timerSet.Send()
	s.interruptFenced(s.open)
	for {
		heard, err := conn.WaitForNotification(s.open)
		if err != nil {
			return
		}
		switch heard.Payload {
		case jobMoved.text:
			s.progress.Send()
		case timerSet.text:
			s.timerSet.Send()
		default:
			token, _ := strconv.ParseInt(heard.Payload, 10, 64)
			s.live.interrupt(token)
		}
	}
}
