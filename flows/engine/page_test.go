package engine

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/bot/work"
)

func TestAnItemNamesEachLinkOnce(t *testing.T) {
	page := Page{Evidence: map[string]work.Evidence{}}
	var ids []string
	for n := range 2 * (maxLinks + 1) { // two commits for each request
		id, ref := fmt.Sprint(n), fmt.Sprint("#", 1+n/2)
		page.Evidence[id], ids = work.Evidence{Request: work.Request{Ref: ref, URL: "https://example.com/" + ref}}, append(ids, id)
	}
	for text, want := range map[string]string{
		"Retry refunds (#1)": "Retry refunds", "重试退款（#2）": "重试退款",
		"Retry refunds (#1 merged)": "Retry refunds (#1 merged)", "Retry refunds (#9)": "Retry refunds (#9)",
	} {
		item := page.Item(work.Line{Text: text, Evidence: ids})
		assert.Equal(t, want, item.Text)
		assert.Equal(t, "+1", item.Links[maxLinks].Label)
	}
}
