package bolt

import (
	"bytes"
	"encoding/binary"
	"strings"
	"time"

	"daybook/store"
)

// The one bucket holds four kinds of entry, told apart by their first byte.
// A name is escaped and terminated, so that keys sort as their parts do.
//
//	a name(state) name(queue) time id   the job index; only queued jobs name their queue
//	j id                                a job's record
//	m word                              facts about the file
//	r name(table) name(key) id          a row
const (
	bucket = "daybook"

	indexSpace = 'a'
	jobSpace   = 'j'
	rowSpace   = 'r'

	formatKey = "mformat"
	scrubKey  = "mscrub"
)

const (
	nameEnd     = "\x00\x01"
	escapedZero = "\x00\xff"
	timeSize    = 12
)

func appendName(key []byte, name string) []byte {
	return append(append(key, strings.ReplaceAll(name, "\x00", escapedZero)...), nameEnd...)
}

func cutName(key []byte) (name string, rest []byte) {
	escaped, rest, _ := bytes.Cut(key, []byte(nameEnd))
	return strings.ReplaceAll(string(escaped), escapedZero, "\x00"), rest
}

func appendTime(key []byte, t time.Time) []byte {
	key = binary.BigEndian.AppendUint64(key, uint64(t.Unix())^1<<63)
	return binary.BigEndian.AppendUint32(key, uint32(t.Nanosecond()))
}

func cutTime(key []byte) (t time.Time, rest []byte) {
	seconds, nanos := binary.BigEndian.Uint64(key)^1<<63, binary.BigEndian.Uint32(key[8:])
	return time.Unix(int64(seconds), int64(nanos)), key[timeSize:]
}

func tablePrefix(table string) []byte {
	return appendName(append(make([]byte, 0, 96), rowSpace), table)
}

func rowKey(table string, key store.Key, id string) []byte {
	return append(appendName(tablePrefix(table), string(key)), id...)
}

func jobKey(id string) []byte { return append([]byte{jobSpace}, id...) }

func statePrefix(state store.JobState) []byte {
	return appendName([]byte{indexSpace}, string(state))
}

func indexPrefix(state store.JobState, queue store.Queue) []byte {
	return appendName(statePrefix(state), string(queue))
}

// span is the keys from low up to, but not including, high.
type span struct{ low, high []byte }

// under spans the keys that begin with prefix, whose first byte is always below 0xff.
func under(prefix []byte) span {
	last := len(prefix) - 1
	for prefix[last] == 0xff {
		last--
	}
	high := bytes.Clone(prefix[:last+1])
	high[last]++
	return span{prefix, high}
}

func rowSpan(table string, key store.Key, ids store.Range) span {
	s := under(rowKey(table, key, ids.Prefix))
	if ids.From > ids.Prefix {
		s.low = rowKey(table, key, ids.From)
	}
	if to := rowKey(table, key, ids.To); ids.To != "" && bytes.Compare(to, s.high) < 0 {
		s.high = to
	}
	return s
}

func (s span) holds(key []byte) bool {
	return bytes.Compare(s.low, key) <= 0 && bytes.Compare(key, s.high) < 0
}

// past is what remains of s once a walk has left done behind.
func (s span) past(done span, reverse bool) span {
	if reverse {
		return span{s.low, done.low}
	}
	return span{done.high, s.high}
}
