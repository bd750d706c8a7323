package terms

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed glossary.txt
var glossaryText string

// glossary maps English stems and Chinese words to their terms. It is parsed when first needed.
var glossary = sync.OnceValue(func() map[string]Term {
	known := map[string]Term{}
	kinds := map[string]Kind{"[filler]": filler, "[general]": General, "[subject]": Subject}
	var kind Kind
	for line := range strings.Lines(glossaryText) {
		if heading, ok := kinds[strings.TrimSpace(line)]; ok {
			kind = heading
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		for entry := range strings.SplitSeq(line, "|") {
			words := strings.Fields(entry)
			for _, word := range words {
				if _, taken := known[stem(word)]; !taken {
					known[stem(word)] = Term{words[0], kind}
				}
			}
		}
	}
	return known
})
