package scenario

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
)

var (
	token     = regexp.MustCompile("`[^`]*`|[\\w@./:-]+") // quoted code is one token
	messageID = regexp.MustCompile(`^[a-z_]+(\.[a-z][a-z0-9_-]*)+$`)
	// Hosts and files have the shape of a message id.
	hostsAndFiles = []string{".com", ".example", ".backup", ".csv", ".db", ".ics", ".json", ".md", ".yaml"}
)

// unfilled finds what shows when a message lacks an argument, or is missing from flows/words.
func unfilled(text string) (found []string) {
	if strings.Contains(text, "<no value>") {
		found = append(found, "<no value>")
	}
	for _, word := range token.FindAllString(text, -1) {
		word = strings.Trim(word, ".:")
		if messageID.MatchString(word) && !slices.Contains(hostsAndFiles, path.Ext(word)) {
			found = append(found, word)
		}
	}
	return found
}

// checkWording fails if anyone was ever shown a message that was not filled in.
func (w *World) checkWording() {
	for _, v := range w.viewers {
		for text := range v.read {
			assert.Empty(w, unfilled(text), "%s was shown:\n%s", v.name, text)
		}
	}
}

// owns reports whether a key is of the owner's kind.
func owns(owner store.Owner, key store.Key) bool {
	kind, _, qualified := strings.Cut(string(key), ":")
	platform := slices.Contains([]Stage{Terminal, Slack, Feishu}, Stage(kind))
	return map[store.Owner]bool{
		store.Person:       qualified && platform,
		store.Team:         qualified && kind == "team",
		store.Service:      qualified && kind == "source" || !qualified && platform,
		store.Installation: !qualified && !platform && kind != "",
		store.Any:          true,
	}[owner]
}

// checkTables fails for a table without a policy, or with a row under another kind of key than its policy says.
func (w *World) checkTables() {
	if w.stop == nil {
		var err error
		w.Store, err = w.open()
		require.NoError(w, err)
		defer w.Store.Close()
	}
	require.NoError(w, w.Store.View(w.Context(), func(r store.Reader) error {
		for _, table := range r.Tables() {
			owner := store.PolicyOf(table).Owner
			if !assert.NotEmpty(w, owner, "the table %s is not declared", table) {
				continue
			}
			for row := range r.Scan(table, "", store.Range{}) {
				if !assert.True(w, owns(owner, row.Key), "the owner of %s is %q, but it has a row under %q", table, owner, row.Key) {
					break
				}
			}
		}
		return nil
	}))
}
