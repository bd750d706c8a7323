package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"time"

	"daybook/store/retry"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	defaultConnections = 16
	// outage is how long a transaction waits for a database that is away.
	outage = 10 * time.Second
)

// errAddress quotes nothing, since the part at fault may be the password.
var errAddress = errors.New("the PostgreSQL address is not valid: write postgres://user@host:5432/database, " +
	"with any @ / ? # % or space in a password percent-encoded, and check the options and the files that they name")

// poolConfig reads an address. Its connections bear the replica's name, by which others can end them.
func poolConfig(address, replica string, idleLimit time.Duration) (*pgxpool.Config, error) {
	address = strings.TrimSpace(address)
	scheme, rest, _ := strings.Cut(address, "://")
	scheme = strings.ToLower(scheme)
	// With one of these in it, part of a password would pass for a host or database, which errors name.
	if credentials := rest[:max(strings.LastIndex(rest, "@"), 0)]; strings.ContainsAny(credentials, "@/?#") {
		return nil, errAddress
	}
	config, err := pgxpool.ParseConfig(scheme + "://" + rest)
	if err != nil || scheme != "postgres" && scheme != "postgresql" {
		return nil, errAddress
	}
	if !strings.Contains(address, "pool_max_conns=") {
		config.MaxConns = defaultConnections
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 5*time.Second)
	config.ConnConfig.RuntimeParams["application_name"] = replica
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		// Every query here has an index. A plan made while a table was small must not ignore it.
		_, err := conn.Exec(ctx, fmt.Sprintf(`SET idle_in_transaction_session_timeout = %d;
			SET default_transaction_isolation = 'read committed';
			SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off`, idleLimit.Milliseconds()))
		return err
	}
	return config, nil
}

// The server's codes for errors that get their own treatment.
const (
	duplicate        = "23505"
	idleTooLong      = "25P03"
	deadlock         = "40P01"
	diskFull         = "53100"
	lockNotAvailable = "55P03"
)

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// rolledBack reports whether the server undid a transaction that may well succeed when rerun.
// A duplicate is a job that another transaction created first.
func rolledBack(err error) bool {
	code := codeOf(err)
	return code == duplicate || code == deadlock || code == idleTooLong
}

// disconnected reports whether err is a lost connection, or a server that takes none just now.
func disconnected(err error) bool {
	if code := codeOf(err); code != "" {
		return strings.HasPrefix(code, "08") || strings.HasPrefix(code, "57P") || code == "53300"
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// persist repeats try while it asks to be repeated, for as long as an outage may last.
func persist(ctx context.Context, try func() (again bool, err error)) error {
	var since time.Time
	for pause := time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		again, err := try()
		if since.IsZero() {
			since = time.Now()
		}
		if !again || time.Since(since) > outage {
			return err
		}
		if !retry.Sleep(ctx, pause+rand.N(pause)) {
			return fmt.Errorf("%w (after: %w)", ctx.Err(), err)
		}
	}
}
