package pack

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// shortestTight is the stored length below which Zstandard gains too little to be worth its slower reads.
const shortestTight = 256

var tightDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderDictRaw(tight, []byte(dictionary1)), zstd.WithDecoderLowmem(true)) // the options are valid
	return decoder
})

// Repacker packs stored values as tightly as it can. It holds a few megabytes, so keep it only for one rewrite.
type Repacker struct{ encoder *zstd.Encoder }

// NewRepacker makes a Repacker for one goroutine.
func NewRepacker() Repacker {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderDictRaw(tight, []byte(dictionary1)), // the options are valid
		zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20), zstd.WithAllLitEntropyCompression(true))
	return Repacker{encoder}
}

// Repack returns what to store in place of stored, which may be stored itself.
func (r Repacker) Repack(stored []byte) ([]byte, error) {
	if len(stored) > 0 && stored[0] >= firstPlain {
		stored = encode(stored, shortest)
	}
	if len(stored) < shortestTight || stored[0] == tight {
		return stored, nil
	}
	value, err := Decode(stored)
	if err != nil {
		return nil, err
	}
	return r.encoder.EncodeAll(value, []byte{tight}), nil
}
