// Package backup copies a store's rows and unfinished jobs to a file and back.
// The file names no database: it is gzipped JSON Lines, a header, then rows,
// then jobs, then the SHA-256 of all the lines before.
package backup

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"daybook/store"
)

// maxLine is far above any row, and bounds what a foreign file can make us hold.
const maxLine = 256 << 20

// What can be wrong with a file. Match them with errors.Is.
var (
	ErrNotBackup = errors.New("it is not a Daybook backup")
	ErrDamaged   = errors.New("the backup is damaged or cut short; use another")
)

// Summary describes a backup.
type Summary struct {
	Taken  time.Time `json:"taken"`
	Rows   int       `json:"rows"`
	Jobs   int       `json:"jobs"`
	SHA256 string    `json:"sha256"`
}

type header struct {
	// Format is the newest that any row may be in. The rows are copied as they are, and migrated after a restore.
	Format int       `json:"daybook_backup"`
	Taken  time.Time `json:"taken"`
	Store  string    `json:"store,omitempty"`
}

// A line is a row, a job or the checksum.
type line struct {
	Table string          `json:"table,omitempty"`
	Key   store.Key       `json:"key,omitempty"`
	ID    string          `json:"id,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// Bytes stands in for the key, id and value where JSON cannot carry them.
	Bytes  *[3][]byte `json:"bytes,omitempty"`
	Job    *store.Job `json:"job,omitempty"`
	SHA256 string     `json:"sha256,omitempty"`
}

func lineOf(table string, row store.Row) line {
	if utf8.ValidString(string(row.Key)) && utf8.ValidString(row.ID) && json.Valid(row.Value) {
		return line{Table: table, Key: row.Key, ID: row.ID, Value: row.Value}
	}
	return line{Table: table, Bytes: &[3][]byte{[]byte(row.Key), []byte(row.ID), row.Value}}
}

func (l line) row() store.Row {
	if b := l.Bytes; b != nil {
		return store.Row{Key: store.Key(b[0]), ID: string(b[1]), Value: b[2]}
	}
	return store.Row{Key: l.Key, ID: l.ID, Value: l.Value}
}

// Write dumps one snapshot, which holds up no update.
func Write(ctx context.Context, db store.Store, w io.Writer, now time.Time) (Summary, error) {
	packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
	sum, summary := sha256.New(), Summary{Taken: now.UTC()}
	lines := json.NewEncoder(io.MultiWriter(packed, sum))
	lines.SetEscapeHTML(false)
	err := db.View(ctx, func(r store.Reader) error {
		info := store.InfoOf(r)
		if err := errors.Join(Whole(r), lines.Encode(header{max(info.Target, 1), summary.Taken, info.ID})); err != nil {
			return err
		}
		for _, table := range r.Tables() {
			for row := range r.Scan(table, "", store.Range{}) {
				if err := errors.Join(ctx.Err(), lines.Encode(lineOf(table, row))); err != nil {
					return err
				}
				summary.Rows++
			}
		}
		for job := range r.Jobs(store.Queued, store.Running, store.NeedsOperator) {
			if err := lines.Encode(line{Job: &job.Job}); err != nil {
				return err
			}
			summary.Jobs++
		}
		return nil
	})
	if err != nil {
		return Summary{}, err
	}
	summary.SHA256 = hex.EncodeToString(sum.Sum(nil))
	return summary, errors.Join(lines.Encode(line{SHA256: summary.SHA256}), packed.Close())
}

// Verify reads a backup to its end.
func Verify(ctx context.Context, r io.Reader) (Summary, error) {
	return read(ctx, r, func(line) error { return nil })
}

// readHeader reads a backup's first line, at which it leaves the scanner.
func readHeader(r io.Reader) (head header, lines *bufio.Scanner, err error) {
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return head, nil, fmt.Errorf("%w (%w)", ErrNotBackup, err)
	}
	lines = bufio.NewScanner(unpacked)
	lines.Buffer(make([]byte, 1<<16), maxLine)
	switch {
	case lines.Scan() && json.Unmarshal(lines.Bytes(), &head) == nil && head.Format > 0:
		return head, lines, nil
	case lines.Err() != nil:
		return head, nil, ErrDamaged
	default:
		return head, nil, ErrNotBackup
	}
}

func read(ctx context.Context, r io.Reader, take func(line) error) (Summary, error) {
	head, lines, err := readHeader(r)
	if err := cmp.Or(err, store.RefuseNewer(head.Format)); err != nil {
		return Summary{}, err
	}
	sum := sha256.New()
	hash := func() { sum.Write(lines.Bytes()); sum.Write([]byte{'\n'}) }
	summary := Summary{Taken: head.Taken}
	for hash(); lines.Scan(); hash() {
		var l line
		switch err := json.Unmarshal(lines.Bytes(), &l); {
		case err != nil:
			return Summary{}, ErrDamaged
		case l.SHA256 != "":
			if l.SHA256 != hex.EncodeToString(sum.Sum(nil)) || lines.Scan() || lines.Err() != nil {
				return Summary{}, ErrDamaged
			}
			summary.SHA256 = l.SHA256
			return summary, nil
		case l.Job != nil:
			summary.Jobs++
		default:
			summary.Rows++
		}
		if err := errors.Join(ctx.Err(), take(l)); err != nil {
			return Summary{}, err
		}
	}
	return Summary{}, ErrDamaged
}
