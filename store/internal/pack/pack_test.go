package pack

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const row = `{"at":"2031-03-10T09:00:00Z","who":"slack:U04QX7B2M","action":"confirm","subject":"2031-03-10","trace":"nvkflvwzltf7"}`

func TestTheDictionaryNeverChanges(t *testing.T) {
	assert.Equal(t, "afaec0611a9854a26ab79cc19c644165e73f32afa0e605bbe01069f0691b2f5d", fmt.Sprintf("%x", sha256.Sum256([]byte(dictionary1))))
}

func TestASmallRowShrinksInARewriteAndAPlainOneIsReadAsItIs(t *testing.T) {
	repacked, err := NewRepacker().Repack(Encode([]byte(row)))
	require.NoError(t, err)
	assert.Less(t, len(repacked), len(row)*3/4)
	plain, err := Decode([]byte(row))
	require.NoError(t, err)
	assert.Equal(t, row, string(plain))
}

func FuzzAnyValueComesBack(f *testing.F) {
	for _, seed := range []string{"", "\x00", "\x01", "\x02{}", "{}", row, "\x01" + row} {
		f.Add([]byte(seed))
	}
	f.Add(bytes.Repeat([]byte(row), 1000))
	f.Fuzz(func(t *testing.T, value []byte) {
		stored := Encode(value)
		require.LessOrEqual(t, len(stored), len(value)+1)
		back, err := Decode(stored)
		require.NoError(t, err)
		require.True(t, bytes.Equal(value, back))
	})
}

func TestARepackedValueIsSmallerAndTheSame(t *testing.T) {
	repacker := NewRepacker()
	for _, hashes := range []int{0, 2, 40} {
		value := []byte(`{"lines":[]}`)
		for i := range hashes {
			value = fmt.Appendf(value, `{"url":"https://github.com/acme/shop/commit/%x"}`, sha256.Sum256([]byte{byte(i)}))
		}
		for _, stored := range [][]byte{value, Encode(value)} {
			repacked, err := repacker.Repack(stored)
			require.NoError(t, err)
			assert.LessOrEqual(t, len(repacked), len(Encode(value))-10*max(hashes-2, 0))
			decoded, err := Decode(repacked)
			require.NoError(t, err)
			assert.Equal(t, value, decoded)
		}
	}
}
