package work_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/bot/work"
)

func TestTrunksAreKnownByName(t *testing.T) {
	for name := range strings.FieldsSeq("main Master develop qa uat stable release release/2.1 release-v3.x stable/2024.1 dev-v2 2.4.x") {
		assert.True(t, work.IsTrunk(name), name)
	}
	for name := range strings.FieldsSeq("release-notes stable-sort dev/refunds dev/123-refunds test/flaky-login maintenance 1234") {
		assert.False(t, work.IsTrunk(name), name)
	}
}
