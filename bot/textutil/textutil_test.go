package textutil

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFoldIgnoresCaseAndWidth(t *testing.T) {
	assert.Equal(t, "pr #12 退款", Fold("ＰR　＃１2 退款"))
}

func TestClipCountsCharacters(t *testing.T) {
	assert.Equal(t, "修复退款", Clip("修复退款", 4))
	assert.Equal(t, "修复退…", Clip("修复退款页面", 4))
}
