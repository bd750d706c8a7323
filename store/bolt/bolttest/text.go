// Package bolttest lets tests look inside a store's file, and run short of disk.
package bolttest

import (
	"encoding/binary"
	"os"
	"strings"
	"testing"

	"daybook/store/internal/pack"
)

// The layout of bbolt's leaf pages.
const (
	headerSize, elementSize = 16, 16
	leafPage, bucketElement = 2, 1
)

// FileText is what someone who held the file at path could read: its bytes, and then every
// value on its pages, live or freed, decompressed. Search it for text that should be gone.
func FileText(t testing.TB, path string) string {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	text.Write(file)
	for page := 0; page < len(file); page += os.Getpagesize() {
		writeValues(&text, file[page:])
	}
	return text.String()
}

func writeValues(text *strings.Builder, page []byte) {
	order := binary.NativeEndian
	if len(page) < headerSize || order.Uint16(page[8:]) != leafPage {
		return
	}
	for n := range int(order.Uint16(page[10:])) {
		element := page[min(headerSize+n*elementSize, len(page)):]
		if len(element) < elementSize {
			return
		}
		start := int(order.Uint32(element[4:])) + int(order.Uint32(element[8:]))
		end := start + int(order.Uint32(element[12:]))
		if end > len(element) {
			return
		}
		stored := element[start:end]
		if order.Uint32(element) == bucketElement { // a small bucket's page follows its header
			writeValues(text, stored[min(headerSize, len(stored)):])
		} else if value, err := pack.Decode(stored); err == nil {
			text.Write(value)
			text.WriteByte('\n')
		}
	}
}
