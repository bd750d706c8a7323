package textutil

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKeywordsIgnoreInflectionCaseAndFillers(t *testing.T) {
	assert.Equal(t, Keywords("fix the refund retry"), Keywords("Fixed ＲＥＦＵＮＤ retries"))
	assert.Equal(t, Words{"PAY-7", "export", "refund"}, Topics("add refundExport for PAY-7"))
	assert.Equal(t, Words{"导出", "款导", "退款"}, Topics("完成了退款导出功能"))
	assert.Empty(t, Tickets("UTF-8 and SHA-256"))
}
