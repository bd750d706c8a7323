// Package pack compresses single values with a dictionary, which is what makes small ones shrink.
// Long values get S2 as they are written, for speed. When a store is rewritten, they get Zstandard and the short ones S2.
package pack

import (
	"fmt"
	"slices"

	"github.com/klauspost/compress/s2"
)

// A stored value's first byte says how to read the rest. One that starts with firstPlain or
// above is stored as it is, as all of format 1's are, since they are JSON.
const (
	escaped        = 0 // the value itself, which starts below firstPlain
	withDictionary = 1 // compressed with dictionary1
	tight          = 2 // the same, with Zstandard
	firstPlain     = '\t'
)

const (
	// shortest is the length below which S2 finds nothing to gain.
	shortest = 32
	// shortestAtOnce is the length below which a value waits for a rewrite, since packing it would slow every event.
	shortestAtOnce = 512
)

var dictionary = s2.MakeDictManual([]byte(dictionary1), 0)

// Encode returns the bytes to store for value. They share no memory with it, and are never nil.
func Encode(value []byte) []byte { return encode(value, shortestAtOnce) }

func encode(value []byte, shortest int) []byte {
	if len(value) >= shortest {
		buffer := make([]byte, 1+s2.MaxEncodedLen(len(value)))
		buffer[0] = withDictionary
		size := 1 + len(dictionary.Encode(buffer[1:], value)) //nolint:staticcheck // its successor has no dictionaries
		if size < len(value) {
			return buffer[:size]
		}
	}
	if len(value) > 0 && value[0] < firstPlain {
		return append([]byte{escaped}, value...)
	}
	return append([]byte{}, value...)
}

// Decode returns the value that was stored, which may share its memory.
func Decode(stored []byte) ([]byte, error) {
	switch {
	case len(stored) == 0 || stored[0] >= firstPlain:
		return slices.Clip(stored), nil
	case stored[0] == escaped:
		return slices.Clip(stored[1:]), nil
	case stored[0] == withDictionary:
		return dictionary.Decode(nil, stored[1:])
	case stored[0] == tight:
		return tightDecoder().DecodeAll(stored[1:], nil)
	default:
		return nil, fmt.Errorf("a value names the unknown dictionary %d", stored[0])
	}
}
