// Package words holds every sentence that a person reads, in Chinese and English.
// Each subject has a pair of files, en/SUBJECT.yaml and zh/SUBJECT.yaml.
package words

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"

	"daybook/bot/work"
)

//go:embed en zh
var files embed.FS

// Localizer speaks one language.
type Localizer struct {
	Language  work.Language
	localizer func() *i18n.Localizer
}

// The embedded sentences never change, so each language is parsed once, when first spoken.
var (
	english = Localizer{work.English, load(work.English)}
	chinese = Localizer{work.Chinese, load(work.Chinese)}
)

// In returns the voice of a language; English is the default.
func In(lang work.Language) Localizer {
	if lang == work.Chinese {
		return chinese
	}
	return english
}

// Fill is what a sentence may mention. Count also picks the plural form.
type Fill struct {
	Name, Team, Source  string
	Day, Time, From, To string
	Text, Reason, ID    string
	Count, Limit        int
}

// T returns the sentence with that id. Filled-in text is never read as a template.
func (v Localizer) T(id string, fill ...Fill) string {
	var data Fill
	if len(fill) > 0 {
		data = fill[0]
	}
	text, _ := v.localizer().Localize(&i18n.LocalizeConfig{MessageID: id, TemplateData: data, PluralCount: data.Count})
	if text == "" {
		return id
	}
	return text
}

// List joins items as the language does: "a, b and c".
func (v Localizer) List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], v.T("list.comma")) + v.T("list.and") + items[last]
}

func load(lang work.Language) func() *i18n.Localizer {
	return sync.OnceValue(func() *i18n.Localizer {
		tag := language.MustParse(string(lang))
		bundle := i18n.NewBundle(tag)
		paths, _ := fs.Glob(files, string(lang)+"/*.yaml")
		for _, path := range paths {
			content, _ := files.ReadFile(path)
			file, err := i18n.ParseMessageFileBytes(content, path, map[string]i18n.UnmarshalFunc{"yaml": yaml.Unmarshal})
			if err != nil {
				panic(path + ": " + err.Error())
			}
			bundle.MustAddMessages(tag, file.Messages...)
		}
		return i18n.NewLocalizer(bundle, tag.String())
	})
}
