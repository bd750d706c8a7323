package prompts

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"daybook/bot/work"
)

//go:embed *.tmpl
var embedded embed.FS

// Library holds the prompts: files named NAME.vVERSION.LANGUAGE.tmpl, each of which
// defines a "user" template and usually a "system" one. The zero value is the built-in set.
type Library struct {
	replaced map[string]*template.Template // by file name
}

// builtIn parses each embedded file when it is first used.
var builtIn = sync.OnceValue(func() map[string]func() (*template.Template, error) {
	parsers := map[string]func() (*template.Template, error){}
	for _, file := range builtInFiles("*") {
		parsers[file] = sync.OnceValues(func() (*template.Template, error) { return parseTemplate(embedded, file) })
	}
	return parsers
})

// Load returns a library in which the folder's templates replace the built-in
// ones of the same file name. An empty dir replaces none.
func Load(dir string) (Library, error) {
	if dir == "" {
		return Library{}, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Library{}, fmt.Errorf("read prompts: %w", err)
	}
	replaced := map[string]*template.Template{}
	for _, entry := range entries {
		file := strings.ToLower(entry.Name())
		if entry.IsDir() || strings.HasPrefix(file, ".") || strings.HasSuffix(file, ".md") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if current := successor(file); current != "" {
			return Library{}, fmt.Errorf("%s was written for an earlier Daybook and no longer fits: copy %s from Daybook's prompts folder, make your changes again in the copy, and delete the old file", path, current)
		}
		if builtIn()[file] == nil {
			return Library{}, fmt.Errorf("%s replaces no prompt: name it one of %s", path, strings.Join(builtInFiles("*"), ", "))
		}
		if replaced[file], err = parseTemplate(os.DirFS(dir), entry.Name()); err != nil {
			return Library{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	return Library{replaced}, nil
}

// Render fills in the newest version of a prompt, such as "draft", in English if it
// has no file in lang. The caller adds the request's Schema and MaxTokens.
func (l Library) Render(name string, lang work.Language, data any) (Request, error) {
	files := builtInFiles(name + ".v*." + string(lang))
	if len(files) == 0 {
		files = builtInFiles(name + ".v*." + string(work.English))
	}
	if len(files) == 0 {
		return Request{}, fmt.Errorf("there is no prompt named %q", name)
	}
	file := slices.MaxFunc(files, func(a, b string) int { return version(a) - version(b) })
	request := Request{Name: fmt.Sprintf("%s.v%d", name, version(file))}
	prompt, err := builtIn()[file]()
	if own := l.replaced[file]; own != nil {
		prompt, err = own, nil
		request.Name += "+custom"
	}
	if err != nil {
		return Request{}, err
	}
	for _, role := range []Role{System, User} {
		part := prompt.Lookup(string(role))
		if part == nil {
			continue
		}
		var text strings.Builder
		if err := part.Execute(&text, data); err != nil {
			return Request{}, fmt.Errorf("fill in prompt: %w", err)
		}
		request.Messages = append(request.Messages, Message{role, strings.TrimSpace(text.String())})
	}
	return request, nil
}

func builtInFiles(pattern string) []string {
	files, _ := fs.Glob(embedded, pattern+".tmpl") // a malformed pattern matches nothing
	return files
}

// successor names the built-in file that has taken the place of an earlier version, if one has.
func successor(file string) string {
	name, rest, _ := strings.Cut(strings.TrimSuffix(file, ".tmpl"), ".")
	_, lang, _ := strings.Cut(rest, ".")
	for _, current := range builtInFiles(name + ".v*." + lang) {
		if version(current) > version(file) {
			return current
		}
	}
	return ""
}

func version(file string) int {
	_, rest, _ := strings.Cut(file, ".v")
	digits, _, _ := strings.Cut(rest, ".")
	number, _ := strconv.Atoi(digits)
	return number
}

func parseTemplate(folder fs.FS, file string) (*template.Template, error) {
	text, err := fs.ReadFile(folder, file)
	if err != nil {
		return nil, err
	}
	prompt, err := template.New(file).Option("missingkey=error").Funcs(template.FuncMap{"join": strings.Join}).
		Parse(strings.ReplaceAll(string(text), "\r\n", "\n"))
	if err != nil {
		return nil, err
	}
	if prompt.Lookup(string(User)) == nil {
		return nil, fmt.Errorf(`%s has no {{define "user"}} … {{end}}`, file)
	}
	return prompt, nil
}
