// Package words holds every sentence that a person reads, in Chinese and English.
// Each subject has a pair of files, en/SUBJECT.yaml and zh/SUBJECT.yaml.
package words

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"

	"daybook/bot/work"
)

//go:embed en zh
var files embed.FS

// Localizer writes messages, dates and lists in one language.
type Localizer struct {
	Language  work.Language
	localizer func() *i18n.Localizer
	plain     *sync.Map // messages without arguments, by id, since every card repeats them
}

// The embedded messages never change, so each language is parsed once, when first used.
var (
	english = Localizer{work.English, load(work.English), new(sync.Map)}
	chinese = Localizer{work.Chinese, load(work.Chinese), new(sync.Map)}
)

// In returns the localizer of a language; English is the default.
func In(lang work.Language) Localizer {
	if lang == work.Chinese {
		return chinese
	}
	return english
}

// Argument is a value for one of a message's placeholders.
type Argument struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Args are a message's arguments. Each message names its own.
type Args []Argument

// Arg fills in {{.name}}.
func Arg[T ~string | ~int](name string, value T) Argument { return Argument{name, fmt.Sprint(value)} }

// Count fills in {{.Count}}, and picks the plural form.
func Count(n int) Argument { return Arg("Count", n) }

// T returns the message with that id. An argument is never read as a template.
func (l Localizer) T(id string, args ...Argument) string {
	if len(args) > 0 {
		return l.fill(id, args)
	}
	text, known := l.plain.Load(id)
	if !known {
		text, _ = l.plain.LoadOrStore(id, l.fill(id, nil))
	}
	return text.(string) //nolint:errcheck // nothing else is stored
}

func (l Localizer) fill(id string, args Args) string {
	data := make(map[string]string, len(args))
	for _, arg := range args {
		data[arg.Name] = arg.Value
	}
	count, _ := strconv.Atoi(data["Count"])
	text, _ := l.localizer().Localize(&i18n.LocalizeConfig{MessageID: id, TemplateData: data, PluralCount: count})
	return cmp.Or(text, id)
}

// List joins items as the language does: "a, b and c".
func (l Localizer) List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], l.T("list.comma")) + l.T("list.and") + items[last]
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
