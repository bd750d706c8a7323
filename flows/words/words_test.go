package words

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"daybook/bot/work"
)

func ids(t *testing.T, lang work.Language) (all []string) {
	paths, _ := fs.Glob(files, string(lang)+"/*.yaml")
	for _, path := range paths {
		content, _ := files.ReadFile(path)
		var sentences map[string]yaml.Node
		require.NoError(t, yaml.Unmarshal(content, &sentences), path)
		all = slices.AppendSeq(all, maps.Keys(sentences))
	}
	slices.Sort(all)
	return all
}

func TestBothLanguagesSayEverythingOnce(t *testing.T) {
	english := ids(t, work.English)
	assert.Equal(t, english, ids(t, work.Chinese))
	assert.Equal(t, english, slices.Compact(slices.Clone(english)), "an id stands in two files")
	for _, id := range english {
		for _, lang := range []work.Language{work.English, work.Chinese} {
			for count := range 3 {
				assert.NotEqual(t, id, In(lang).T(id, Fill{Name: "n", Text: "t", Count: count}), "%s cannot be said in %s", id, lang)
			}
		}
	}
}

func TestEverySentenceThatCodeAsksForExists(t *testing.T) {
	known := ids(t, work.English)
	asks := regexp.MustCompile(`\.(?:Say|tell|button|form|openButton|pageButton|namesNote)\("([a-z_]+\.[a-z_.]+)"[,)]`)
	require.NoError(t, filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range asks.FindAllStringSubmatch(string(source), -1) {
			assert.True(t, slices.Contains(known, match[1]), "%s asks for %s", path, match[1])
		}
		return err
	}))
}

func TestFilledTextIsNotATemplate(t *testing.T) {
	assert.Equal(t, "{{.ID}} is already yours.", In(work.English).T("identity.known", Fill{Name: "{{.ID}}", ID: "x"}))
}
