package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The files' usual names.
const (
	FileName    = "daybook.yaml"
	EnvFileName = "daybook.env"
)

// Limits, far above real use.
const (
	maxFileSize = 4 << 20
	maxDepth    = 32
	maxValues   = 500_000 // counted with aliases expanded
	maxProblems = 20
)

// loader gathers the problems of one file, so that one run reports them all.
type loader struct {
	path     string // as the operator named it
	dir      string
	env      map[string]string // daybook.env
	lines    map[string]int    // by key, such as teams[0].zone
	values   int
	problems []error
}

// Load reads the file at path. With no path it reads daybook.yaml if that exists, and otherwise
// gives the defaults. Its error has a line for each problem, with the key and the fix.
func Load(path string) (*Config, error) {
	if _, err := os.Stat(FileName); path == "" && err == nil {
		path = FileName
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	c := &Config{Path: path}
	l := &loader{path: path, dir: dir, lines: map[string]int{}}
	if path != "" {
		if err := l.read(c); err != nil {
			return nil, err
		}
	}
	if len(l.problems) == 0 {
		l.resolve(c)
	}
	if len(l.problems) > 0 {
		return nil, errors.Join(l.problems...)
	}
	return c, nil
}

func (l *loader) read(c *Config) error {
	text, err := readText(l.path)
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s does not exist; check --config, or write it with daybook init", l.path)
	}
	if err != nil {
		return err
	}
	_, l.env, err = ReadEnvFile(filepath.Join(l.dir, EnvFileName))
	if err != nil {
		return err
	}
	var document, second yaml.Node
	documents := yaml.NewDecoder(strings.NewReader(text))
	err = documents.Decode(&document)
	if err == nil {
		l.decode(document.Content[0], reflect.ValueOf(c).Elem(), "", 0)
		err = documents.Decode(&second)
	}
	switch {
	case err == nil && second.Content[0].ShortTag() != nullTag:
		return fmt.Errorf("%s: line %d: a second document begins; remove the ---", l.path, second.Line)
	case err != nil && !errors.Is(err, io.EOF):
		return fmt.Errorf(`%s: %s; indent with spaces, and quote a value that holds ": ", or "${…}" inside { } or [ ]`,
			l.path, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return nil
}

// fail records a problem at the key's line, or else at that of the nearest key around it.
func (l *loader) fail(key, format string, args ...any) {
	var place []string
	if l.path != "" {
		place = append(place, l.path)
	}
	for around := key; around != ""; around = around[:max(strings.LastIndexAny(around, ".["), 0)] {
		if line, ok := l.lines[around]; ok {
			place = append(place, fmt.Sprintf("line %d", line))
			break
		}
	}
	place = append(place, cmp.Or(key, "the file"))
	if len(l.problems) < maxProblems {
		l.problems = append(l.problems, errors.New(strings.Join(place, ": ")+": "+fmt.Sprintf(format, args...)))
	}
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return "", err
	}
	if len(content) > maxFileSize {
		return "", fmt.Errorf("%s is over %d MiB; check that it is the right file", path, maxFileSize>>20)
	}
	text, _, err := transform.String(unicode.BOMOverride(encoding.UTF8Validator), string(content))
	if err != nil {
		return "", fmt.Errorf("%s is not UTF-8 or UTF-16 text; save it as UTF-8", path)
	}
	return text, nil
}
