package migrate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/bot/chat"
	"daybook/bot/textutil"
)

func TestAnOldDigestIsTaggedWithWhoeverItNames(t *testing.T) {
	long := "Maria" + strings.Repeat(" de la Cruz", 5)
	people := names{}
	for id, name := range map[string]string{"sam": "Sam", "samantha": "Samantha", "cruz": "Cruz, Ana", "long": long, "z1": "张伟", "z2": "张伟", "zwm": "张伟明", "none": ""} {
		people.add(name, id)
	}
	for text, want := range map[string][]string{
		"Samantha":                      {"samantha"},
		"Still to come: Cruz, Ana, Sam": {"cruz", "sam"},
		"new · Sam can help":            {"sam"},
		textutil.Clip(long, 40):         {"long"},
		"Away: " + long:                 {"long"},
		"待提交：张伟明、Sam":                   {"sam", "zwm"},
		"1 个工作日 · 张伟 来帮忙":               {"z1", "z2"},
		"None yet":                      nil,
	} {
		assert.Equal(t, want, tags(chat.Card{Notes: []string{text}}, people), text)
	}
}
