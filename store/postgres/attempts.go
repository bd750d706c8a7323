package postgres

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"

	"daybook/store"
)

// attempts knows this replica's handlers, by token. One is known before its
// claim commits, so that no Cancel can miss it.
type attempts struct {
	mu      sync.Mutex
	byToken map[int64]attempt
}

type attempt struct {
	cancel  context.CancelCauseFunc
	claimed bool
}

func (l *attempts) set(token int64, a attempt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byToken == nil {
		l.byToken = map[int64]attempt{}
	}
	l.byToken[token] = a
}

func (l *attempts) remove(token int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byToken, token)
}

func (l *attempts) interrupt(token int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if a, found := l.byToken[token]; found {
		a.cancel(store.ErrStale)
	}
}

func (l *attempts) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.byToken)
}

func (l *attempts) claimed() (tokens []int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for token, a := range l.byToken {
		if a.claimed {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// interruptFenced stops the attempts that were cancelled or taken over while this replica was not listening.
func (s *Store) interruptFenced(ctx context.Context) {
	tokens := s.live.claimed()
	if tokens == nil {
		return
	}
	db := s.newSession(ctx)
	defer db.release()
	for _, token := range query(&db, pgx.RowTo[int64], `SELECT unnest($1::bigint[]) EXCEPT SELECT ticket FROM daybook_jobs WHERE ticket = ANY($1)`, tokens) {
		s.live.interrupt(token)
	}
}
