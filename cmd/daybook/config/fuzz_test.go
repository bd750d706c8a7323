package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzLoad(f *testing.F) {
	f.Add("zone: Asia/Shanghai\nevening: workdays at 18:30\nteams: [{name: web, channel: 'slack:C0123456', sections: [done, {name: risks}]}]")
	f.Add("people: {'slack:U0123456': &a {emails: [mei@example.com]}, 'feishu:ou_1': {<<: *a}}\nmodel: {url: '$${URL}', timeout: 2s, extra: {a: [1]}}")
	path := filepath.Join(f.TempDir(), FileName)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "file:") {
			t.Skip("it would read the machine's files")
		}
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		if c, err := Load(path); err != nil {
			require.Contains(t, err.Error(), FileName)
		} else {
			require.Len(t, c.Org.Teams, len(c.Teams))
		}
	})
}
