package git

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzMessage(f *testing.F) {
	f.Add("Fix login (#12)\n\nWhy.\n\nCo-authored-by: Mei <mei@example.com>")
	f.Add("Merge branch 'pay' into 'main'\r\n\r\nSee merge request shop/api!7\xff")
	f.Fuzz(func(t *testing.T, text string) {
		m := parseMessage(text)
		require.LessOrEqual(t, utf8.RuneCountInString(m.title), maxTitle)
		require.LessOrEqual(t, utf8.RuneCountInString(m.detail), maxDetail)
		require.True(t, utf8.ValidString(m.title+m.detail))
		require.NotContains(t, m.title+m.detail, "\n")
	})
}

func FuzzRemoteNeverShowsItsPassword(f *testing.F) {
	f.Add("git.example.com:8443/shop/api.git")
	f.Add("[::1]/a@b?c#d")
	f.Fuzz(func(t *testing.T, rest string) {
		const password = "pass\u00e9word"
		if r, ok := parseRemote("https://mei:" + password + "@" + rest); ok && utf8.RuneCountInString(rest) == len(rest) {
			require.NotContains(t, r.name()+r.commitPage("3f2a9c1"), password)
		}
	})
}
