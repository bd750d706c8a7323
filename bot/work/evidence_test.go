package work_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/bot/work"
)

func TestTrunksAreKnownByName(t *testing.T) {
	for name := range strings.FieldsSeq("main Master develop qa uat stable release release/2.1 release-v3.x stable/2024.1 dev-v2 v2-dev 2.4.x") {
		assert.True(t, work.IsTrunk(name), name)
	}
	for name := range strings.FieldsSeq("release-notes stable-sort dev/refunds dev/123-refunds test/flaky-login maintenance 1234") {
		assert.False(t, work.IsTrunk(name), name)
	}
}

func TestTheArchiveKeepsACommitsLinkToItsRequest(t *testing.T) {
	commit := work.Evidence{ID: "git:1", Kind: work.Commit, Request: work.Request{Ref: "#7", URL: "https://example.com/pull/7", Title: "Retry refunds"}}
	kept := work.Citations([]work.Line{{Evidence: []string{commit.ID}}}, []work.Evidence{commit})
	assert.Equal(t, work.Request{Ref: "#7", URL: "https://example.com/pull/7"}, kept[0].Request)
}
