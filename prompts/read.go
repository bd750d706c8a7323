package prompts

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Why a reply could not be read. The texts are fit to show to the model on a second try.
var (
	ErrEmpty = errors.New("the reply holds no answer")
	ErrProse = errors.New("the reply is prose, not JSON")
	ErrShape = errors.New("the reply is not the JSON that was asked for")
)

// Limits on a reply, far above any real one.
const (
	maxReplyBytes = 256 << 10
	maxReplyDepth = 32
)

// Reading says what it took to read a reply.
type Reading struct {
	Repaired  bool   // it was not plain, valid JSON of the wanted shape
	Truncated bool   // it was cut off, and only its whole items were kept
	Dropped   int    // list items that made no sense
	Prose     string // with ErrProse: the answer, less reasoning and any half line
}

// Read finds the struct T in a reply, however the model wrapped, misspelt or cut its JSON.
// Keys match ignoring case. A bare string where a struct belongs fills its "text" field.
// Of several answers the last whole one that says anything wins.
func Read[T any](reply Reply) (T, Reading, error) {
	var best T
	text := strings.TrimSpace(reply.Text)
	aside := text == "" && !reply.Truncated // cut-off reasoning holds only guesses
	if aside {
		text = strings.TrimSpace(reply.Reasoning)
	}
	if len(text) > maxReplyBytes {
		return best, Reading{}, fmt.Errorf("%w: it is longer than %d KiB", ErrShape, maxReplyBytes>>10)
	}
	found := findAnswer(text, reply.Truncated)
	reading, bestRank, fault := Reading{Truncated: reply.Truncated}, -1, found.fault
	for _, object := range found.objects {
		var value T
		fit := fitter{}
		if err := fit.decode(object.node, &value, object.source == found.text); err != nil {
			fault = err
			continue
		}
		if rank := rankAnswer(reflect.ValueOf(value), object.truncated); rank >= bestRank {
			best, bestRank = value, rank
			plain := object.valid && object.source == strings.TrimSpace(reply.Text)
			reading = Reading{Repaired: fit.changed || !plain, Truncated: object.truncated, Dropped: fit.dropped}
		}
	}
	switch {
	case bestRank > 0:
		return best, reading, nil
	case bestRank == 0 || found.text == "" || aside:
		return best, reading, ErrEmpty
	case looksLikeJSON(found.text):
		return best, reading, fmt.Errorf("%w: %w", ErrShape, cmp.Or(fault, errors.New("it holds no object")))
	}
	if reading.Prose = wholeLines(found.text, reply.Truncated); reading.Prose == "" {
		return best, reading, ErrEmpty
	}
	return best, reading, ErrProse
}

// rankAnswer is 0 for an answer that was cut off before it said anything.
func rankAnswer(value reflect.Value, truncated bool) int {
	rank := 0
	if !saysNothing(value) {
		rank = 2
	}
	if !truncated {
		rank++
	}
	return rank
}

func saysNothing(value reflect.Value) bool {
	for _, field := range value.Fields() {
		if !field.IsZero() && (field.Kind() != reflect.Slice || field.Len() > 0) {
			return false
		}
	}
	return true
}

func looksLikeJSON(text string) bool {
	list, isList := strings.CutPrefix(text, "[")
	list = strings.TrimSpace(list)
	return strings.HasPrefix(text, "{") || strings.Contains(text, "```json") || json.Valid([]byte(text)) ||
		isList && (strings.HasPrefix(list, "{") || strings.HasPrefix(list, `"`))
}

func wholeLines(text string, truncated bool) string {
	if truncated {
		text = text[:strings.LastIndexByte(text, '\n')+1]
	}
	return strings.TrimSpace(text)
}
