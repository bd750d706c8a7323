package postgres

import (
	"fmt"
	"iter"
	"strings"

	"github.com/jackc/pgx/v5"

	"daybook/store"
)

// A scan's pages grow, since most scans stop early and the rest are long.
const firstPage, largestPage = 32, 512

// reader is a store.Reader of what the database holds.
type reader struct{ session }

func (r *reader) Get(table string, key store.Key, id string) ([]byte, bool) {
	values := query(&r.session, pgx.RowTo[[]byte], `SELECT value FROM daybook_rows WHERE tbl = $1 AND key = $2 AND id = $3`,
		[]byte(table), []byte(key), []byte(id))
	if len(values) == 0 {
		return nil, false
	}
	return values[0], true
}

func (r *reader) Scan(table string, key store.Key, ids store.Range) iter.Seq[store.Row] {
	return pages(&r.session, func(last *store.Row, size int) []store.Row {
		sql, args := pageQuery(table, key, ids, last)
		return query(&r.session, scanRow, fmt.Sprint(sql, " LIMIT ", size), args...)
	})
}

// pages yields the items of one page after another, until the transaction fails.
func pages[T any](s *session, after func(last *T, size int) []T) iter.Seq[T] {
	return func(yield func(T) bool) {
		var last *T
		for size := firstPage; ; size = min(4*size, largestPage) {
			page := after(last, size)
			for _, item := range page {
				if s.err != nil || !yield(item) {
					return
				}
			}
			if len(page) < size {
				return
			}
			last = &page[size-1]
		}
	}
}

func pageQuery(table string, key store.Key, ids store.Range, last *store.Row) (sql string, args []any) {
	arg := func(value string) string {
		args = append(args, []byte(value))
		return fmt.Sprint("$", len(args))
	}
	beyond, order := " > ", " ORDER BY key, id"
	if ids.Reverse {
		beyond, order = " < ", " ORDER BY key DESC, id DESC"
	}
	from, to := bounds(ids)
	sql = "SELECT key, id, value FROM daybook_rows WHERE tbl = " + arg(table) + " AND id >= " + arg(from)
	if to != "" {
		sql += " AND id < " + arg(to)
	}
	if key != "" {
		sql += " AND key = " + arg(string(key))
	}
	switch {
	case last == nil:
	case key != "":
		sql += " AND id" + beyond + arg(last.ID)
	default:
		sql += " AND (key, id)" + beyond + "(" + arg(string(last.Key)) + ", " + arg(last.ID) + ")"
	}
	return sql + order, args
}

// bounds folds a range's prefix into its ends. An empty to is no end.
func bounds(ids store.Range) (from, to string) {
	from, to = max(ids.From, ids.Prefix), ids.To
	end := []byte(ids.Prefix)
	for len(end) > 0 && end[len(end)-1] == 0xff {
		end = end[:len(end)-1]
	}
	if len(end) > 0 {
		end[len(end)-1]++
		if to == "" || string(end) < to {
			to = string(end)
		}
	}
	return from, to
}

func contains(ids store.Range, id string) bool {
	return strings.HasPrefix(id, ids.Prefix) && id >= ids.From && (ids.To == "" || id < ids.To)
}

func scanRow(row pgx.CollectableRow) (store.Row, error) {
	var key, id, value []byte
	err := row.Scan(&key, &id, &value)
	return store.Row{Key: store.Key(key), ID: string(id), Value: value}, err
}

// Tables hops along the index from one name to the next.
func (r *reader) Tables() (names []string) {
	for _, name := range query(&r.session, pgx.RowTo[[]byte], `
		WITH RECURSIVE names AS (
			(SELECT tbl FROM daybook_rows ORDER BY tbl LIMIT 1)
			UNION ALL
			SELECT (SELECT tbl FROM daybook_rows WHERE tbl > names.tbl ORDER BY tbl LIMIT 1) FROM names WHERE tbl IS NOT NULL)
		SELECT tbl FROM names WHERE tbl IS NOT NULL`) {
		names = append(names, string(name))
	}
	return names
}

func (r *reader) Job(id string) (store.JobRecord, bool) {
	for _, job := range r.selectJobs(`id = $1`, []byte(id)) {
		return job.JobRecord, true
	}
	return store.JobRecord{}, false
}

func (r *reader) Jobs(states ...store.JobState) iter.Seq[store.JobRecord] {
	return pages(&r.session, func(last *store.JobRecord, size int) (page []store.JobRecord) {
		from := []byte{}
		if last != nil {
			from = []byte(last.ID + "\x00")
		}
		for _, job := range r.selectJobs(`id >= $1 AND (coalesce(cardinality($2::text[]), 0) = 0 OR state = ANY($2)) ORDER BY id LIMIT $3`, from, states, size) {
			page = append(page, job.JobRecord)
		}
		return page
	})
}

func (r *reader) ScrubPending() bool {
	return len(query(&r.session, pgx.RowTo[int64], `SELECT id FROM daybook_scrubs LIMIT 1`)) > 0
}
